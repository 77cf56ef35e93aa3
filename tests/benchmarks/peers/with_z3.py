"""Z3 in three configurations. Where integers are relaxed to reals, a model counts only once confirmed."""

from fractions import Fraction

import z3

from .lowering import Lowered
from .problems import PROVED, refuted, refuted_if_real
from .smtlib import smtlib


def attempt(problem, logic=None, relax=False, extra="log sinh cosh tanh"):
    lowered = Lowered(problem, "exp sin cos tan atan pi abs min max ifzero " + extra)
    if relax:
        lowered.integers = set()
    solver = z3.SolverFor(logic) if logic else z3.Solver()
    solver.from_string(smtlib(lowered).replace("real.pi", "pi"))
    answer = solver.check()
    if answer == z3.unsat:
        return PROVED
    if answer != z3.sat:
        return None
    point = {}
    for v in problem.variables:
        x = solver.model().eval(
            (z3.Int if v in lowered.integers else z3.Real)("v_" + v), model_completion=True
        )
        if not (z3.is_int_value(x) or z3.is_rational_value(x)):
            point = None
            break
        point[v] = Fraction(x.as_string())
    return refuted_if_real(problem, point) if relax else refuted(problem, point)


def plan(problem):
    return [
        (2, attempt, {}),
        (1, attempt, {"relax": True, "extra": ""}),
        (1, attempt, {"relax": True, "logic": "QF_NTA"}),
    ]
