"""Formulas as people type and paste them: read rightly, or refused with the cause."""

import tomllib
from pathlib import Path

import pytest
from flint import arb, fmpq

from boundcalc import InputError
from boundcalc.kernel.ball import value
from boundcalc.kernel.terms import conjuncts
from boundcalc.syntax import is_formula, parse_any, plain

CORPUS = tomllib.loads((Path(__file__).parents[1] / "corpus/inputs.toml").read_text("utf-8"))["input"]


def sides(term):
    return [side for part in conjuncts(term) for side in part.args] if is_formula(term) else [term]


@pytest.mark.parametrize("entry", [e for e in CORPUS if "means" in e], ids=lambda e: e["text"])
def test_corpus_input_means_what_it_should(entry):
    read, meant = parse_any(entry["text"]), parse_any(entry["means"])
    assert read.free == meant.free
    assert [part.op for part in conjuncts(read) if is_formula(part)] == [
        part.op for part in conjuncts(meant) if is_formula(part)
    ]
    point = {name: fmpq(3 + i, 17) for i, name in enumerate(sorted(read.free))} | {"n": fmpq(5), "T": fmpq(7)}
    for one, other in zip(sides(read), sides(meant), strict=True):
        assert one is other or arb(value(one, point)).overlaps(arb(value(other, point)))


@pytest.mark.parametrize("entry", [e for e in CORPUS if "error" in e], ids=lambda e: e["text"])
def test_corpus_input_is_refused_with_its_cause(entry):
    with pytest.raises(InputError) as refusal:
        parse_any(entry["text"])
    assert str(refusal.value).startswith(entry["error"].split(":")[0])
    assert "^" in str(refusal.value).splitlines()[-1]


def table(text):
    return [tuple(map(str.strip, line.split("  ->  "))) for line in text.strip().splitlines()]


READ = r"""
\hat{\mu}_{i,t} + \mu^*_i + \mu_i^\star + {\hat\mu}_i + \hat{\mu_i}  ->  mu_hat_i_t + mu_star_i + mu_star_i + mu_hat_i + mu_hat_i
x' + \bar{X}_n + \mathcal{F} + \text{Reg}_T + T_\text{max} + x_{best}  ->  x_prime + X_bar_n + F_cal + Reg_T + T_max + x_best
\Delta^2_i + \Delta_{\min} + \eta_{t+1} + a_{t - 1}  ->  Delta_i^2 + Delta_min + eta_(t+1) + a_(t-1)
\exp\Big\{-2n\epsilon^2\Big\} + \mathrm{e}^{x} + e^{-x^2/2}  ->  exp(-2*n*epsilon^2) + exp(x) + exp(-x^2/2)
\log{n} + \log_{10} x + \log_b(x) + \ln^2(x) + \log_2^2 n  ->  log(n) + log10(x) + log(x)/log(b) + log(x)^2 + log2(n)^2
\log T \log\log T + \log\frac{1}{\delta}\sqrt{n}  ->  log(T)*log(log(T)) + log(1/delta)*sqrt(n)
log_2(n) + log2 n + ln x + log(x)^2 + log_ratio  ->  log2(n) + log2(n) + log(x) + log(x)^2 + log_ratio
\sum_{k=0}^{\infty} x^k/k! = e^x  ->  sum(x^k/factorial(k), k, 0, inf) == exp(x)
\sum\limits_{1\le k\le n} k - \sum_{i \in [n]} i  ->  sum(k, k, 1, n) - sum(i, i, 1, n)
Σ_{k=1}^n 1/k² ≤ π²/6  ->  sum(1/k^2, k, 1, n) <= pi^2/6
sum(1/k for k in range(1, n+1)) + Sum(k, (k, 1, oo))  ->  sum(1/k, k, 1, n) + sum(k, k, 1, inf)
sum([k for k in range(n)])  ->  sum(k, k, 0, n - 1)
{n \choose k} \le \left(\frac{en}{k}\right)^k  ->  binomial(n, k) <= (e*n/k)^k
1 \wedge x \le (a \vee b)  ->  min(1, x) <= max(a, b)
x > 0 ∧ y > 0 ∨ z < 1  ->  (x > 0 and y > 0) or z < 1
(x>0) & (y>0) | (z<0)  ->  (x > 0 and y > 0) or z < 0
x > 0 \quad y > 0  ->  x > 0 and y > 0
a, b > 0, n >= 1  ->  a > 0 and b > 0 and n >= 1
p, q \in (0, 1]  ->  0 < p <= 1 and 0 < q <= 1
n \in \mathbb{N}  ->  n is an integer and n >= 0
n \in \mathbb N_+, x \in \mathbb{R}_{>0}  ->  n is an integer and n >= 1 and x > 0
k in {1,...,n} and b in {0,1}  ->  k is an integer and 1 <= k <= n and (b == 0 or b == 1)
x in [0, inf), 0 < y < \infty  ->  x >= 0 and 0 < y
n \ge 10{,}000 + 1\,000 + 1_000  ->  n >= 10000 + 1000 + 1000
μ̂ + x̄ + 𝑥𝑦 + 𝛿 + µ + ϵ + ℓ + e⁻ˣ + xₙ₊₁  ->  mu_hat + x_bar + x*y + delta + mu + epsilon + ell + exp(-x) + x_(n+1)
||x|-|y|| <= |a||b| + 2\lvert y\rvert  ->  abs(abs(x) - abs(y)) <= abs(a)*abs(b) + 2*abs(y)
\mathrm{KL}(p\|q) + D_{\mathrm{KL}}(p \,\|\, q) + KL(p||q)  ->  kl(p, q) + kl(p, q) + kl(p, q)
W_{-1}(x) + W_0(x) + W + zeta + LambertW(x,-1)  ->  Wm1(x) + W(x) + W + zeta + Wm1(x)
\log\Gamma(x+1) + \Phi(-x)  ->  loggamma(x + 1) + erfc(x/sqrt(2))/2
x^{2} + delta + eps + nlog(n)  ->  x^2 + delta + eps + n*log(n)
n2^n + \frac\delta2 + \sqrt2 x  ->  n*2^n + delta/2 + sqrt(2)*x
\underbrace{x+y}_{A} \overset{(a)}{\le} \textcolor{red}{w} \label{eq:a} % why  ->  x + y <= w
a &\le b \\ &\quad + c \\ &= d  ->  a <= b + c == d
\delta \le 5\%  ->  delta <= 5/100
Real.log (1/δ) ≤ Real.sqrt x  ->  log(1/delta) <= sqrt(x)
n!=3  ->  n != 3
(2n)!/(n!)^2  ->  factorial(2*n)/factorial(n)^2
-n//2 + lambda_  ->  floor(-n/2) + lambda
max(a, b, c, d) + max([a, b]) + [x]_+  ->  max(a, b, c, d) + max(a, b) + max(x, 0)
scipy.special.erf(x) + np.expm1(x)  ->  erf(x) + (exp(x) - 1)
"""  # noqa: E501

