"""Every operator in plain text, LaTeX and sympy."""

import pickle
import re

import pytest
import sympy

from boundcalc.kernel.errors import InputError
from boundcalc.kernel.operators import OPERATORS
from boundcalc.kernel.sorts import sort_of
from boundcalc.kernel.terms import INF, ONE, ZERO, application, make, num, rel, subterms, symbol, var
from boundcalc.syntax import latex, plain, read_back, to_sympy
from boundcalc.syntax.write.from_symbolic import assumptions, from_sympy

t, T, x, y, X, A = map(var, "tTxyXA")
a_t, S = application("a[#]", t), make("set", symbol("S"))
POSITIVE, UNIT = (make("open", ZERO), make("open", INF)), (make("closed", ZERO), make("closed", ONE))
GIVEN = application(r"`_{#} \mid \mathcal{F}_{#}`", t, T)

# fmt: off
SPELLINGS = [
    (a_t**2, "a[t]^2", "a_{t}^{2}"),
    (application("N[#](#)", t, x + y), "N[t](x + y)", "N_{t}(x + y)"),
    (application("ell[#,#]", t, T), "ell[t, T]", r"\ell_{t,T}"),
    (application("f_star(#)", x), "f_star(x)", "f^{*}(x)"),
    (application(r"`\operatorname{tr}(# A)`", x + y), r"`\operatorname{tr}(# A)`(x + y)",
     r"\operatorname{tr}({\left(x + y\right)} A)"),
    (make("sum", a_t, t, S, S) / make("size", S), "sum(a[t], t in S)/size(S)",
     r"\frac{\sum_{t \in S} a_{t}}{\left|S\right|}"),
    (make("prod", a_t, t, ONE, T), "prod(a[t], t, 1, T)", r"\prod_{t=1}^{T} a_{t}"),
    (make("maximum", a_t, t, ONE, T), "maximum(a[t], t, 1, T)", r"\max_{t \in [T]} a_{t}"),
    (make("minimum", a_t, t, ZERO, T), "minimum(a[t], t, 0, T)", r"\min_{t \in \{0, \dots, T\}} a_{t}"),
    (make("infimum", x + y, x, *POSITIVE), "infimum(x + y, x in (0, inf))",
     r"\inf_{x \in (0, \infty)} \left(x + y\right)"),
    (make("supremum", x, x, *UNIT), "supremum(x, x in [0, 1])", r"\sup_{x \in [0, 1]} x"),
    (make("forall", rel(a_t, ">", 0), t, ONE, T), "forall(a[t] > 0, t, 1, T)",
     r"a_{t} > 0 \text{ for } t \in [T]"),
    (make("integral", x, x, -INF, y), "integral(x, x, -inf, y)", r"\int_{-\infty}^{y} x \, \mathrm{d}x"),
    (make("lim", x, x, ZERO, num(-1)), 'lim(x, x, 0, "-")', r"\lim_{x \to 0^{-}} x"),
    (make("lim", x, x, ZERO, ZERO), "lim(x, x, 0)", r"\lim_{x \to 0} x"),
    (make("limsup", a_t, t, INF, ZERO), "limsup(a[t], t, inf)", r"\limsup_{t \to \infty} a_{t}"),
    (make("liminf", x, x, y, ONE), 'liminf(x, x, y, "+")', r"\liminf_{x \to y^{+}} x"),
    (rel(make("lim", x, x, INF, ZERO), "==", INF), "lim(x, x, inf) == inf",
     r"\lim_{x \to \infty} x = \infty"),
    (make("tends", x, ZERO, ONE), "x -> 0+", r"x \to 0^{+}"),
    (make("expect", X**2), "E[X^2]", r"\mathbb{E}[X^{2}]"),
    (make("expect", X) ** 2, "E[X]^2", r"\left(\mathbb{E}[X]\right)^{2}"),
    (make("variance", X, GIVEN), r"Var[X; `_{#} \mid \mathcal{F}_{#}`(t, T)]",
     r"\operatorname{Var}_{t}[X \mid \mathcal{F}_{T}]"),
    (make("expect", X, application(r"`\mid #`", y)), r"E[X; `\mid #`(y)]", r"\mathbb{E}[X \mid {y}]"),
    (make("sum", a_t, t, *[make("set", symbol("all_t"))] * 2), "sum(a[t], t in all_t)", r"\sum_{t} a_{t}"),
    (make("prob", make("occurs", A)), "P[occurs(A)]", r"\mathbb{P}(A)"),
    (make("indicator", make("fails", A)), "indicator(fails(A))", r"\mathbf{1}\left\{\neg A\right\}"),
    (make("piecewise", make("member", t, S), x, y), "piecewise(t in S, x, y)",
     r"\begin{cases} x & \text{if } t \in S \\ y & \text{otherwise} \end{cases}"),
    (make("norm", x, application("`_{1}`")) ** 2, "norm(x; `_{1}`)^2", r"\|x\|_{1}^{2}"),
    (make("inner", x, y), "inner(x, y)", r"\langle x, y\rangle"),
    (make("lesssim", make("bigO", x), make("softO", x)), "O(x) <~ softO(x)", r"O(x) \lesssim \tilde{O}(x)"),
    (make("gtrsim", make("bigOmega", x), make("softOmega", x)), "Omega(x) >~ softOmega(x)",
     r"\Omega(x) \gtrsim \tilde{\Omega}(x)"),
    (make("asymp", make("bigTheta", x), make("softTheta", x)), "asymp(Theta(x), softTheta(x))",
     r"\Theta(x) \asymp \tilde{\Theta}(x)"),
    (make("littleo", ONE), "o(1)", "o(1)"),
]
# fmt: on
each_spelling = pytest.mark.parametrize(("term", "text", "typeset"), SPELLINGS, ids=[r[1] for r in SPELLINGS])


