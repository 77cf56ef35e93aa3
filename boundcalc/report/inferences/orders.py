"""Orders in words: the constant of a proof, and the path of a refutation."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from ...kernel.asymptotics.germs import Germs
from ...kernel.asymptotics.orders import ORDERS, SOFT, UP_TO_CONSTANTS, uses
from ...kernel.asymptotics.readings import Reading
from ...kernel.asymptotics.setting import Setting
from ...kernel.asymptotics.special import INDEX, symbols_of
from ...kernel.certificate import Judgement
from ...kernel.errors import Undecided, Undefined
from ...kernel.inferences.orders import Choice, proved_constant
from ...kernel.terms import (
    INF,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    all_of,
    conjuncts,
    make,
    substitute,
    subterms,
    var,
)
from ...syntax.write.tidy import tidied
from ..arguments import Argument, added, evidence_of, shortest, substance
from ..claims import equation, listing, point
from ..model import Items, Line, Math, joined
from ..verdicts import Rows

if TYPE_CHECKING:
    from ...search import Outcome
    from ...syntax import Problem

_WITH_CONSTANTS = (ORDERS | UP_TO_CONSTANTS) - {"littleo"}
_LITTLE = frozenset({"littleo"})


def evidence(problem: Problem, outcome: Outcome) -> Rows:
    judgement = outcome.judgement
    assert judgement
    if judgement.inference == "orders.degenerate":
        return evidence_of(judgement.cites[0])
    if judgement.inference == "orders.special":
        return [("with", _sequences(judgement)), *_path_rows(judgement.cites[0])]
    return _path_rows(judgement) if judgement.inference == "orders.path" else _proof_rows(judgement)


def _sequences(judgement: Judgement) -> Line:
    lines = []
    for symbol, shape in zip(symbols_of(judgement.claim), judgement.evidence, strict=True):
        others = (var(f"j{place}") for place in range(1, symbol.value.count("#")))
        lines.append(equation(make("apply", symbol, INDEX, *others), tidied(shape)))
    return [joined(lines), " for every index"]


def _reading(judgement: Judgement) -> Reading:
    lemmas = {"orders.constant": judgement.cites[1:], "orders.eventually": judgement.cites}
    return Reading(Setting(judgement.claim, lemmas.get(judgement.inference, ())))


def _assumes(judgement: Judgement, operators: frozenset[str] = _WITH_CONSTANTS) -> bool:
    return uses(all_of(judgement.claim.hypotheses), operators)


def _given(judgement: Judgement) -> str:
    """The orders whose constant the proof may not choose."""
    relations = (part for part in subterms(judgement.claim.statement) if part.op in RELATIONS)
    on_left = any(uses(relation.args[0]) for relation in relations)
    return "each order " + " or ".join(["that is assumed"] * _assumes(judgement) + ["on the left"] * on_left)


def _proof_rows(judgement: Judgement) -> Rows:
    reading = _reading(judgement)
    explicit = Choice.of(judgement).explicit(reading)
    rows: Rows = []
    if (constant := proved_constant(judgement)) is not None:
        rows.append(("constant", tidied(constant)))
    if explicit.statement is not judgement.claim.statement:
        rows.append(("that is", [tidied(explicit.statement), _quantifiers(reading, explicit.statement)]))
    if reading.K.value in explicit.variables:
        rows.append(
            ("where", [reading.K, " is at least 1, and serves as the constant of ", _given(judgement)])
        )
    if reading.approach.moving:
        rows.append(("when", _near(reading, explicit.statement)))
    return rows


def _quantifiers(reading: Reading, statement: Term) -> Line:
    return [", for each small ", make(">", reading.eps, ZERO)] if reading.eps.value in statement.free else ""


def _near(reading: Reading, statement: Term) -> Line:
    """As in: T is large enough; how large may depend on K."""
    parts: list[Line] = []
    for x, target, _ in (limit.args for limit in reading.approach.limits):
        far = " is large enough" if target is INF else " is negative enough"
        parts.append([x, far] if target in (INF, -INF) else [x, " is near enough to ", target])
    names = reading.approach.held | (statement.free & (reading.eps.free | reading.K.free))
    return [
        listing(parts),
        [", which may depend on ", listing([var(n) for n in sorted(names)])] if names else "",
    ]


def _path(reading: Reading, judgement: Judgement) -> tuple[str, Line]:
    values = {name: tidied(value) for name, value in judgement.point.items()}
    names = frozenset().union(*(value.free for value in values.values()))
    ending: list[Line] = [[", as the integer ", reading.s, " grows"]] if reading.s.value in names else []
    ending += (
        [[", where ", reading.C, " is the constant that is claimed"]] if reading.C.value in names else []
    )
    return "along" if reading.s.value in names else "at", [point(values), ending]


def _path_rows(judgement: Judgement) -> Rows:
    reading = _reading(judgement)
    rows: Rows = [_path(reading, judgement)] if judgement.point else []
    if judgement.verdict == "undefined":
        return rows + _fault(reading, judgement) + _unconstrained(judgement)
    rows.append(("fails", _failure(reading, judgement)))
    rows += _sizes(reading, judgement)
    if _assumes(judgement):
        rows.append(("assuming", ["the constant ", judgement.evidence[0], " in the hypotheses"]))
    rows += _unconstrained(judgement) + _hidden_logs(reading, judgement)
    for cited in judgement.cites:
        constant = proved_constant(cited)
        away = listing(added(cited.claim, judgement.claim))
        tail: Line = "" if constant is None else [", with the constant ", tidied(constant)]
        rows.append(("but", ["only a corner spoils it: it is proved for ", away, tail]))
    return rows


def _unconstrained(judgement: Judgement) -> Rows:
    claim = judgement.claim
    free = [var(name) for name in claim.variables if not any(name in h.free for h in claim.hypotheses)]
    if not free:
        return []
    large = make("tends", free[0], INF, ZERO)
    return [
        (
            "note",
            ["no hypothesis constrains ", listing(free), "; for large values only, add one such as ", large],
        )
    ]


def _hidden_logs(reading: Reading, judgement: Judgement) -> Rows:
    """A paper's soft order may hide log(1/(1 - gamma)), and ours does not."""
    germs, _, _ = reading.along(judgement.point, *judgement.evidence)
    for name, value in judgement.point.items() if uses(judgement.claim.statement, SOFT) else ():
        with suppress(Undecided):
            if germs.name in value.free and (end := germs.limit(value)) not in (INF, -INF, ZERO):
                gap = tidied(var(name) - end if germs.is_nonnegative(value - end) else end - var(name))
                advice: Line = [
                    "; to hide that of ",
                    gap,
                    " too, give it a name and a hypothesis, not a `let`",
                ]
                return [("note", ["a soft order hides only the logarithms of the variables", advice])]
    return []


