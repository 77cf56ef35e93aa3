"""Instances of the inequalities of Cauchy-Schwarz and Hölder, chords of convex functions, and logarithms."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice, product
from typing import NamedTuple

from ....kernel.certificate import Step
from ....kernel.firstorder.formulas import body_at, upright
from ....kernel.firstorder.normal import Normaliser
from ....kernel.firstorder.polynomials import Polynomial, of_atom
from ....kernel.terms import HALF, ONE, ZERO, Term, all_of, make, num, rel, replace
from ..paths import DIRECT, Path
from ..preparing import rewritten
from ..shapes import Range, applications, finite_sums, range_of, totals, unknowns
from .chaining import via
from .envelopes import bounds_on
from .multipliers import Merger
from .norms import squares, weighted

Powers = dict[Term, Fraction]

MAX_INSTANCES = 4


class Mean(NamedTuple):
    """The arguments of the rule `holder`."""

    total: Term
    first: Term
    second: Term
    share: Term = HALF

    @property
    def bound(self) -> Term:
        if self.share is HALF:
            return make("sqrt", self.first) * make("sqrt", self.second)
        return self.first**self.share * self.second ** num(1 - self.share.value)

    @property
    def mark(self) -> Term:
        return rel(self.total, "<=", self.bound)


def holder(path: Path) -> Step | None:
    """Bound a sum by two others, of whose terms its own is a geometric mean. First all at once, then each."""
    for span in dict.fromkeys(range_of(total) for total in finite_sums(totals(path.gap.term))):
        merger = Merger(path, span)
        found = [
            Mean(*(span.over("sum", term, merger.index) for term in (c, a, b)))._replace(share=share)
            for c, a, b, share in dict.fromkeys(_means(merger))
        ]
        new = (mean for mean in found if mean.mark not in path.allowance.used and _is_plausible(path, mean))
        found = list(islice(new, MAX_INSTANCES))
        for means in [found] * (len(found) > 1) + [[mean] for mean in found]:
            if proof := _using(path, means):
                return proof
    return None


def _is_plausible(path: Path, mean: Mean) -> bool:
    each = Mean(mean.total.args[0], mean.first.args[0], mean.second.args[0], mean.share)
    needs = all_of(
        [rel(each.first, ">=", 0), rel(each.second, ">=", 0), rel(make("abs", each.total), "<=", each.bound)]
    )
    return not path.search.doubts(path.scope, make("forall", needs, *mean.total.args[1:]))


def _using(path: Path, means: list[Mean]) -> Step | None:
    """Put each bound for its sum, with the sign that is the worse for the goal."""
    poly, bounds = path.gap, {}
    for mean in means:
        own = path.algebra.normal(mean.total)
        atom = next(
            (atom for atom in own.atoms if atom in totals(poly.term) and ((atom, 1),) in own.parts), None
        )
        if atom and len(own) == 1:
            helps = (
                all(c > 0 for monomial, c in poly.parts.items() if (atom, 1) in monomial)
                and atom in poly.atoms
            )
            bounds[atom] = -mean.bound if helps else mean.bound
    goal = rel(replace(poly.term, bounds), upright(path.goal), ZERO)
    is_weakened = bool(bounds) and not path.search.doubts(path.scope, goal)
    if len(means) > 1 and not is_weakened:
        return None
    known: Path | None = path._replace(allowance=path.allowance.after(*(mean.mark for mean in means)))
    for mean in means:
        known = known and known.then("holder", *mean)
    if known is None:
        return None
    proof = via(known, goal, known.allowance) if is_weakened else None
    return proof or known.finish(known.allowance.at_most(DIRECT))


def _means(merger: Merger) -> Iterator[tuple[Term, Term, Term, Term]]:
    """Terms c, a, b and a share with |c| = a^share * b^(1 - share)."""
    path, algebra = merger.path, merger.inside.algebra
    own = [term for total in unknowns(path.gap.term) if (term := merger.term_of(total))]
    others = [c.merged.term for c in merger.constraints if len(c.merged.term) == 1]
    weights = [
        c.merged.term for c in merger.constraints if c.is_equation and applications(c.merged.term.term)
    ]
    terms = {term.scaled(1 / term.content).term: None for term in own + others if len(term) == 1}
    for total in finite_sums(totals(path.goal)):  # as written, if the normal form has multiplied it out
        body = body_at(total, merger.index)
        terms |= {body: None} if range_of(total) == merger.span and len(algebra.normal(body)) > 1 else {}
    known = {term: _powers(algebra, term) for term in terms}
    yield from _from_squares(merger)
    for c in known:
        for a, b in combinations((term for term in known if term is not c), 2):
            is_wanted = any(term.term in (a, b, c) for term in own)
            if is_wanted and (share := _share(known[c], known[a], known[b])):
                yield c, a, b, num(share.numerator, share.denominator)
    for c in (term.term for term in own):
        for a in (term for term in known if term is not c):
            rest = algebra.normal(c**2 / a).term
            if not applications(rest) and rest is not ONE:
                yield c, a, rest, HALF
    if any(atom.op == "sqrt" for atom in path.gap.atoms):  # a mean is below the root of the mean square
        means = (term.term for total in finite_sums(path.gap.atoms) if (term := merger.term_of(total)))
        for c, a in product(means, (weight.term for weight in weights)):
            yield c, a, algebra.normal(c**2 / a).term, HALF


def _from_squares(merger: Merger) -> Iterator[tuple[Term, Term, Term, Term]]:
    """From two sums that are written as sums of w*u^2 and of w*v^2, if the goal has a part of w*u*v."""
    wanted = set(totals(merger.path.gap.term))
    for (weight, u), (other, v) in combinations(squares(merger), 2):
        c, a, b = (weighted(weight, term) for term in (u * v, u**2, v**2))
        mixed = merger.path.algebra.normal(merger.span.over("sum", c, merger.index))
        if weight is other and wanted.intersection(mixed.atoms):
            yield c, a, b, HALF


def _powers(algebra: Normaliser, term: Term, power: Fraction = Fraction(1)) -> Powers:
    """Its size, as a product of powers."""
    op, args = term.op, term.args
    if op == "num":
        return {}
    if op in ("abs", "sqrt"):
        return _powers(algebra, args[0], power / 2 if op == "sqrt" else power)
    if op == "pow" and args[1].op == "num":
        return _powers(algebra, args[0], power * Fraction(int(args[1].value.p), int(args[1].value.q)))
    if op not in ("mul", "div"):
        poly = algebra.normal(term)
        return {poly.scaled(1 / poly.content).term: power} if poly else {}
    found: Powers = {}
    for place, arg in enumerate(args):
        for base, k in _powers(algebra, arg, -power if op == "div" and place else power).items():
            found[base] = found.get(base, 0) + k
    return found


def _share(c: Powers, a: Powers, b: Powers) -> Fraction | None:
    """An indicator is its own power, so it fixes no share."""
    shares = set()
    for base in (base for base in c | a | b if base.op != "indicator"):
        k, first, second = (powers.get(base, Fraction(0)) for powers in (c, a, b))
        if first != second:
            shares.add((k - second) / (first - second))
        elif k != first:
            return None
    return next(iter(shares)) if len(shares) == 1 and 0 < min(shares) < 1 else None


def chord(path: Path) -> Step | None:
    """On a <= x <= b, a convex function lies below its chord, and so does its mean."""
    for total in finite_sums(totals(path.gap.term)):
        merger = Merger(path, range_of(total))
        term = merger.term_of(total)
        for weights in (c.merged.term for c in merger.constraints if c.is_equation and term):
            assert term is not None
            curve = merger.tidy(term / weights)
            moving = [part for part in unknowns(curve.term) if merger.index.value in part.free]
            if len(moving) != 1 or moving[0].op != "apply" or curve == of_atom(moving[0]):
                continue
            lows, highs = (
                [edge for edge in edges if merger.index.value not in edge.free]
                for edges in bounds_on(path, merger.inside, moving[0])
            )
            for low, high in zip(lows, highs, strict=False):
                if proof := _below_chord(merger, total, weights.term, curve, moving[0], Range(low, high)):
                    return proof
    return None


def _below_chord(
    merger: Merger, total: Term, weight: Term, curve: Polynomial, x: Term, ends: Range
) -> Step | None:
    path, (a, b) = merger.path, ends
    allowance = path.allowance.after(make("neg", total))
    if make("neg", total) in path.allowance.used:
        return None
    if curve == of_atom(x) ** 2:
        line = (a + b) * x - a * b
    else:
        wide = rel(a, "<", b)
        if not path.algebra.shows(wide):
            is_new = wide not in path.allowance.used
            return (
                path.branch("cases", wide, allowance=path.allowance.after(wide, cost=0)) if is_new else None
            )
        line = ((b - x) * replace(curve.term, {x: a}) + (x - a) * replace(curve.term, {x: b})) / (b - a)
    for op in ("<=", ">="):
        pointwise = merger.span.over("forall", rel(weight * curve.term, op, weight * line), merger.index)
        goal = replace(
            path.gap.compared(">=" if "=" in path.goal.op else ">"),
            {total: merger.span.over("sum", weight * line, merger.index)},
        )
        if not path.search.doubts(path.scope, goal) and (known := path.then("add_up", pointwise)):
            return via(known, path.algebra.formula(goal), allowance)
    return None


def through_logarithms(path: Path) -> Step | None:
    """A product of positive factors is the exponential of a sum."""
    turned: Path | None = path
    for total in (total for total in totals(path.gap.term) if total.op == "prod"):
        turned = turned and rewritten(turned, "logarithm", total)
    return turned.finish() if turned and turned is not path else None
