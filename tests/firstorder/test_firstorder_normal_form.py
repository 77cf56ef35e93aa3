"""The normal form against exact evaluation, on random terms with empty ranges, shadowed names and poles."""

import random
from fractions import Fraction
from math import prod

import pytest

from boundcalc.kernel.ball import COMPARE
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.errors import Undecided
from boundcalc.kernel.firstorder.sequent import opening
from boundcalc.kernel.terms import TRUE, application, make, num, rel, var
from boundcalc.syntax import plain, read_back

JOINS = {
    "sum": sum,
    "add": sum,
    "prod": prod,
    "mul": prod,
    "maximum": max,
    "minimum": min,
    "max": max,
    "min": min,
}


def value(term, point, seed):
    """Raises ZeroDivisionError or ValueError where there is none."""
    op, args = term.op, term.args
    if op in ("num", "var"):
        return point[term.value] if op == "var" else Fraction(int(term.value.p), int(term.value.q))
    if op in ("sum", "prod", "maximum", "minimum"):
        low, high = (int(value(end, point, seed)) for end in args[2:])
        members = [value(args[0], point | {args[1].value: Fraction(k)}, seed) for k in range(low, high + 1)]
        return Fraction(JOINS[op](members))
    if op == "piecewise":
        return value(args[1] if value(args[0], point, seed) else args[2], point, seed)
    if op == "apply":
        places = [value(arg, point, seed) for arg in args[1:]]
        return Fraction(random.Random(f"{seed}{args[0].value}{places}").randint(-2, 3))
    parts = [value(arg, point, seed) for arg in args]
    if op in COMPARE:
        return COMPARE[op](*parts)
    if op in JOINS:
        return JOINS[op](parts)
    unary = {"neg": lambda x: -x, "abs": abs, "indicator": Fraction}
    return unary[op](*parts) if op in unary else parts[0] / parts[1] if op == "div" else parts[0] ** parts[1]


def random_term(dice, depth, indices):
    def place():
        name = var(dice.choice([*indices, *indices, "T"]))
        return dice.choice([name, name, name + 1, name - 1, var("T") - name, name + var("K"), 2 * name])

    def part():
        return random_term(dice, depth - 1, indices)

    if not depth or dice.random() < 0.1:
        members = application(dice.choice(["a[#]", "b[#]"]), place()), application("c[#,#]", place(), place())
        return dice.choice([*members, members[0], var("x"), place(), num(dice.randint(1, 3))])
    kind = dice.choice(
        [
            "sum",
            "sum",
            "sum",
            "sum",
            "add",
            "mul",
            "mul",
            "div",
            "pow",
            "abs",
            "test",
            "piecewise",
            "prod",
            "maximum",
        ]
    )
    if kind in ("sum", "prod", "maximum"):
        index = dice.choice("ijT")
        low = dice.choice([num(1), num(1), num(0), place()])
        high = dice.choice([var("T"), var("T"), var("K"), num(2), place()])
        return make(kind, random_term(dice, depth - 1, [*indices, index]), var(index), low, high)
    if kind in ("test", "piecewise"):
        test = rel(part(), dice.choice(list(COMPARE)), part())
        return make("indicator", test) if kind == "test" else make(kind, test, part(), part())
    if kind in ("pow", "abs"):
        return part() ** dice.choice([2, -1, -2]) if kind == "pow" else make("abs", part() * -2)
    return make(kind, part(), part())


def algebra_for(*hypotheses):
    return opening(Claim(rel(var("T"), "==", var("K")), hypotheses, frozenset("TK"))).algebra


def compared(seed):
    """How many times the term had a value. Each time, its normal form has the same."""
    dice, count = random.Random(seed), 0
    term, least = random_term(dice, 3, []), dice.choice([None, 0, 1])
    try:
        form = algebra_for(TRUE if least is None else rel(var("T"), ">=", least)).normal(term).term
    except Undecided:
        return 0
    for trial in range(6):
        numbers = dice.randint(-2 if least is None else least, 3), dice.randint(-1, 3), dice.randint(-1, 1)
        point = dict(zip("TKx", map(Fraction, numbers), strict=True))
        try:
            expected = value(term, point, trial)
        except (ZeroDivisionError, ValueError):
            continue
        assert value(form, point, trial) == expected, (plain(term), point)
        count += 1
    return count


def test_it_is_defined_and_equal_wherever_the_term_is_defined():
    assert sum(map(compared, range(400))) > 1200


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("sum(2*a[t] + x*b[t] + 1, t, 1, T)", "T + x*sum(b[s], s, 1, T) + 2*sum(a[k], k, 1, T)"),
        ("sum(a[t + 1]*t, t, 0, T - 1)", "sum(a[t]*(t - 1), t, 1, T)"),
        ("sum(a[T + 1 - t], t, 1, T)", "sum(a[t], t, 1, T)"),
        ("sum(b[t]*sum(c[t, i], i, 1, K), t, 1, T)", "sum(sum(c[t, i]*b[t], t, 1, T), i, 1, K)"),
        ("sum(sum(c[s, t]*a[s], s, 1, T), t, 1, T)", "sum(a[s]*sum(c[s, t], t, 1, T), s, 1, T)"),
        ("sum(sum(a[s]*a[t], s, 1, T), t, 1, T)", "sum(a[t], t, 1, T)^2"),
        ("f(sum(a[t] + b[t], t, 1, T))", "f(sum(b[s], s, 1, T) + sum(a[s], s, 1, T))"),
    ],
)
def test_equal_sums_have_one_form(left, right):
    algebra = algebra_for(read_back("T >= 1"))
    assert algebra.normal(read_back(left)) == algebra.normal(read_back(right))