def _failure(reading: Reading, judgement: Judgement) -> Line:
    statement, moves = (
        judgement.claim.statement,
        any(reading.s.value in v.free for v in judgement.point.values()),
    )
    parts: list[Line] = [["for all large ", reading.s]] if moves else []
    if uses(statement, _WITH_CONSTANTS):
        parts.append("whatever the constant" + " and the power of the logarithms" * uses(statement, SOFT))
    if uses(statement, _LITTLE):
        parts.append(["with the factor ", judgement.evidence[1], " for o"])
    return joined(parts) or "there"


def _fault(reading: Reading, judgement: Judgement) -> Rows:
    germs, _, _ = reading.along(judgement.point, *judgement.evidence)
    try:
        germs.truth(substitute(reading.having_values().statement, judgement.point))
    except Undefined as error:
        return [
            ("because", [tidied(error.term), " has no real value"]),
            ("it needs", tidied(error.condition)),
        ]
    return []


def _sizes(reading: Reading, judgement: Judgement) -> Rows:
    """The leading terms of the two sides, if the statement is one comparison of two terms."""
    statement = judgement.claim.statement
    if statement.op not in (*RELATIONS, *UP_TO_CONSTANTS):
        return []
    germs, _, _ = reading.along(judgement.point, *judgement.evidence)
    terms = [side.args[0] if side.op in ORDERS else side for side in statement.args]
    if not any(map(uses, terms)):
        with suppress(Undecided, Undefined):
            return [
                (label, _leading(germs, t, substitute(t, judgement.point)))
                for label, t in zip(("left", "right"), terms, strict=True)
            ]
    return []


