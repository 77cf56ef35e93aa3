"""The rules for polynomials, Taylor models and identities: each proves a true claim, and no false one."""

import random
from itertools import product

import pytest
from flint import ctx

from boundcalc.kernel.checker import replay
from boundcalc.kernel.context import assuming
from boundcalc.kernel.errors import Rejected, Undecided, Undefined
from boundcalc.kernel.functions import exp, log
from boundcalc.kernel.ground import holds
from boundcalc.kernel.rules import RULES, apply
from boundcalc.kernel.sequent import Sequent
from boundcalc.kernel.terms import FALSE, ONE, TRUE, ZERO, all_of, make, num, rel, substitute, total, var

from .proofs import proved

x, y, n = map(var, "xyn")
X0, X1, XY, HALF = {"x": 0}, {"x": 1}, {"x": 1, "y": 1}, {"x": "1/2"}
N1, XN, MN = {"n": 1}, {"x": "1/2", "n": 1}, {"m": 1, "n": 1}
ROW, LOGARITHM, MINUS = (ONE + ONE) ** n, -log(1 - x), num(-1)


def signs(*pairs):
    return all_of(rel(term, op, 0) for term, op in pairs)


def atom(op):
    return lambda sequent: next(a for a in sequent.fact.poly.atoms if a.op == op)


def left_side(sequent):
    return sequent.context.normal(sequent.goal.args[0]).term


def model(contact, multiplicity, sign="1", *cuts):
    return "taylor", contact, multiplicity, sign, "8", "128", *(cuts or [TRUE])


def series(rule, value, scale=ONE, shift=ZERO):
    return rule, atom("sum"), scale, value, shift


QUADRANT = signs((x, ">="), (y, ">="), (ONE, ">"))
OPEN_QUADRANT = signs((x, ">"), (y, ">"), (ONE, ">"))
ORDERED = ("coefficients", TRUE, QUADRANT, ZERO + ONE, TRUE, TRUE)
BOTH = "x >= 0 | y >= 0"
WHOLE_ROW = "sum(binomial(n, k), k, 0, n)"
FACTORIAL = 1 / make("factorial", n)  # the normal form takes n! out of a sum of binomial coefficients

# fmt: off
USES = [
    ("combination", "x^4 + y^4 + 2 >= 4*x*y", XY,
     ("combination", ONE, (x**2 - y**2) ** 2 + 2 * (x * y - 1) ** 2, TRUE)),
    ("combination", "x <= 2 | x^2 <= 4", X0,
     ("combination", num(4), (4 - x**2) + (x - 2) ** 2, signs((4 - x**2, ">=")))),
    ("coefficients", f"x^3 + y^3 >= x*y^2 | {BOTH}", XY, ORDERED),
    ("coefficients", "x^3 + y^3 > x*y^2 | x > 0 | y > 0", XY,
     ("coefficients", TRUE, OPEN_QUADRANT, ZERO + ONE, TRUE, TRUE)),
    ("taylor", "sin(x)^2 <= x^2 | -1/2 <= x <= 1/2", X0, model("x == 0", "4")),
    ("taylor", "exp(x) > x + 0.9 | 0 <= x <= 1", X0,
     model("x == 0", "0", "1", "1/4", TRUE, "1/2", TRUE, TRUE)),
    ("taylor", "sin(x) > x | -1 <= x < 0", {"x": -1}, model("x == 0", "3", MINUS)),
    ("add_angles", "sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)", XY, ("add_angles", left_side, "x")),
    ("each_branch", "abs(x - y) <= x + y | x >= 0 | y >= 0", XY, ("each_branch", atom("abs"))),
    ("series_term", "binomial(n, m) <= 2^n | 0 <= m <= n", MN, ("series_term", ROW, "m")),
    ("series_bound", "sum(x^k/k!, k, 0, n) <= exp(x) | x >= 0 | n >= 0", XN, series("series_bound", exp(x))),
    ("series_bound", "sum(x^k/k, k, 1, n) <= -log(1 - x) | 0 < x < 1 | n >= 1", XN,
     series("series_bound", LOGARITHM)),
    ("binomial_theorem", f"{WHOLE_ROW} == 2^n | n >= 0", N1, series("binomial_theorem", ROW, FACTORIAL)),
]