REFUSED = r"""
\log n (1+x)  ->  ambiguous
\log 2\sqrt{n}  ->  ambiguous
\log{2}x  ->  ambiguous
1/2\log n  ->  ambiguous
sin x/x  ->  ambiguous
e^-2x  ->  ambiguous
e^-x^2/2  ->  ambiguous
√2π  ->  ambiguous
\sqrt12  ->  ambiguous
x_12 \le 1  ->  ambiguous
x^{(k)}  ->  ambiguous
\sin^{-1} x  ->  ambiguous
\lg n  ->  ambiguous
{a+b}^2  ->  ambiguous
|2|x|-1|  ->  ambiguous
a + b \wedge c  ->  ambiguous
a \le b \wedge c \le d  ->  ambiguous
0 < p, q < 1  ->  ambiguous
n >= 1,000  ->  ambiguous
d \le 2e-1  ->  ambiguous
Regret \le \sqrt{T}  ->  ambiguous
x \pm y  ->  ambiguous
n^1/2  ->  ambiguous
xᶠ  ->  unsupported
\delta \le 5 %  ->  unsupported
x_+  ->  ambiguous
x <= 1,5  ->  missing relation
x > 0 y > 0  ->  missing operator
c1 x \le 1  ->  missing operator
\delta \le 5%  ->  unsupported
n!!  ->  unsupported
np.euler_gamma  ->  unsupported
lambda x: x  ->  unsupported: Python code
x \le y \text{ by Jensen}  ->  unsupported: the remark
\psi(1+x)  ->  unknown function: psi
f(x_t)  ->  unknown function: f
\farc{1}{2}  ->  unknown command: \farc; did you mean \frac?
\\frac{1}{2}  ->  doubled backslash
x => 1  ->  unknown relation
a != b != c  ->  mixed chain
kl(p)  ->  wrong number of arguments
sum(k, k, 1, k)  ->  ambiguous
"""


@pytest.mark.parametrize(("text", "reading"), table(READ))
def test_reading(text, reading):
    assert plain(parse_any(text)) == reading


@pytest.mark.parametrize(("text", "cause"), table(REFUSED))
def test_refusal(text, cause):
    with pytest.raises(InputError) as refusal:
        parse_any(text)
    assert str(refusal.value).startswith(cause)


@pytest.mark.parametrize(
    "text",
    ["\frac{1}{2}", "\beta + 1", "2\times x", "x + \text{a}", "\alpha", "x + \nu", "2\rho", "\varepsilon"],
)
def test_eaten_backslash_is_reported(text):
    with pytest.raises(InputError, match="eaten backslash.*raw string"):
        parse_any(text)


def test_real_line_breaks_and_tabs_are_spaces():
    assert plain(parse_any("\ufeffx +\r\n\ty")) == "x + y"
    assert plain(parse_any("\\frac{1}{2} +\nu")) == "1/2 + u"


def test_caret_stays_under_the_place_in_a_long_formula():
    with pytest.raises(InputError) as refusal:
        parse_any("x + " * 100 + "lgo(x)" + " + y" * 100)
    _, shown, carets = str(refusal.value).splitlines()
    assert shown[carets.index("^") :].startswith("lgo(") and len(shown) < 90


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(" * 10_000 + "x" + ")" * 10_000, "too deep"),
        ("x" + "^x" * 10_000, "too deep"),
        ("log " * 10_000 + "x", "too deep"),
        ("\\sqrt" * 10_000 + " x", "too deep"),
        ("x" + "/x" * 10_000, "too deep"),
        ("(" * 10_000 + "x > 0" + ")" * 10_000, "too deep"),
        ("x+" * 60_000 + "x", "too long"),
        ("1e999999999", "too large"),
        ("coth(" * 40 + "x" + ")" * 40, "too large"),
    ],
    ids=range(9),
)
def test_limits(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_any(text)


def test_large_formulas_within_the_limits_are_read():
    assert len(parse_any("+".join(f"x^{k}" for k in range(5000))).args) == 5000
    assert plain(parse_any("7" * 6000)) == "7" * 6000
    assert parse_any("exp(1+" * 60 + "x" + ")" * 60).depth == 121
