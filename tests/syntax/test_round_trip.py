"""Printing and reading back changes neither value nor domain, and no text crashes the parser."""

import sympy
from flint import arb, fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from boundcalc import InputError
from boundcalc.kernel.ball import value
from boundcalc.kernel.errors import Undecided, Undefined
from boundcalc.kernel.functions import FUNCTIONS
from boundcalc.kernel.terms import INF, PI, RELATIONS, E, all_of, any_of, make, num, substitute, var
from boundcalc.paper.derivations.sources import Sources
from boundcalc.syntax import from_sympy, latex, parse_any, plain, read_problem, to_sympy
from boundcalc.syntax.read.spelling import KEYWORDS, SYMBOLS

SEEDED = settings(max_examples=150, derandomize=True, deadline=None, database=None)
NAMES = ["x", "W", "lambda", "c1", "mu_hat_star_i", "a_(t+1)", "x_prime", "Delta_min"]

leaves = st.one_of(
    st.sampled_from([E, PI, *map(var, NAMES)]),
    st.builds(num, st.integers(-12, 12), st.sampled_from([1, 1, 1, 2, 3, 5, 10**7])),
)


def grow(terms):
    functions = [st.builds(make, st.just(name), *[terms] * f.arity) for name, f in FUNCTIONS.items()]
    arithmetic = [
        st.builds(
            lambda op, args: make(op, *args),
            st.sampled_from(["add", "mul"]),
            st.lists(terms, min_size=2, max_size=3),
        ),
        st.builds(make, st.sampled_from(["div", "pow", "mul"]), terms, terms),
        st.builds(make, st.just("neg"), terms),
        st.builds(lambda body: make("sum", body * var("k"), var("k"), num(1), num(3)), terms),
    ]
    return st.integers(0, 4).flatmap(lambda i: arithmetic[i] if i < 4 else st.one_of(functions))


terms = st.recursive(leaves, grow, max_leaves=8)
points = st.fixed_dictionaries({n: st.builds(fmpq, st.integers(-3, 4), st.integers(1, 2)) for n in NAMES})
relations = st.builds(make, st.sampled_from(sorted(RELATIONS)), *[st.sampled_from(list(map(var, "abc")))] * 2)
formulas = st.recursive(
    relations,
    lambda parts: st.builds(
        lambda join, p: join(p), st.sampled_from([all_of, any_of]), st.lists(parts, min_size=2)
    ),
    max_leaves=6,
)


def outcome(term, point):
    try:
        return arb(value(term, point))
    except Undefined:
        return "undefined"
    except Undecided:
        return None


def assert_same(one, other, point):
    a, b = outcome(one, point), outcome(other, point)
    if a is not None and b is not None:
        assert a is b if str in (type(a), type(b)) else a.overlaps(b)


@SEEDED
@given(terms, points)
def test_plain_reads_back(term, point):
    text = plain(term)
    assert plain(parse_any(text)) == text
    assert parse_any(text).free == term.free
    assert_same(term, parse_any(text), point)


@SEEDED
@given(terms, points)
def test_latex_reads_back(term, point):
    back = substitute(parse_any(f"${latex(term)}$"), {"c_1": var("c1")})
    assert back.free == term.free
    assert_same(term, back, point)


def test_a_numbered_letter_gets_a_subscript():
    typeset = [latex(var(name)) for name in ("c1", "alpha2", "c1_i", "sigma2")]
    assert typeset == ["c_{1}", r"\alpha_{2}", "c_{1,i}", r"\mathrm{sigma2}"]


@settings(SEEDED, max_examples=100)
@given(terms, points)
def test_sympy_keeps_value_and_domain(term, point):
    assert_same(term, from_sympy(to_sympy(term)), point)


@SEEDED
@given(formulas)
def test_formulas_read_back(formula):
    assert parse_any(plain(formula)) is formula
    assert parse_any(f"${latex(formula)}$") is formula


@SEEDED
@given(
    st.builds(num, st.integers(), st.sampled_from([1, 2, 3, 8, 20, 64, 10**5, 10**40])), st.integers(-50, 50)
)
def test_numbers_read_back_exactly(number, power):
    scaled = num(number.value * fmpq(10) ** power)
    assert parse_any(plain(scaled)) is scaled


def test_machine_built_terms_read_well():
    x, y, k = map(var, "xyk")
    series = make("sum", k**-2, k, num(1), INF)
    expected = {
        make("mul", num(-3, 2), x, y**-1): "-3*x/(2*y)",
        make("add", x, num(-1), make("mul", num(-1), y)): "x - 1 - y",
        x ** num(-1, 2): "1/sqrt(x)",
        num(-2) ** x * num(1, 3) ** y: "(-2)^x*(1/3)^y",
        x ** num(3, 2): "x^(3/2)",
        make("converges", series): "sum(1/k^2, k, 1, inf) converges",
        make("forall", make(">", k, x), k, num(1), y): "forall(k > x, k, 1, y)",
    }
    assert {term: plain(term) for term in expected} == expected


def test_sympy_form_is_the_usual_one_where_that_is_safe():
    x, n = sympy.symbols("x n")
    assert (
        to_sympy(parse_any("sqrt(2*log(1/x)/n) - x^2/2")) == sympy.sqrt(2 * sympy.log(1 / x) / n) - x**2 / 2
    )
    assert to_sympy(parse_any("9^9^9 + 1")).has(sympy.Pow)
    assert to_sympy(parse_any("floor(log2(2^31 - 1))")).func is sympy.floor
    assert isinstance(to_sympy(parse_any("log(1 + exp(-100)) > exp(-101)")), sympy.Gt)
    for text in ("x/x", "0*log(x)", "sqrt(x - 1)^2", "exp(log(x))", "1/(1/x)", "1/x - 1/x"):
        assert outcome(from_sympy(to_sympy(parse_any(text))), {"x": fmpq(0)}) == "undefined"


WORDS = "x x y n e f 0 1 2 10 .5 1e3 log sum max kl range a.b ² ₁ ½ & $ % \\"
PIECES = [*SYMBOLS, *KEYWORDS, *WORDS.split()]
PIECES += [r"\left", r"\right", r"\text{", r"\\", r"\quad", r"\overset", r"\mathbb{N}", r"\newcommand", " "]
PIECES += list("(){}^_+-,|<=x12") * 12
noise = st.one_of(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), st.text(max_size=12))


@settings(SEEDED, max_examples=600)
@given(noise)
def test_any_text_is_read_or_refused(text):
    try:
        Sources().read(f"{text} ", None)
        read_problem(f"{text} <= y", let={"g(u)": "u"})
    except InputError:
        pass
    try:
        term = parse_any(text)
    except InputError:
        return
    assert plain(parse_any(plain(term))) == plain(term)
    assert latex(term)