# Each claim is false somewhere.
MISUSES = [
    ("combination", "x^2 + y^2 >= 3*x*y", {"x": 0, "y": 0}, ("combination", ONE, (x - y) ** 2, TRUE)),
    ("combination", "x^2 + y^2 > 2*x*y", XY, ("combination", ONE, (x - y) ** 2, TRUE)),
    ("combination", "x^3 >= 0", X0, ("combination", ONE, x**3, TRUE)),
    ("combination", "x >= 0", X0, ("combination", x, x**2, TRUE)),
    ("combination", "x >= 0", X0, ("combination", ZERO, ZERO, TRUE)),
    ("combination", "x >= 0", X0, ("combination", ONE, x, signs((x, ">=")))),
    ("combination", "x == 0 | x >= 0", X0, ("combination", ONE, x, signs((x, ">=")))),
    ("coefficients", f"x^3 + y^3 >= 3*x*y^2 | {BOTH}", XY, ORDERED),
    ("coefficients", f"x^3 + y^3 > x*y^2 | {BOTH}", XY, ORDERED),
    ("coefficients", "x^3 + y^3 >= x*y^2", XY, ORDERED),
    ("coefficients", f"x >= y | {BOTH}", XY, ("coefficients", TRUE, QUADRANT, ONE + ZERO, TRUE)),
    ("coefficients", f"x >= y | {BOTH}", XY, ("coefficients", TRUE, QUADRANT, ZERO + ZERO, TRUE, TRUE)),
    ("coefficients", f"x >= y | {BOTH}", XY, ("coefficients", signs((-1 - x, ">=")), QUADRANT, TRUE)),
    ("coefficients", "x^2 + y^2 > 2*x*y | x > 0 | y > 0", XY,
     ("coefficients", TRUE, OPEN_QUADRANT, ZERO + ONE, TRUE, TRUE)),
    ("coefficients", "x >= 1 | x >= 0", X1, ("coefficients", TRUE, signs((x, ">="), (2 * x, ">=")), TRUE)),
    ("coefficients", f"x >= y | {BOTH}", XY, ("coefficients", TRUE, make("and", TRUE), QUADRANT, TRUE)),
    ("coefficients", "x >= 1 | x >= 0", X1, ("coefficients", TRUE, signs((x, ">="), (x - 1, ">=")), TRUE)),
    ("taylor", "sin(x)/x >= 1 | 0 < x <= 1/2", HALF, model("x == 0", "2")),
    ("taylor", "abs(x) >= 1/8 | -1 <= x <= 1", X1, model("x == 0", "0")),
    ("taylor", "sqrt(x) <= 2*x | 0 <= x <= 1", X1, model("x == 0", "1")),
    ("series_bound", "sum(x^k/k!, k, 0, n) >= 2*exp(x) | x > 0 | n >= 0", XN,
     series("series_bound", exp(x), MINUS)),
    ("taylor", "sin(x)^2 < x^2 | -1/2 <= x <= 1/2", HALF, model("x == 0", "4")),
    ("taylor", "sin(x)^2 + 1e-60 <= x^2 | -1/2 <= x <= 1/2", HALF, model("x == 0", "4")),
    ("taylor", "sin(x) <= x | -1/2 <= x <= 1/2", X0, model("x == 0", "3")),
    ("taylor", "sin(x) >= x | 0 <= x <= 1/2", X0, model("x == 0", "3")),
    ("taylor", "cos(x) >= 0 | 0 <= x <= 2", X0, model("x == 0", "0", "1", "1", TRUE)),
    ("taylor", "1 >= 2*x^30 | -1 <= x <= 1", X0, model("x == 0", "0")),
    ("taylor", "1/x + 9 >= 0 | -1 <= x <= 1 | x != 0", X1, model("x == 0", "0")),
    ("taylor", "exp(x) <= 9 | x >= 0", X0, model("x == 0", "0")),
    ("add_angles", "sin(x + y) == sin(x) + sin(y)", XY, ("add_angles", left_side, "x")),
    ("add_angles", "sin(x)^2 > 0", X1, ("add_angles", "sin(x)", "1/x")),
    ("each_branch", "abs(x) <= x + 1", X0, ("each_branch", atom("abs"))),
    ("each_branch", "max(x, y) <= x", XY, ("each_branch", atom("max"))),
    ("series_term", "x^2/2 <= exp(x)", X0, ("series_term", exp(x), "2")),
    ("series_term", "x^2/2 <= -log(1 - x) | x < 1", X0, ("series_term", LOGARITHM, "2")),
    ("series_bound", "sum(x^k/k!, k, 0, n) <= exp(x) | n >= 0", XN, series("series_bound", exp(x))),
    ("series_bound", "sum(x^k/k!, k, 0, n) >= exp(x) | x >= 0 | n >= 0", XN, series("series_bound", exp(x))),
    ("series_bound", "sum(x^k/k!, k, 0, n) <= exp(x/2) | x > 0 | n >= 0", XN,
     series("series_bound", exp(x / 2))),
    ("binomial_theorem", "sum(binomial(n, k), k, 1, n) == 2^n | n >= 1", N1,
     series("binomial_theorem", ROW, FACTORIAL)),
    ("binomial_theorem", "sum(binomial(n, k), k, 0, m) == 2^n | 0 <= m <= n", MN,
     series("binomial_theorem", ROW, FACTORIAL)),
    ("binomial_theorem", "sum(x^k/k!, k, 0, n) == exp(x) | x > 0 | n >= 0", XN,
     series("binomial_theorem", exp(x))),
]
# fmt: on


