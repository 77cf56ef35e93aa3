"""Taking the logarithm, the exponential or a power of both sides."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from math import lcm
from typing import TypeVar

from ...kernel.errors import Undecided
from ...kernel.functions import exp, log
from ...kernel.interval import NEGATIVE, NIL, POSITIVE
from ...kernel.poly import UNIT, Monomial, Poly, Power, add, exponent, factor, quotient
from ...kernel.terms import Term, make, rel
from ..engine.goal import Goal, Plan, Tactic, chain, is_power, step, tactic
from ..engine.weights import WEIGHTS

Key = TypeVar("Key")


def _grouped(poly: Poly, key: Callable[[Monomial], Key]) -> dict[Key, Poly]:
    groups: dict[Key, list[Poly]] = {}
    for monomial, c in poly.ordered:
        groups.setdefault(key(monomial), []).append(Poly({monomial: c}))
    return {name: add(parts) for name, parts in groups.items()}


def _exponentials(monomial: Monomial) -> Monomial:
    return tuple((a, k) for a, k in monomial if a.free and exponent(a) is not None)


def _roots(monomial: Monomial) -> Monomial:
    return tuple((a, k % 1) for a, k in monomial if a.free and k.denominator > 1 and exponent(a) is None)


def _power_of(atom: Term, monomial: Monomial) -> Power:
    return dict(monomial).get(atom, 0)


def by_roots(poly: Poly) -> dict[Monomial, Poly]:
    return _grouped(poly, _roots)


def _sides(goal: Goal, part: Poly) -> tuple[Poly, Poly] | None:
    """`(a, b)` with f = a - b, one of them being the part up to sign."""
    side = goal.samples.side(part)
    return (
        None
        if not side or part == goal.poly
        else (part, part - goal.poly)
        if side > 0
        else (goal.poly - part, -part)
    )


def _compared(
    goal: Goal, image: Term, b: Poly, extra: float, penalty: float = WEIGHTS.compare_penalty
) -> Iterator[Tactic]:
    with suppress(Undecided):
        result = goal.context.normal(image - make(image.op, b.term, *image.args[1:]))
        if not goal.samples.contradicts(goal.sequent.fact._replace(poly=result)):
            yield tactic(
                (goal.effort(result) + extra + WEIGHTS.compare) * penalty, "compare", image, penalty=penalty
            )


def _logarithms(goal: Goal) -> Iterator[Tactic]:
    """Compares the logarithms of two positive sides: (1 + 1/n)^n <= e becomes n*log(1 + 1/n) <= 1."""
    groups = _grouped(goal.poly, _exponentials)
    for part in [p for key, p in groups.items() if key][: 1 if len(groups) == 2 else 3]:
        if sides := _sides(goal, part):
            a, b = sides
            if (
                goal.samples.signs(b) & NEGATIVE
                or goal.context.sign(b) == NIL | POSITIVE
                and goal.samples.signs(b) & NIL
            ):
                if goal.samples.signs(b) & POSITIVE:
                    yield tactic(
                        goal.size * WEIGHTS.sign_case,
                        "cases",
                        rel(b.term, ">", 0),
                        penalty=WEIGHTS.case_penalty,
                    )
            else:
                undoes = len(groups) == 2 and any(map(is_power, goal.poly.atoms))
                yield from _compared(
                    goal,
                    log(a.term),
                    b,
                    (goal.effort(a) + goal.effort(b)) * WEIGHTS.side_goal,
                    WEIGHTS.undo_power if undoes else WEIGHTS.compare_penalty,
                )


def _powers(goal: Goal) -> Iterator[Tactic]:
    """Puts a root on one side and raises both: sqrt(x*y) <= (x + y)/2 becomes x*y <= (x + y)^2/4."""
    groups = by_roots(goal.poly)
    roots = [(key, part) for key, part in groups.items() if key]
    candidates = [(part, lcm(*(k.denominator for _, k in key))) for key, part in roots[:3]]
    if len(groups) > 2:
        candidates.append((add(p for p in groups.values() if goal.samples.side(p) > 0), 2))
    for part, degree in candidates:
        if degree <= 4 and part and (sides := _sides(goal, part)):
            a, b = sides
            found = list(_compared(goal, a.term**degree, b, goal.effort(a) / 2))
            yield from found
            if not found and not goal.samples.side(b):
                yield from _where_positive(goal, a.term**degree, a, b)
        elif part and not goal.samples.side(part):
            yield tactic(goal.size * WEIGHTS.radical_case, "cases", rel(goal.simplified(part).term, ">=", 0))


def _where_positive(goal: Goal, image: Term, a: Poly, b: Poly) -> Iterator[Tactic]:
    """A root is above a negative side anyway, so the powers are compared only where that side is positive."""
    test = rel(b.term, ">", 0)
    for compared in _compared(goal.given(test), image, b, goal.effort(a) / 2):
        yield compared._replace(plan=Plan("cases", (test,), (compared.plan, None)))
    yield tactic(goal.size * WEIGHTS.sign_case, "cases", test, penalty=WEIGHTS.case_penalty)


def _exponentiations(goal: Goal) -> Iterator[Tactic]:
    """Divides by the coefficient of a logarithm and exponentiates: y*log(x) <= 1 becomes x <= exp(1/y)."""
    poly, tried = goal.poly, set()
    for atom in (a for a in poly.atoms if a.op == "log" and a.free):
        groups = _grouped(poly, partial(_power_of, atom))
        if not groups.keys() <= {0, 1}:
            continue
        coefficient = quotient(groups[1], goal.context.normal(atom))
        side = goal.samples.side(coefficient)
        divisor = coefficient.scaled(side)
        if not side or divisor in tried or not factor(divisor)[0]:
            continue
        tried.add(divisor)
        scaled = quotient(poly, divisor)
        b = add(
            Poly({m: -c}) for m, c in scaled.parts.items() if c < 0 and len(m) == 1 and m[0][0].op == "log"
        )
        with suppress(Undecided):
            image = exp((scaled + b).term)
            result = goal.context.normal(image - exp(b.term))
            before = () if divisor == UNIT else (step("divide", divisor.term),)
            yield Tactic(
                chain(*before, step("compare", image)),
                goal.effort(result) + WEIGHTS.exponentiate,
                WEIGHTS.exponentiate_penalty,
            )


def tactics(goal: Goal) -> Iterator[Tactic]:
    yield from _powers(goal)
    yield from _logarithms(goal)
    yield from _exponentiations(goal)
