"""Entries over a list of gaps, and the exact pull counts of UCB(delta)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

from flint import ctx

from ...kernel.terms import ONE, ZERO, Term, num, rel, substitute, total, var
from ...numerics.roots import root
from ...syntax import Condition, parse_term, to_sympy
from .balls import ball, compare, is_true, refined
from .base import Answer, Given, Procedure, numbers

GAP = var("Delta")


def _positive(gaps: list[Term]) -> Counter[Term]:
    return Counter(gap for gap in gaps if compare(gap, ZERO))


def _sum_over(gaps: list[Term], term: Callable[[Term], Term]) -> Term:
    return total(term(gap) if count == 1 else count * term(gap) for gap, count in _positive(gaps).items())


def _symbolic_sum(term: Any, arms: str) -> Any:
    from sympy import IndexedBase, Piecewise, Sum, Symbol

    arm = Symbol("i", integer=True)
    gap = IndexedBase("gaps")[arm]
    last = to_sympy(var(arms or "K")) - 1
    return Sum(Piecewise((term.xreplace({to_sympy(GAP): gap}), gap > 0), (0, True)), (arm, 0, last))


class GapSum(Procedure):
    """`plus`, and the sum of `term` over the positive gaps Delta, each of which must meet `each`."""

    structured = ("gaps",)

    def __init__(self, term: str, arms: str = "", plus: str = "", each: Condition | None = None) -> None:
        self.term, self.arms, self.each = parse_term(term), arms, each
        self.plus = [parse_term(plus)] if plus else []
        self.scalars = total([*self.plus, self.term]).free - GAP.free
        words: list[str | Term] = [self.plus[0], " plus "] if plus else []
        words += ["the sum of ", self.term, " over the positive gaps "]
        words += ["with ", each.term] if each else [GAP]
        words += ["; ", var(arms), " is the number of gaps"] if arms else []
        self.words = words

    def symbolic(self) -> Any:
        return to_sympy(total(self.plus)) + _symbolic_sum(to_sympy(self.term), self.arms)

    def requires(self, given: Given) -> list[Condition]:
        if self.each is None:
            return []
        return [
            Condition(substitute(self.each.term, {"Delta": gap}), self.each.origin, self.each.reason)
            for gap in _positive(given.get("gaps", []))
        ]

    def expand(self, given: Given) -> Term:
        return total(
            [*self.plus, _sum_over(given["gaps"], lambda gap: substitute(self.term, {"Delta": gap}))]
        )


class ExactCount(Procedure):
    """The least N >= 1 with width <= Delta/2, for a width that falls to 0 over the positive reals."""

    def __init__(self, width: str) -> None:
        self.width = parse_term(width)
        self.relation = rel(self.width, "<=", GAP / 2)
        self.scalars = self.relation.free - {"N"}
        self.words = ["the least integer ", rel(var("N"), ">=", 1), " with ", self.relation]

    def symbolic(self) -> Any:
        return to_sympy(self.relation)

    def compute(self, given: Given) -> Answer:
        return Answer(self.count(numbers(given)))

    def count(self, values: dict[str, Term]) -> Term:
        relation = substitute(self.relation, values)
        if is_true(substitute(relation, {"N": ONE})):
            return ONE
        width, half_gap = relation.args

        def crossing() -> list[Any]:
            level = ball(half_gap)
            guess = -2 * level.log() if level > 0 else 0  # as if the width were 1/sqrt(N)
            return [root(lambda s: 2 * (level / ball(width, N=s.exp())).log(), guess).exp()]

        (real,) = refined(crossing, 16)
        mantissa, exponent = real.mid().man_exp()
        bits = int(mantissa.bit_length() + exponent) + 8
        if not real.rad() < 0.25:
            (real,) = refined(crossing, bits)
        with ctx.workprec(bits + 8):
            if (above := real.ceil().unique_fmpz()) is not None:
                return num(above)
            # The crossing is within 3/4 of this integer, on one side or the other.
            nearest = (real.mid() + 0.5).mid().floor().unique_fmpz()
        return num(nearest if is_true(substitute(relation, {"N": num(nearest)})) else nearest + 1)


class ExactRegret(Procedure):
    structured = ("gaps",)
    arms = "d"
    words = ["the sum of Delta*ucb_delta.count_exact over the positive gaps Delta; d is the number of gaps"]

    def __init__(self, count: ExactCount) -> None:
        self.count = count.count
        self.scalars = count.scalars - GAP.free

    def symbolic(self) -> Any:
        from sympy import Function

        d, gap, delta = (to_sympy(var(name)) for name in ("d", "Delta", "delta"))
        return _symbolic_sum(gap * Function("count_exact")(d, gap, delta), self.arms)

    def compute(self, given: Given) -> Answer:
        return Answer(_sum_over(given["gaps"], lambda gap: gap * self.count(numbers(given) | {"Delta": gap})))