def test_every_rule_here_has_a_use_and_a_misuse():
    modules = ("polynomials", "taylor", "identities")
    ours = {name for name, (function, *_) in RULES.items() if function.__module__.endswith(modules)}
    assert {row[0] for row in USES} == {row[0] for row in MISUSES} == ours


def rules_of(steps):
    return {rule for step in steps for rule in (step.rule, *rules_of(step.children))}


@pytest.mark.parametrize("row", USES, ids=lambda row: f"{row[0]}: {row[1]}")
def test_a_rule_proves_a_true_claim(row):
    judgement = proved(*row[1:])
    assert row[0] in rules_of(judgement.proof)
    replay(judgement)


@pytest.mark.parametrize("row", MISUSES, ids=lambda row: f"{row[0]}: {row[1]}")
def test_a_rule_does_not_prove_a_false_claim(row):
    with pytest.raises(Rejected):
        replay(proved(*row[1:], search=True))


def test_a_taylor_model_leaves_the_length_of_series_as_it_was():
    before = ctx.cap
    replay(proved("sin(x)^2 <= x^2 | -1/2 <= x <= 1/2", X0, model("x == 0", "4")))
    assert ctx.cap == before


def accepts(rule, hypotheses, goal, args):
    try:
        return all(left.evident for left in apply(rule, Sequent(assuming(hypotheses), goal), args))
    except (Rejected, Undecided, Undefined):
        return False


def assert_true_on_a_grid(hypotheses, goal):
    for values in product([num(k, 4) for k in (-4, -1, 0, 1, 2, 4, 8)], repeat=len(goal.free)):
        point = dict(zip(sorted(goal.free), values, strict=True))
        if all(holds(substitute(h, point)) is not False for h in hypotheses):
            assert holds(substitute(goal, point)) is not False, (hypotheses, goal, point)


def random_cuts(rng, cut, depth):
    if not depth or rng.random() < 0.2:
        return [TRUE]
    return [cut(), *random_cuts(rng, cut, depth - 1), *random_cuts(rng, cut, depth - 1)]


def test_random_coefficients_steps_prove_only_what_is_true():
    rng, accepted = random.Random(0), 0
    monomials = [ONE, x, y, x * y, x**2, y**2]
    for _ in range(300):
        third = rng.choice([ONE, 1 - x - y])
        sides = [rel(side, rng.choice([">", ">="]), 0) for side in (x, y, third)]
        facts = rng.choice([[], [rel(x * y - 1, rng.choice([">", ">=", "=="]), 0)]])
        f = total(rng.choice([-2, -1, 0, 0, 1, 1, 2]) * m for m in monomials) + 0 * x * y
        goal = rel(f, rng.choice([">", ">="]), 0)
        cuts = random_cuts(rng, lambda: total(map(num, rng.sample(range(3), 2))), 3)
        if accepts("coefficients", sides + facts, goal, (all_of(facts), all_of(sides), *cuts)):
            accepted += 1
            assert_true_on_a_grid(sides + facts, goal)
    assert accepted > 30


def test_random_taylor_steps_prove_only_what_is_true():
    rng, accepted = random.Random(0), 0
    parts = [exp(x) - 1, make("sin", x), log(2 + x) - log(num(2)), x, x**2, x**3, make("cos", x) - 1]
    for _ in range(700):
        limits = [rel(x, rng.choice([">", ">="]), rng.choice([-1, 0])), rel(x, "<=", num(1, 4))]
        goal = rel(rng.choice(parts), rng.choice([">", ">="]), rng.choice(parts))
        sizes = rng.randrange(4), rng.choice([-1, 1]), rng.choice([1, 6]), 64
        cuts = random_cuts(rng, lambda: num(rng.randrange(-4, 2), 4), 2)
        if accepts("taylor", limits, goal, (rel(x, "==", 0), *map(num, sizes), *cuts)):
            accepted += 1
            assert_true_on_a_grid(limits, goal)
    assert accepted > 10


def test_arguments_of_the_wrong_shape_are_rejected():
    rng = random.Random(0)
    pool = [x, ZERO, ONE, num(64), TRUE, QUADRANT, rel(x, "==", 0), rel(ONE, ">", 0), ZERO + ONE, ROW, exp(x)]
    pool += [make("sum", x, x, ONE, n), make("abs", x), make("sin", x), x**n, -log(x), signs((x, "=="))]
    goals = [rel(ONE, "<", 0), rel(x, "<", y), rel(exp(x), "==", 0), FALSE]
    for rule in sorted({row[0] for row in USES}):
        _, kinds, more = RULES[rule]
        for _ in range(60):
            wanted = [*kinds, *[more] * (rng.randrange(4) if more else 0)]
            args = [rng.choice([term for term in pool if kind(term)]) for kind in wanted]
            assert not accepts(rule, [rel(x, ">=", 0), rel(x, "<=", 1)], rng.choice(goals), args)
