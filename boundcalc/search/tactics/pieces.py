"""Case splits that turn abs, min, max, kl and awkward powers into smooth terms."""

from __future__ import annotations

from ...kernel.interval import NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from ...kernel.poly import UNIT, Poly, atom_poly, coefficient
from ...kernel.signs import Fact
from ...kernel.terms import Term
from ..engine.goal import Goal, Tactic, factors_of, inner_atoms, tactic
from ..engine.weights import WEIGHTS


def _tests(atom: Term) -> list[Fact]:
    """Questions whose answers let the normal form open up an atom."""
    if atom.op not in ("abs", "min", "max", "kl", "pow", "binomial") or not atom.free:
        return []
    a, b = atom.args[0].poly, atom.args[-1].poly
    if atom.op == "abs":
        return [Fact(a, NONNEGATIVE)]
    if atom.op in ("min", "max"):
        return [Fact(a - b, NONNEGATIVE)]
    if atom.op == "kl":
        return [Fact(a, POSITIVE), Fact(UNIT - a, POSITIVE)]
    if atom.op == "binomial":
        return [Fact(b, NONNEGATIVE), Fact(a - b, NONNEGATIVE)]
    return [Fact(a if a else b, POSITIVE)] if b.free else []


def _open_test(goal: Goal, atom: Term) -> Fact | None:
    for test in _tests(atom):
        signs = goal.context.sign(test.poly)
        if signs & ~test.signs and signs & POSITIVE:
            mixed = [f for f in factors_of(test.poly, odd=True) if goal.context.sign(f) & NONZERO == NONZERO]
            return Fact(mixed[0], NONNEGATIVE) if len(mixed) == 1 and test.signs & NIL else test
    return None


def both_branches(goal: Goal) -> Tactic | None:
    """|a| <= c says exactly that a <= c and -a <= c, so nothing need be assumed. Likewise min and max."""
    f = goal.poly
    for atom in (a for a in f.atoms if a.op in ("abs", "min", "max") and a.free):
        weight = coefficient(f, atom)
        alone = atom not in inner_atoms(f - weight * atom_poly(atom)) and atom not in inner_atoms(weight)
        side = NONNEGATIVE if atom.op == "min" else NONPOSITIVE
        if alone and goal.signs & ~NIL == POSITIVE and goal.context.shows(Fact(weight, side)):
            return tactic(1, "each_branch", atom)
    return None


def stale(goal: Goal) -> Term | None:
    """A hypothesis with an atom that the other hypotheses have since resolved."""
    for fact in goal.context.facts:
        for atom in inner_atoms(fact.poly):
            if _tests(atom) and atom not in goal.context.normal(atom).atoms:
                return fact.formula
    return None


def _split(goal: Goal, polys: list[Poly]) -> Tactic | None:
    for atom in (atom for poly in polys for atom in inner_atoms(poly)):
        if test := _open_test(goal, atom):
            seen = goal.samples.signs(test.poly)
            side = goal.samples.side(test.poly)
            if side and (test.signs & NIL or not seen & NIL):
                lemma = Fact(test.poly.scaled(side), NONNEGATIVE if seen & NIL else POSITIVE)
                return tactic(goal.size * WEIGHTS.piece, "have", lemma.formula, penalty=WEIGHTS.case_penalty)
            return tactic(goal.size * WEIGHTS.piece, "cases", test.formula, penalty=WEIGHTS.case_penalty)
    return None


def cases(goal: Goal, polys: list[Poly]) -> list[Tactic]:
    """Settles the first open question that an atom turns on: x >= 0 for abs(x), or p > 0 for kl(p, q).

    If the samples all give one answer it is proved as a lemma, and otherwise both cases are taken.
    """
    found = _split(goal, polys)
    if found and found.plan.rule == "have":
        return [found, tactic(goal.size * WEIGHTS.unseen_piece, "cases", *found.plan.args)]
    return [found] if found else []