def _leading(germs: Germs, term: Term, there: Term) -> Line:
    if germs.name not in there.free or germs.size(there) is None:
        value = shortest(there) if germs.name not in there.free else ZERO
        return ["the constant ", term] if value is term else equation(term, value)
    return [term, Math(" ~ ", r"\sim"), shortest(germs.leading_term(there))]


def outline(judgement: Judgement) -> Items:
    argument = Argument()
    if judgement.inference == "orders.degenerate":
        argument.say("The constants of the orders play no part.")
        argument.include(judgement.cites[0])
    elif judgement.inference == "orders.special":
        argument.say("Let ", _sequences(judgement), ". These meet the hypotheses on the sequences.")
        _refutation(argument, judgement.cites[0])
    elif judgement.inference == "orders.path":
        _refutation(argument, judgement)
    else:
        _proof(argument, judgement)
    return argument.items


def _proof(argument: Argument, judgement: Judgement) -> None:
    reading, choice = _reading(judgement), Choice.of(judgement)
    explicit = choice.explicit(reading)
    argument.lemmas(reading.setting.lemmas)
    if reading.K.value in explicit.variables:
        argument.say("Let ", make(">=", reading.K, ONE), " serve as the constant of ", _given(judgement), ".")
    if reading.eps.value in explicit.variables:
        argument.say("Fix ", make(">", reading.eps, ZERO), ", which may be taken to be at most 1/2.")
    if facts := added(explicit, judgement.claim):
        lead: Line = (
            ["When ", _near(reading, explicit.statement), ", we"] if reading.approach.moving else "We"
        )
        if shown := [fact for fact in facts if not fact.free <= reading.K.free | reading.eps.free]:
            argument.say(lead, " have ", listing(shown), ".")
    if explicit.statement is not judgement.claim.statement or judgement.inference == "orders.constant":
        argument.say("It suffices to show ", listing(substance(explicit) or [explicit.statement]), ".")
    if judgement.inference == "orders.constant":
        argument.include(judgement.cites[0])
        return
    for part in conjuncts(explicit.statement):
        _expansion(argument, reading, part)
    argument.say("So it holds when ", _near(reading, explicit.statement), ".")


def _expansion(argument: Argument, reading: Reading, relation: Term) -> None:
    names = sorted(relation.free & reading.approach.moving.keys())
    if relation.op not in RELATIONS or not names:
        argument.say("Asymptotic expansions give ", tidied(relation), " near the limit.")
        return
    left, right = relation.args[:: -1 if relation.op[0] == "<" else 1]
    gap = left if right is ZERO else left - right
    places = reading.approach.views(reading.fixed, names[0], make("tuple", gap, var(names[0])))
    for germs, (there, place) in ((germs, both.args) for germs, both in places):
        lead = ["With ", equation(var(names[0]), tidied(place)), " and ", germs.s, " large, "]
        try:
            argument.say(
                lead, tidied(gap), " has the leading term ", shortest(germs.leading_term(there)), "."
            )
        except Undecided:
            argument.say(lead, "an expansion gives ", tidied(relation), ".")


def _refutation(argument: Argument, judgement: Judgement) -> None:
    reading = _reading(judgement)
    if judgement.point:
        given: Line = [", with the constant ", judgement.evidence[0]] if _assumes(judgement) else ""
        label, path = _path(reading, judgement)
        late = " from some point on" if label == "along" else ""
        argument.say("Take ", path, ". The hypotheses hold", late, given, ".")
    if judgement.verdict == "undefined":
        (_, cause), (_, need) = _fault(reading, judgement)
        argument.say("There ", cause, ", since it needs ", need, ".")
        return
    if sizes := _sizes(reading, judgement):
        (_, left), (_, right) = sizes
        argument.say("There the sides to compare are ", left, " and ", right, ".")
    argument.say("So the statement fails ", _failure(reading, judgement), ".")
