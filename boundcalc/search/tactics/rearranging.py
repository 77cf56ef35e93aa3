"""Taking the logarithm, the exponential or a power of both sides."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import lcm

from ...kernel.errors import Undecided
from ...kernel.functions import exp, log
from ...kernel.interval import NEGATIVE, NIL, POSITIVE
from ...kernel.poly import UNIT, Monomial, Poly, add, exponent, factor, quotient
from ...kernel.terms import Term, make, rel
from ..engine.goal import Goal, Move, chain, is_power, move, step


def _grouped(poly: Poly, key: object) -> dict[object, Poly]:
    groups: dict[object, list[Poly]] = {}
    for monomial, c in poly.ordered:
        groups.setdefault(key(monomial), []).append(Poly({monomial: c}))  # type: ignore[operator]
    return {name: add(parts) for name, parts in groups.items()}


def _exponentials(monomial: Monomial) -> Monomial:
    return tuple((a, k) for a, k in monomial if a.free and exponent(a) is not None)


def _roots(monomial: Monomial) -> Monomial:
    return tuple((a, k % 1) for a, k in monomial if a.free and k.denominator > 1 and exponent(a) is None)


def _sides(goal: Goal, part: Poly) -> tuple[Poly, Poly] | None:
    """`(a, b)` with f = a - b, one of them being the part up to sign."""
    side = goal.cloud.side(part)
    return (
        None
        if not side or part == goal.poly
        else (part, part - goal.poly)
        if side > 0
        else (goal.poly - part, -part)
    )


def _compared(goal: Goal, image: Term, b: Poly, extra: float, penalty: float = 1.05) -> Iterator[Move]:
    with suppress(Undecided):
        result = goal.context.normal(image - make(image.op, b.term, *image.args[1:]))
        if not goal.cloud.contradicts(goal.sequent.fact._replace(poly=result)):
            yield move((goal.effort(result) + extra + 0.3) * penalty, "compare", image, penalty=penalty)


def _logarithms(goal: Goal) -> Iterator[Move]:
    groups = _grouped(goal.poly, _exponentials)
    for part in [p for key, p in groups.items() if key][: 1 if len(groups) == 2 else 3]:
        if sides := _sides(goal, part):
            a, b = sides
            if (
                goal.cloud.signs(b) & NEGATIVE
                or goal.context.sign(b) == NIL | POSITIVE
                and goal.cloud.signs(b) & NIL
            ):
                if goal.cloud.signs(b) & POSITIVE:
                    yield move(goal.size * 1.1, "cases", rel(b.term, ">", 0), penalty=0.9)
            else:
                undoes = len(groups) == 2 and any(map(is_power, goal.poly.atoms))
                yield from _compared(
                    goal, log(a.term), b, (goal.effort(a) + goal.effort(b)) / 3, 0.6 if undoes else 1.05
                )


def _powers(goal: Goal) -> Iterator[Move]:
    groups = _grouped(goal.poly, _roots)
    roots = [(key, part) for key, part in groups.items() if key]
    candidates = [(part, lcm(*(k.denominator for _, k in key))) for key, part in roots[:3]]  # type: ignore[attr-defined]
    if len(groups) > 2:
        candidates.append((add(p for p in groups.values() if goal.cloud.side(p) > 0), 2))
    for part, degree in candidates:
        if degree <= 4 and part and (sides := _sides(goal, part)):
            a, b = sides
            found = list(_compared(goal, a.term**degree, b, goal.effort(a) / 2))
            yield from found
            if not found and not goal.cloud.side(b):
                yield move(goal.size * 1.1, "cases", rel(b.term, ">", 0), penalty=0.9)
        elif part and not goal.cloud.side(part):
            yield move(goal.size * 1.4, "cases", rel(goal.simplified(part).term, ">=", 0))


def _exponentiations(goal: Goal) -> Iterator[Move]:
    """After dividing by the coefficient of a logarithm, so that it disappears."""
    poly, tried = goal.poly, set()
    for atom in (a for a in poly.atoms if a.op == "log" and a.free):
        groups = _grouped(poly, lambda m, atom=atom: dict(m).get(atom, 0))
        if not groups.keys() <= {0, 1}:
            continue
        coefficient = quotient(groups[1], goal.context.normal(atom))
        side = goal.cloud.side(coefficient)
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
            yield Move(chain(*before, step("compare", image)), goal.effort(result) + 0.5, 1.1)


def moves(goal: Goal) -> Iterator[Move]:
    yield from _powers(goal)
    yield from _logarithms(goal)
    yield from _exponentiations(goal)
