"""Integrals and series in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...kernel.asymptotics.germs import Germs, approaching
from ...kernel.asymptotics.setting import Setting
from ...kernel.calculus import derivative
from ...kernel.certificate import Judgement
from ...kernel.context import EMPTY
from ...kernel.errors import Undecided
from ...kernel.inferences.integrals import Method, by_antiderivative, by_beta, by_gamma
from ...kernel.inferences.series import STANDARD, by_table, integral_bounds
from ...kernel.integration.divergence import fault_near
from ...kernel.integration.ranges import Range
from ...kernel.terms import INF, ONE, ZERO, all_of, fresh, make, rel, substitute
from ...syntax.write.tidy import tidied
from ..arguments import Argument, added, evidence_of, one_fraction, shortest, substance
from ..claims import equation, listing
from ..model import Items, Line
from ..verdicts import Rows

if TYPE_CHECKING:
    from ...search import Outcome
    from ...syntax import Problem

_EXACT: dict[str, Method] = {
    "integrals.antiderivative": by_antiderivative,
    "integrals.gamma": by_gamma,
    "integrals.beta": by_beta,
    "series.standard": by_table,
}


def _range(judgement: Judgement) -> Range:
    """For an inference with two conditions, as each exact one has."""
    return Range(Setting(judgement.claim, judgement.cites[3:]), judgement.evidence[0])


def _value(judgement: Judgement) -> Line:
    value = _EXACT[judgement.inference](_range(judgement), *judgement.evidence[1:]).value
    assert value is not None
    return equation(judgement.evidence[0], shortest(value))


def evidence(problem: Problem, outcome: Outcome) -> Rows:
    judgement = outcome.judgement
    assert judgement
    if judgement.inference == "integrals.divergent":
        return [("because", _fault(judgement))]
    if judgement.verdict == "proved":
        return []
    return [("value", _value(judgement)), *evidence_of(judgement.cites[0])]


def _fault(judgement: Judgement) -> Line:
    node, point, side = judgement.evidence
    body, x = node.args[:2]
    way = "" if point in (INF, -INF) else " from above" if side is ONE else " from below"
    place: Line = [" as ", x, " tends to ", tidied(point), way]
    if fault_near(node, point, int(side.value)) == "undefined":
        return [tidied(body), " has no real value", place]
    return [tidied(node), " diverges", place]


def outline(judgement: Judgement) -> Items:
    argument = Argument()
    if judgement.inference == "integrals.divergent":
        _divergence(argument, judgement)
        return argument.items
    left, method = judgement.cites[0], judgement.inference.partition(".")[2]
    _STEPS[method](argument, judgement, Range(Setting(judgement.claim), judgement.evidence[0]))
    if left.verdict == "proved" and not substance(left.claim):
        argument.say("That is the claim.")
    elif left.inference in _EXACT and (judgement.inference in _EXACT or method == "cut"):
        argument.include(left)  # the statement is given once, when all the values are known
    else:
        lead = "The statement becomes " if judgement.inference in _EXACT else "It suffices to show "
        argument.say(lead, tidied(left.claim.statement), ".")
        argument.include(left)
    return argument.items


def _divergence(argument: Argument, judgement: Judgement) -> None:
    node, point, side = judgement.evidence
    body, x = node.args[:2]
    if fault_near(node, point, int(side.value)) == "diverges":
        s = fresh("s", x.free)
        place = approaching(point, int(side.value), s)
        try:
            lead = Germs(EMPTY, s.value, node.op == "sum").leading_term(substitute(body, {x.value: place}))
        except Undecided:  # its sign alternates
            argument.say("The terms do not tend to 0, so ", _fault(judgement), ".")
            return
        there: Line = ["At ", equation(x, tidied(place)), " with ", s, " large, "]
        argument.say(there, tidied(body), " has the leading term ", shortest(lead), ".")
        argument.say("By comparison, ", _fault(judgement), ".")
    else:
        argument.say("The term ", _fault(judgement), ".")


def _within(on: Range) -> Line:
    """The range is named each time, since a cut leaves several."""
    op = "<=" if on.node.op == "sum" else "<"
    low, high = tidied(on.low), tidied(on.high)
    if not on.finite:
        return ["For all real ", on.x, ", "]
    if on.finite[1:]:
        span = all_of([rel(low, op, on.x), rel(on.x, op, high)])
    else:
        span = rel(on.x, op, high) if on.low is -INF else rel(on.x, op.replace("<", ">"), low)
    return ["For integers " if on.node.op == "sum" else "For ", span, ", "]


def _antiderivative(argument: Argument, judgement: Judgement, on: Range) -> None:
    primitive: Line = [tidied(on.body), " has the antiderivative ", one_fraction(judgement.evidence[1])]
    argument.say(_within(on), primitive, ", so ", _value(judgement), ".")


def _gamma(argument: Argument, judgement: Judgement, on: Range) -> None:
    argument.say("Euler's integral for the gamma function gives ", _value(judgement), ".")


def _beta(argument: Argument, judgement: Judgement, on: Range) -> None:
    argument.say("Euler's integral for the beta function gives ", _value(judgement), ".")


def _standard(argument: Argument, judgement: Judgement, on: Range) -> None:
    row, x = judgement.evidence[1:3]
    u = fresh("u", {*on.names, on.x.value})
    known = tidied(STANDARD[int(row.value)].value(u))
    lead: Line = ["The power series of ", known, " and of its derivatives, at ", equation(u, shortest(x))]
    argument.say(lead, ", give ", _value(judgement), ".")


def _domination(argument: Argument, judgement: Judgement, on: Range) -> None:
    argument.say("For each ", on.x, " in the range, ", listing(substance(judgement.cites[2].claim)), ".")
    argument.include(judgement.cites[2])
    larger = make("sum", tidied(judgement.evidence[1]), on.x, on.low, INF)
    argument.say("So ", tidied(on.node), " lies between 0 and ", larger, ", if that converges.")


def _integral_test(argument: Argument, judgement: Judgement, on: Range) -> None:
    start, least, most = map(tidied, integral_bounds(on, *judgement.evidence[1:]))
    argument.say("For ", rel(on.x, ">=", start), ", the term ", tidied(on.body), " does not rise.")
    between: Line = [" lies between ", least, " and ", most]
    argument.say("By the integral test, ", tidied(on.node), between, ", if the integral converges.")


def _named(argument: Argument, judgement: Judgement, on: Range, lead: Line) -> None:
    bounds = added(judgement.cites[0].claim, judgement.claim)
    shown = [
        rel(on.value, bound.op, shortest(bound.args[1]))
        if judgement.inference != "integrals.numerical"
        else bound
        for bound in bounds
    ]
    argument.say(
        lead, equation(on.value, tidied(on.node)), " exists", [", and ", listing(shown)] if shown else "", "."
    )


def _comparison(argument: Argument, judgement: Judgement, on: Range) -> None:
    for primitive, word in zip(judgement.evidence[1:], ("least", "most"), strict=True):
        if primitive not in (INF, -INF):
            slope = shortest(derivative(primitive, on.x.value))
            source: Line = "" if primitive is ZERO else [", the derivative of ", tidied(primitive)]
            argument.say(_within(on), tidied(on.body), f" is at {word} ", slope, source, ".")
    if judgement.cites[2].verdict == "proved":
        argument.include(judgement.cites[2])
    _named(argument, judgement, on, "So ")


def _numerical(argument: Argument, judgement: Judgement, on: Range) -> None:
    _named(argument, judgement, on, "Ball arithmetic shows that ")


def _staircase(argument: Argument, judgement: Judgement, on: Range) -> None:
    trend = " does not fall" if judgement.evidence[1] is ONE else " does not rise"
    argument.say(_within(on), tidied(on.body), trend, ".")
    _named(argument, judgement, on, "By the integral test, ")


def _cut(argument: Argument, judgement: Judgement, on: Range) -> None:
    argument.say("Cut ", tidied(on.node), " at ", tidied(judgement.evidence[1]), ".")


def _reversal(argument: Argument, judgement: Judgement, on: Range) -> None:
    argument.say("Exchange the ends of ", tidied(on.node), ".")


def _scaling(argument: Argument, judgement: Judgement, on: Range) -> None:
    argument.say("In ", tidied(on.node), ", put ", tidied(judgement.evidence[1] * on.x), " for ", on.x, ".")


def _linearity(argument: Argument, judgement: Judgement, on: Range) -> None:
    argument.say(_within(on), tidied(judgement.cites[2].claim.statement), ".")


_STEPS = {
    step.__name__[1:]: step
    for step in (
        _antiderivative,
        _gamma,
        _beta,
        _domination,
        _integral_test,
        _standard,
        _comparison,
        _numerical,
        _staircase,
        _cut,
        _reversal,
        _scaling,
        _linearity,
    )
}
