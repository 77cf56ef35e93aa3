"""A certificate's tree, with the sequent that each step proves."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from ...kernel.certificate import Step
from ...kernel.context import Context
from ...kernel.errors import Undecided
from ...kernel.interval import NEGATIVE, POSITIVE
from ...kernel.lazy import lazy
from ...kernel.poly import Poly, Power, base_poly, factor, from_powers, quotient
from ...kernel.rules import apply
from ...kernel.sequent import Sequent
from ...kernel.signs import Fact
from ...kernel.terms import RELATIONS, Term, var

_SILENT = ("forget", "drop")  # they give up a hypothesis, which a reader need not be told


class Task:
    """A sequent with its proof. `left` is given only for a step that is not the certificate's own."""

    def __init__(self, sequent: Sequent, step: Step, left: list[Task] | None = None) -> None:
        self.posed = sequent  # as the rule above left it
        while step.rule in _SILENT:
            (sequent,), (step,) = apply(step.rule, sequent, step.args), step.children
        self.sequent, self.step, self._left = sequent, step, left

    @lazy
    def left(self) -> list[Task]:
        """What the rule leaves to prove. The main task, if there is one, comes last."""
        if self._left is not None:
            return self._left
        return list(map(Task, apply(self.step.rule, self.sequent, self.step.args), self.step.children))

    @property
    def context(self) -> Context:
        return self.sequent.context

    @property
    def gap(self) -> Poly:
        """The larger side minus the smaller, in normal form."""
        return self.sequent.fact.poly

    def index_in(self, inside: Task) -> Term:
        """The name that the kernel gave to a sum's index, in a task that this one leaves."""
        return var(min(inside.posed.given.integers - self.context.integers))

    @property
    def is_plain(self) -> bool:
        if self.step.rule in ("reduce", "divide", "every"):
            return all(task.is_plain for task in self.left)
        return self.step.rule == "evident"


@dataclass(frozen=True)
class Product:
    """A rational number times powers of atoms, kept apart so that equal factors cancel."""

    content: Any
    powers: tuple[tuple[Term, Power], ...] = ()

    def __mul__(self, other: Product) -> Product:
        powers = dict(self.powers)
        for atom, power in other.powers:
            powers[atom] = powers.get(atom, 0) + power
        return Product(self.content * other.content, tuple(pair for pair in powers.items() if pair[1]))

    def inverse(self) -> Product:
        return Product(1 / self.content, tuple((atom, -power) for atom, power in self.powers))

    def same_as(self, other: Product) -> bool:
        return self * other.inverse() == UNSCALED


UNSCALED = Product(fmpq(1))


def pinned(context: Context, names: Iterable[str]) -> dict[str, Term]:
    """Those of these integers that can have only one value, with that value."""
    found = {}
    for name in sorted(context.integers.intersection(names)) if not context.absurd else ():
        lows, highs = ({end.value for end in context.limits(name, side)} for side in (POSITIVE, NEGATIVE))
        if only := [value for value in lows & highs if value.constant is not None]:
            found[name] = only[0].term
    return found


def rescaled(task: Task) -> tuple[Product, Task]:
    """A positive multiplier, and the task whose gap is this one's times it.

    The search may clear a denominator, split into cases, and then divide by the same term in each case. The
    reader is told of one multiplier, here 1, before the split.
    """
    multiplier, rule = None, task.step.rule
    if rule == "cases" and task.sequent.goal.op in RELATIONS:
        return _rescaled_cases(task)
    if rule == "reduce":
        multiplier = _clearing(task)
    elif rule == "divide" and all(side.is_plain for side in task.left[:-1]):
        multiplier = Product(*factor(task.context.normal(task.step.args[0]))).inverse()
    if multiplier is None:
        return UNSCALED, task
    further, last = rescaled(task.left[-1])
    return multiplier * further, last


def before_multiplying(task: Task, multiplier: Product) -> Task:
    """A task that comes to this one when its gap is multiplied by a positive multiplier."""
    if multiplier == UNSCALED:
        return task
    inverse = multiplier.inverse()
    divisor = from_powers(inverse.powers).scaled(inverse.content)
    gap = quotient(task.gap, from_powers(multiplier.powers).scaled(multiplier.content))
    goal = Fact(gap, task.sequent.fact.signs).formula
    return Task(Sequent(task.context, goal), Step("divide", (divisor.term,)), [task])


def _clearing(task: Task) -> Product | None:
    """What `reduce` multiplied the gap by, unless it also lowered a power of a factor that may vanish."""
    content, factors = factor(task.gap)
    if not content:
        return None
    dropped, sign = [], 1
    for atom, power in factors:
        signs = task.context.sign(base_poly(atom))
        if power < 0:  # a denominator is not 0
            signs &= POSITIVE | NEGATIVE
        if power % 2 != 1 and signs and not signs & ~(POSITIVE | NEGATIVE):
            signs = POSITIVE
        if signs in (POSITIVE, NEGATIVE):
            dropped.append((atom, power))
            sign *= 1 if signs == POSITIVE else -1
    divisor = Product(abs(content) * sign, tuple(dropped))
    kept = from_powers(pair for pair in factors if pair not in dropped).scaled(content / divisor.content)
    return divisor.inverse() if task.context.normal(kept.term) == task.left[-1].gap else None


def _rescaled_cases(task: Task) -> tuple[Product, Task]:
    *needs, one, other = task.left
    (first, one), (second, other) = rescaled(one), rescaled(other)
    try:
        shared = first.same_as(second) and one.gap == other.gap and _never_zero(task.context, first.powers)
        if not shared or task.context.fact(task.sequent.goal).poly != task.left[-1].gap:
            return UNSCALED, task
    except Undecided:
        return UNSCALED, task
    return first, Task(Sequent(task.context, one.sequent.fact.formula), task.step, [*needs, one, other])


def _never_zero(context: Context, powers: Iterable[tuple[Term, Power]]) -> bool:
    return all(context.sign(base_poly(atom)) in (POSITIVE, NEGATIVE) for atom, _ in powers)