def test_the_examples_cover_the_table():
    used = {node.op for term, *_ in SPELLINGS for node in subterms(term, inside_binders=True)}
    assert used >= {name for name, row in OPERATORS.items() if row.theory not in ("scalar", "proofs")}


@each_spelling
def test_spelling(term, text, typeset):
    assert sort_of(term) and (plain(term), latex(term)) == (text, typeset)


@each_spelling
def test_the_sympy_form_comes_back(term, text, typeset):
    expr = pickle.loads(pickle.dumps(to_sympy(term)))
    assert plain(from_sympy(expr, sequences=True)) == text
    assert {str(name) for name in expr.free_symbols} >= term.free


@each_spelling
def test_the_plain_spelling_reads_back(term, text, typeset):
    assert read_back(text) is term


def test_a_factor_after_a_binder_is_not_in_its_body():
    assert latex(2 * make("maximum", a_t, t, ONE, T) * x) == r"2 \left(\max_{t \in [T]} a_{t}\right) x"


@pytest.mark.parametrize(
    "source",
    [
        r"\input{secret}",
        r"x$ \immediate\write18{ls} $",
        r"^^5cinput{secret}",
        r"\csname input\endcsname{secret}",
        r"x} \def\le{\ge} {",
        r"x % hides the rest",
        r"\end{lemma}\begin{verbatim}",
        r"\text{\phantom{x}} \\ \rlap{y} \) \]",
        "x\n\ny\\",
    ],
)
def test_an_opaque_term_sets_only_mathematics(source):
    for term in (application(f"`{source}`"), var(source), application(f"{source}[#]", t)):
        text = latex(term)
        harmless = {"mathrm", "mathtt", "backslash", "wedge", "text", "le", "ge"}
        assert set(re.findall(r"\\([A-Za-z]+)", text)) <= harmless
        bare = re.sub(r"\\[{}%$&_#]", "", text)
        assert not re.search(r"[$%&#\n]|\^\^|\\[^A-Za-z]|\\$", bare) and bare.count("{") == bare.count("}")


def test_sympy_uses_its_own_classes_where_it_has_them():
    kinds = [sympy.Indexed, sympy.Product, sympy.Integral, sympy.Limit, sympy.Piecewise]
    found = [to_sympy(term) for term, *_ in SPELLINGS]
    assert all(any(expr.has(kind) for expr in found) for kind in kinds)


def test_sympy_does_not_cancel_an_integral_that_may_diverge():
    integral = make("integral", 1 / x, x, ZERO, y)
    assert to_sympy(integral - integral).has(sympy.Integral)


def test_a_member_is_a_variable_unless_its_index_is_bound():
    a, (i, n) = sympy.IndexedBase("a", positive=True), sympy.symbols("i n")
    assert plain(from_sympy(a[n] + 1)) == "1 + a_n"
    relation = sympy.Rel(sympy.Sum(a[i], (i, 1, n)), a[1], ">=", evaluate=False)
    assert plain(from_sympy(relation)) == "sum(a[i], i, 1, n) >= a[1]"
    assert list(map(plain, assumptions(relation))) == ["a[1] > 0", "forall(a[i] > 0, i, 1, n)"]


def test_sympy_forms_with_no_meaning_here_are_refused():
    z = sympy.Symbol("z")
    for expr in (sympy.Integral(z, z), sympy.Piecewise((z, z > 0)), sympy.Function("log")(z), sympy.O(z)):
        with pytest.raises(InputError, match="unsupported"):
            from_sympy(expr)
