"""Polynomial goals by the signs of their coefficients, after comparing the variables with each other."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice

import numpy as np
from flint import fmpq_mat

from ...kernel.certificate import EVIDENT, Step
from ...kernel.cones import MAX_COORDINATES, MAX_DEGREE, Cone, whole_cone
from ...kernel.interval import NEGATIVE, NIL, POSITIVE
from ...kernel.poly import UNIT, Monomial, Poly
from ...kernel.ring import Ring
from ...kernel.sequent import Sequent, fully
from ...kernel.signs import Fact
from ...kernel.terms import TRUE, Term, all_of, conjuncts, num
from ...numerics.batch import Floats
from ..engine.goal import Goal
from .atoms import range_facts

_MOST_CUTS, _MAX_DEPTH = 1500, 30
_MOST_RELAXED_CUTS = 12  # where a root or a logarithm was set free, the goal has mostly become false
_MOST_CHOICES = 40  # of coordinates for one group of atoms
_COEFFICIENTS_PER_SLICE = 600
_LOPSIDED = 1 << 20  # one coordinate this much larger than the others is next to a corner
_ONE = Fact(UNIT, POSITIVE)
_SCRAMBLE = np.random.default_rng(0).integers(1 << 50, size=MAX_COORDINATES + 1)  # hashes a row of exponents

Pair = tuple[int, int]
Chooser = Callable[
    [Cone, Floats, list[Pair]], Pair
]  # from a cone and its corners, the coordinates to compare


def by_coefficients(goal: Goal) -> Iterator[Step | float]:
    """Cuts the domain into cones until no coefficient is negative (successive difference substitution).

    Nesbitt's inequality, cleared of denominators, has none once a <= b <= c is written as a, a + u and
    a + u + v. Unlike a box, a cone can have a point of equality as a corner, and can reach to infinity.
    """
    sequent = Sequent(goal.context, goal.context.signs.reduced(goal.sequent.fact).formula)
    if (domain := _domain(Goal(sequent))) is None:
        return
    groups, facts = domain
    args = [all_of(fact.formula for fact in part) for part in (facts, *groups)]
    needs = fully(sequent.context, *(fact for part in (*args[1:], args[0]) for fact in conjuncts(part)))
    if not all(need.evident for need in needs):
        return
    whole, sizes = whole_cone(sequent.fact, groups, facts), [len(group) for group in groups]
    exact = _has_only_variables(sequent.fact.poly) and not any(fact.signs == NIL for fact in facts)
    for choose in (_by_neighbours, _by_trial) if exact else (_by_neighbours,):
        for cuts in _cuts(whole, sizes, choose, _MOST_CUTS if exact else _MOST_RELAXED_CUTS):
            if isinstance(cuts, float):
                yield cuts
            else:
                yield Step("reduce", (), (Step("coefficients", (*args, *cuts), (EVIDENT,) * len(needs)),))


def _domain(goal: Goal) -> tuple[list[list[Fact]], list[Fact]] | None:
    """Groups of coordinates, and the hypotheses that those leave unsaid. None if an atom has no limit."""
    facts = related(goal.sequent.fact, goal.constraints)
    unknowns = smallest_roots([goal.sequent.fact, *facts])
    if not 0 < len(unknowns) < MAX_COORDINATES or not is_polynomial(goal.sequent.fact):
        return None
    linear = [f for f in facts if f.signs != NIL and all(not m or m in unknowns for m in f.poly.parts)]
    linear += limits(goal, unknowns)
    groups, unbounded = [], []
    for part in _connected(unknowns, linear):
        group = _coordinates(part, [f for f in linear if not f.poly.parts.keys().isdisjoint(part)])
        if group is None:
            return None
        if _ONE in group:  # these share their 1, so that they can be compared with each other
            unbounded += [side for side in group if side != _ONE]
        else:
            groups.append(group)
    groups += [[*unbounded, _ONE]] if unbounded else []
    return groups, [fact for fact in facts if not any(fact in group for group in groups)]


def limits(goal: Goal, unknowns: list[Monomial]) -> list[Fact]:
    """The constant limits of each unknown: as stated, where they are, and otherwise from its range."""
    found = []
    for unknown in unknowns:
        stated = [
            f for f in goal.context.facts if f.poly.parts.keys() - {()} == {unknown} and f.signs & POSITIVE
        ]
        stated = [fact for fact in stated if not fact.signs & NEGATIVE]
        sides = {fact.poly.parts[unknown] > 0 for fact in stated}
        implied = range_facts(goal.context, unknown) if len(sides) < 2 else []
        found += stated + [fact for fact in implied if (fact.poly.parts[unknown] > 0) not in sides]
    return found


def related(wanted: Fact, facts: Sequence[Fact]) -> list[Fact]:
    """The polynomial facts that are linked to the goal by shared atoms; all of them if it has none."""
    usable = [fact for fact in facts if is_polynomial(fact)]
    atoms = {atom for atom in wanted.poly.atoms if atom.free}
    atoms.update(inner for atom in list(atoms) if atom.op == "add" for inner in atom.poly.atoms)
    for _ in usable:
        atoms.update(*(fact.poly.atoms for fact in usable if not atoms.isdisjoint(fact.poly.atoms)))
    return [fact for fact in usable if not wanted.poly.free or not atoms.isdisjoint(fact.poly.atoms)]


def _has_only_variables(poly: Poly) -> bool:
    """Whether nothing is lost by taking its atoms as independent unknowns."""
    return all(atom.op == "var" or not atom.free for atom in poly.atoms)


def is_polynomial(fact: Fact) -> bool:
    return all(power > 0 for monomial in fact.poly.parts for _, power in monomial)


def smallest_roots(facts: list[Fact]) -> list[Monomial]:
    """The unknowns in which these are polynomials: x^(1/2) for x + sqrt(x)."""
    ring = Ring(fact.poly for fact in facts)
    return [next(iter(ring.restored(unknown).parts)) for unknown in ring.flint.gens()]


def _connected(unknowns: list[Monomial], linear: list[Fact]) -> list[list[Monomial]]:
    parts = [[unknown] for unknown in unknowns]
    for fact in linear:
        joined = [part for part in parts if not fact.poly.parts.keys().isdisjoint(part)]
        parts = [part for part in parts if part not in joined] + [[u for part in joined for u in part]]
    return parts


def _coordinates(unknowns: list[Monomial], linear: list[Fact]) -> list[Fact] | None:
    """The simplex or orthant, with its sides among these facts, that implies the most of the others."""
    sides = list({fact.poly: fact for fact in (*linear, _ONE)}.values())
    rows = [[fact.poly.parts.get(m, 0) for m in (*unknowns, ())] for fact in sides]
    best, most = None, -1
    for places in islice(combinations(range(len(sides)), len(unknowns) + 1), _MOST_CHOICES):
        matrix = fmpq_mat([rows[place] for place in places])
        if matrix.det():
            implied = sum(min(row) >= 0 for row in (fmpq_mat(rows) * matrix.inv()).tolist())
            if implied > most:
                best, most = [sides[place] for place in places], implied
    return best


def _cuts(whole: Cone, sizes: list[int], choose: Chooser, most: int) -> Iterator[list[Term] | float]:
    """Yields the share that is done after each slice of work, and then the cuts if they settle every cone."""
    owners = [group for group, size in enumerate(sizes) for _ in range(size)]
    pairs = [(i, j) for i, j in combinations(range(len(owners)), 2) if owners[i] == owners[j]]
    cuts: list[Term] = []
    waiting, done = [(whole, np.eye(len(owners)), 0)], 0
    while waiting:
        cone, corners, depth = waiting.pop()
        size = 40 + len(cone.goal[0]) + sum(5 + len(fact) for fact, _ in cone.facts)
        done += size * (len(pairs) if choose is _by_trial else 1)
        while done > _COEFFICIENTS_PER_SLICE:
            done -= _COEFFICIENTS_PER_SLICE
            yield 1 - 0.5**depth - sum(0.5**depth for *_, depth in waiting)
        if cone.settled:
            cuts.append(TRUE)
            continue
        if len(cuts) > most or depth > _MAX_DEPTH or _fails_inside(cone):
            return
        i, j = choose(cone, corners, pairs)
        cuts.append(num(i) + num(j))
        for half, moved in reversed(list(zip(cone.halves(i, j), (i, j), strict=True))):
            own = corners.copy()
            own[moved] = corners[i] + corners[j]
            waiting.append((half, own, depth + 1))
    yield cuts


def _fails_inside(cone: Cone) -> bool:
    """Whether the goal fails at the centre, where every coordinate is 1, or next to a corner.

    A true goal can fail here, since its atoms were set free and its equations only rule cones out.
    """
    polynomial = cone.goal[0]
    count = polynomial.context().nvars()
    for point in ([1] * count, *([1 if i != k else _LOPSIDED for i in range(count)] for k in range(count))):
        if polynomial(*point) < 0 and all(signs == NIL or fact(*point) > 0 for fact, signs in cone.facts):
            return True
    return False


def _by_neighbours(cone: Cone, corners: Floats, pairs: list[Pair]) -> Pair:
    """A cut between x and y mixes only terms that agree in the other coordinates. So it can cure a negative
    term that lies between two positive ones, as -x*y does in x^2 - x*y + y^2. This counts those."""
    powers = np.array(cone.goal[0].monoms(), np.int64)
    negative = np.array([c < 0 for c in cone.goal[0].coeffs()])
    first, second = np.array(pairs).T
    parts = powers.T * _SCRAMBLE[: powers.shape[1], None]
    keys = parts.sum(axis=0) - parts[first] - parts[second] + _SCRAMBLE[-1] * np.arange(len(pairs))[:, None]
    line = np.unique(keys.ravel(), return_inverse=True)[1].reshape(keys.shape)  # a row for each pair
    place, low, high = powers.T[first], np.full(line.size, MAX_DEGREE), np.zeros(line.size, np.int64)
    np.minimum.at(low, line[:, ~negative], place[:, ~negative])
    np.maximum.at(high, line[:, ~negative], place[:, ~negative])
    cured = np.count_nonzero(negative & (low[line] < place) & (place < high[line]), axis=1)
    lengths = corners.sum(axis=1)  # of equals, the edge that is least cut
    return pairs[np.argmax((cured + 0.01) / (lengths[first] + lengths[second]))]


def _by_trial(cone: Cone, corners: Floats, pairs: list[Pair]) -> Pair:
    """The cut that leaves the fewest negative coefficients; of equals, that of the longest edge."""
    places = corners / corners.sum(axis=1, keepdims=True)

    def left(pair: Pair) -> tuple[int, float]:
        unsettled = (half.goal[0] for half in cone.halves(*pair) if not half.settled)
        count = sum(1 + sum(c < 0 for c in polynomial.coeffs()) for polynomial in unsettled)
        return count, -float(np.square(places[pair[0]] - places[pair[1]]).sum())

    return min(pairs, key=left)
