"""Verdicts on claims with O, Omega, Theta, o, <~ or a hypothesis such as T -> inf."""

from __future__ import annotations

from typing import NamedTuple

from ..asymptotics.germs import FAR, Germs
from ..asymptotics.orders import ORDERS, UP_TO_CONSTANTS, uses
from ..asymptotics.readings import Reading
from ..asymptotics.setting import ESTABLISHED, Setting
from ..asymptotics.special import specialised
from ..certificate import Judgement
from ..claim import Claim
from ..errors import Undefined, require
from ..operators import FORMULA, TERM
from ..sorts import scalar_sort
from ..terms import ONE, Term, make, num, rel, substitute
from . import inference


class Choice(NamedTuple):
    """What a proof chooses: see `Reading.explicit`."""

    constant: Term
    eta: Term
    power: Term
    logs: tuple[Term, ...] = ()
    near: tuple[Term, ...] = ()

    @property
    def evidence(self) -> tuple[Term, ...]:
        return self.constant, self.eta, self.power, make("tuple", *self.logs), make("tuple", *self.near)

    @staticmethod
    def of(judgement: Judgement) -> Choice:
        constant, eta, power, logs, near = judgement.evidence
        return Choice(constant, eta, power, logs.args, near.args)

    def explicit(self, reading: Reading) -> Claim:
        return reading.explicit(self.constant, self.eta, self.power, [v.value for v in self.logs], self.near)


def proved_constant(judgement: Judgement) -> Term | None:
    """The constant with which an order was proved. It may depend on `constants` and on those assumed."""
    while judgement.inference == "limits.values":
        judgement = judgement.cites[0]
    if judgement.inference not in ("orders.constant", "orders.eventually"):
        return None
    counted = (ORDERS | UP_TO_CONSTANTS) - {"littleo"}
    return judgement.evidence[0] if uses(judgement.claim.statement, counted) else None


def _chosen(judgement: Judgement, lemmas: tuple[Judgement, ...]) -> tuple[Reading, Claim]:
    """Checks what each choice depends on, and that the limits can be approached."""
    require(judgement.verdict == "proved", "this only proves")
    reading, choice = Reading(Setting(judgement.claim, lemmas)), Choice.of(judgement)
    approach, constants = reading.approach, judgement.claim.constants | reading.K.free
    fixed = approach.held | reading.K.free | reading.eps.free
    numbers = Germs(reading.fixed, reading.s.value)
    for term, op, allowed in (
        (choice.constant, ">", constants),
        (choice.eta, ">", fixed),
        (choice.power, ">=", constants),
    ):
        require(
            scalar_sort(term) == TERM and term.free <= allowed & fixed, "a constant depends on a variable"
        )
        numbers.confirm(rel(term, op, 0))
    names = [v.value for v in choice.logs if v.op == "var"]
    require(len({*names} & {*reading.scalars}) == len(choice.logs), "those are not logarithms of variables")
    for fact in choice.near:
        require(
            scalar_sort(fact) == FORMULA and fact.free <= fixed | {*approach.moving}, "a fact is malformed"
        )
        approach.confirm(reading.fixed, fact)
    if approach.moving:
        reading.along(judgement.point, num(FAR), ONE)
    return reading, choice.explicit(reading)


@inference
def constant(judgement: Judgement) -> None:
    """The claim is proved with its constants written out, under facts that are true near the limits."""
    explicit, *lemmas = judgement.cites
    _, claim = _chosen(judgement, tuple(lemmas))
    require(explicit.verdict == "proved" and explicit.claim == claim, "the explicit claim is not proved")


@inference
def eventually(judgement: Judgement) -> None:
    """With its constants written out, the statement is true near the limit by its asymptotic expansion."""
    reading, claim = _chosen(judgement, judgement.cites)
    require(reading.is_scalar and reading.approach.moving, "an expansion does not cover this claim")
    reading.approach.confirm(reading.fixed, claim.statement)


@inference
def path(judgement: Judgement) -> None:
    """Whatever the constant, the statement fails from some point on along an admissible path.

    A citation, if there is one, proves the same statement under more hypotheses. It is there to be shown.
    """
    claim, (given, eps) = judgement.claim, judgement.evidence
    reading = Reading(Setting(claim))
    require(reading.is_scalar, "a path gives no value to a sequence, a distribution or a vector")
    require(all(t.op == "num" and t.value > 0 for t in (given, eps)), "a constant is not a positive number")
    require(given.value >= 1, "the constant of the hypotheses is below 1")
    for cited in judgement.cites:
        narrowed = cited.claim.hypotheses[: len(claim.hypotheses)] == claim.hypotheses
        same = cited.claim.statement is claim.statement and cited.claim.constants == claim.constants
        require(
            cited.verdict in ESTABLISHED and narrowed and same, "that is not the claim on a smaller range"
        )
    germs, statement, writer = reading.along(judgement.point, given, eps)
    if judgement.verdict == "undefined":
        try:
            germs.truth(substitute(reading.having_values().statement, judgement.point))
        except Undefined:
            return
    require(judgement.verdict == "refuted" and not writer.is_ambiguous, "the path does not show that")
    for need in writer.needs:
        germs.confirm(substitute(need, judgement.point))
    require(germs.truth(statement) is False, "the statement is not seen to fail along the path")


@inference
def special(judgement: Judgement) -> None:
    """An order about unknown sequences is refuted if it is so for some that meet the hypotheses."""
    (refuted, *lemmas), (left, conditions) = judgement.cites, specialised(judgement.claim, judgement.evidence)
    require(judgement.verdict == refuted.verdict == "refuted", "this only refutes")
    require(refuted.inference == "orders.path" and refuted.claim == left, "no path refutes the special case")
    require([lemma.claim for lemma in lemmas] == conditions, "a hypothesis is not shown to hold")
    require(all(lemma.verdict in ESTABLISHED for lemma in lemmas), "a hypothesis is not shown to hold")
    require(judgement.point == refuted.point, "the path is not that of the citation")


@inference
def degenerate(judgement: Judgement) -> None:
    """Whatever the constant, no point is admissible; or the statement has no value at one that is."""
    reading, (cited,) = Reading(Setting(judgement.claim)), judgement.cites
    allowed = ("vacuous",) if reading.approach.moving else ("vacuous", "undefined")
    require(
        judgement.verdict == cited.verdict and cited.verdict in allowed, "the citation does not show that"
    )
    require(cited.claim == reading.having_values(), "the citation is about another claim")
    require(judgement.point == cited.point, "the point is not that of the citation")
