"""What the steps of a derivation yield together: a chain, a step that uses earlier ones, an induction."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from itertools import pairwise

from ..certificate import Judgement
from ..claim import Claim, is_whole
from ..errors import require
from ..meaning.kinds import MEASURES, Kinds, label_of, name_of
from ..operators import OPERATORS
from ..recurrences import Rounds, stand_for_members
from ..terms import Term, all_of, conjuncts, make, subterms, var
from . import inference

_DOWNWARD, _UPWARD = ("lesssim", "<", "<="), ("gtrsim", ">", ">=")  # in each, the earlier prevails
_EITHER_WAY = ("asymp", "==")
_ALMOST_SURE = "a lemma holds only almost surely"


def composed(first: str, second: str) -> str:
    """The relation between a and c, from those of a to b and b to c; "" if there is none.

    >>> composed("<=", "<"), composed("==", "lesssim"), composed("asymp", ">="), composed("<", ">")
    ('<', 'lesssim', 'gtrsim', '')
    """
    both = {first, second}
    if both <= set(_EITHER_WAY):
        return "asymp" if "asymp" in both else "=="
    for signs in (_DOWNWARD, _UPWARD):
        if both <= {*signs, *_EITHER_WAY}:
            return signs[0] if "asymp" in both else next(sign for sign in signs if sign in both)
    return ""


@inference
def chain(judgement: Judgement) -> None:
    """The ends of a chain are related as its links compose.

    It cites the links in order, and then any proved claim whose point is admissible here too.
    """
    *links, admissible = judgement.cites
    statements = [link.claim.statement for link in links]
    op = reduce(composed, (statement.op for statement in statements), "==")
    require(links and op, "those relations do not compose")
    require(all(a.args[1] is b.args[0] for a, b in pairwise(statements)), "the links do not meet")
    # Two occurrences of O(g) may stand for different terms.
    require(not any(_has_orders(side) for s in statements for side in s.args), "a side holds an order")
    ends = statements[0].args[0], statements[-1].args[1]
    require(judgement.claim.statement is make(op, *ends), "that is not what the chain yields")
    _require_all_hold(judgement.claim, links, _facts(judgement.claim))
    _require_admissible(judgement, admissible, _facts(judgement.claim))


@inference
def with_lemmas(judgement: Judgement) -> None:
    """It cites some lemmas, and then its own statement as proved with theirs for further hypotheses."""
    claim, (*lemmas, helped) = judgement.claim, judgement.cites
    require(helped.claim.statement is claim.statement, "that is another statement")
    require("asymptotics" not in helped.claim.theories, "a lemma about orders is no hypothesis at a point")
    _require_all_hold(claim, lemmas, _facts(claim))
    known = _facts(claim).union(*(conjuncts(lemma.claim.statement) for lemma in lemmas))
    _require_all_hold(claim, [helped], known)
    require(all(is_sure(lemma.claim, claim, helped.claim) for lemma in lemmas), _ALMOST_SURE)
    if judgement.verdict != "valid":
        _require_admissible(judgement, helped, _facts(claim))


@inference
def induction(judgement: Judgement) -> None:
    """A rate holds in each round from the first, as `recurrences.Rounds` sets out.

    The evidence is the round's index, the first round, the recurrence, and equations such as `a_t == a[t]`
    that say which member each variable of the cited claims stands for. It cites the claims of `Rounds`.
    """
    claim, (index, first, recurrence, *naming) = judgement.claim, judgement.evidence
    require("asymptotics" not in claim.theories, "the constant of an order might change with the round")
    require(is_sure(claim, claim), _ALMOST_SURE)  # the rate in one round is a hypothesis in the next
    rounds = Rounds(claim, index, first, recurrence)
    needs = rounds.obligations()
    require(len(needs) == len(judgement.cites), "an induction cites its base case and its step")
    cites = [stand_for_members(cited, naming, claim) for cited in judgement.cites]
    for cited, (goal, known) in zip(cites, needs.values(), strict=True):
        require(cited.claim.statement is goal, "a cited claim is not what the induction needs")
        _require_all_hold(claim, [cited], {*known})
    # In the first round the hypotheses are those of the base case.
    _require_admissible(judgement, cites[0], {*needs["base case"].known})


def _facts(claim: Claim) -> set[Term]:
    return set(conjuncts(all_of(claim.hypotheses)))


def _has_orders(term: Term) -> bool:
    rows = (OPERATORS.get(node.op) for node in subterms(term, inside_binders=True))
    return any(row and row.theory == "asymptotics" and not row.binds for row in rows)


def is_sure(lemma: Claim, *users: Claim) -> bool:
    """Whether the lemma's statement may serve as a hypothesis, which holds under every measure.

    A random statement is concluded almost surely under the plain measure: E[X^2] = 0 gives X = 0, and yet
    an expectation of X under another measure need not vanish.
    """
    kinds = Kinds(lemma)
    if not kinds.is_random(lemma.statement) or all(label_of(n) for n in kinds.nodes if n.op in MEASURES):
        return True
    return not any(n.op in MEASURES and label_of(n) for user in users for n in Kinds(user).nodes)


def _require_all_hold(claim: Claim, cites: Iterable[Judgement], known: set[Term]) -> None:
    """Each cited statement is true wherever `known` is, with the names of the kinds that `claim` gives."""
    kinds = Kinds(claim)
    for cited in cites:
        require(cited.verdict in ("proved", "valid"), "a cited claim is not proved")
        require(_facts(cited.claim) <= known, "a cited claim has a further hypothesis")
        require(cited.claim.constants <= claim.constants, "a cited order may depend on more")
        theirs = Kinds(cited.claim)
        for name in _named(theirs):
            require(_same_kind(name, kinds, theirs), "a name is of another kind in a cited claim")
            is_known_whole = kinds.is_whole(name) or (name.op == "var" and is_whole(name) in known)
            require(is_known_whole or not theirs.is_whole(name), "a cited claim has a further integer")


def _require_admissible(judgement: Judgement, cited: Judgement, facts: set[Term]) -> None:
    """The cited claim's point meets `facts`. The names that they leave free may be anything."""
    require(judgement.verdict == cited.verdict == "proved", "nothing shows that the hypotheses can be met")
    kinds, theirs = Kinds(judgement.claim), Kinds(cited.claim)
    wholes = (is_whole(var(name)) for name in cited.claim.integers.intersection(cited.claim.variables))
    require(facts <= _facts(cited.claim).union(wholes), "the cited point may not meet these hypotheses")
    for name in _named(Kinds(Claim(all_of(facts)))):
        is_whole_enough = theirs.is_whole(name) or not kinds.is_whole(name)
        require(is_whole_enough and _same_kind(name, kinds, theirs), "the cited point is of another kind")


def _named(kinds: Kinds) -> list[Term]:
    return [node for node in kinds.nodes if node.op in ("var", "apply", "set")]


def _same_kind(node: Term, first: Kinds, second: Kinds) -> bool:
    name = name_of(node)
    return name not in first.random ^ second.random and name not in first.vectors ^ second.vectors
