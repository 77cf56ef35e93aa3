"""All that is known about each function: its domain, derivative and shape, and its name in each library."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from flint import arb

from .claim import is_whole
from .errors import Unsupported
from .operators import OPERATORS
from .terms import FALSE, HALF, PI, TRUE, E, Term, all_of, any_of, make, num, rel


@dataclass(frozen=True)
class Function:
    """One function. `mpmath`, `numpy` and `sympy` are its names there, or "" where it has none."""

    ball: Callable[..., Any] | None = None  # its Arb enclosure; None where `definition` serves
    definition: Callable[..., Term] | None = None  # an equal term with the same domain
    arity: int = 1
    domain: Callable[..., Term] = lambda *_: TRUE  # exactly where it has a value
    smooth: Callable[..., Term] = lambda *_: TRUE  # an open part of the domain where it is analytic
    derivative: Callable[..., Term] | None = None  # in the last argument
    continuous: bool = True  # on its domain
    trend: int = 0  # 1 or -1 if it strictly rises or falls over the whole of `span`
    span: tuple[Term | None, Term | None] = (None, None)  # the ends of its domain; None is infinite
    ends: tuple[Term | None, Term | None] = (None, None)  # its limits there, if it has a trend
    laws: Callable[..., list[Term]] = lambda *_: []  # of its value, then its arguments
    lawful: Callable[..., Term] = lambda *_: TRUE  # the part of the domain on which the laws hold
    mpmath: str = ""
    numpy: str = ""
    sympy: str = ""
    latex: str = ""


def log(x: Term) -> Term:
    return make("log", x)


def exp(x: Term) -> Term:
    return make("exp", x)


def _positive(x: Term) -> Term:
    return rel(x, ">", 0)


def _counts(n: Term) -> Term:
    return all_of([is_whole(n), rel(n, ">=", 0)])


def _within_one(op: str) -> Callable[[Term], Term]:
    return lambda x: all_of([rel(-1, op, x), rel(x, op, 1)])


def _kl_domain(p: Term, q: Term) -> Term:
    in_range = [rel(p, ">=", 0), rel(p, "<=", 1), rel(q, ">=", 0), rel(q, "<=", 1)]
    finite = [any_of([rel(q, ">", 0), rel(p, "<=", 0)]), any_of([rel(q, "<", 1), rel(p, ">=", 1)])]
    return all_of(in_range + finite)


def _kl_ball(p: Any, q: Any) -> Any:
    return sum((a * (a / b).log() for a, b in ((p, q), (1 - p, 1 - q)) if not a.is_zero()), arb(0))


def _binomial_ball(n: Any, k: Any) -> Any:
    if k < 0 or k > n:
        return arb(0)
    return (n + 1).gamma() * (k + 1).rgamma() * (n - k + 1).rgamma() if n >= 0 else arb("nan")


def _polygamma_ball(order: Any, x: Any) -> Any:
    if order.is_zero():
        return x.digamma()
    return -order.cos_pi() * (order + 1).gamma() * (order + 1).zeta(x)


def _gauss(x: Term) -> Term:
    return 2 * exp(-(x**2)) / PI**HALF


def _lambert_laws(branch: str) -> Callable[[Term, Term], list[Term]]:
    return lambda w, x: [rel(w * exp(w), "==", x), rel(w, branch, -1)]


def _stirling_laws(y: Term, x: Term) -> list[Term]:
    """Stirling's series envelops loggamma for x > 0: each partial sum errs by less than the next term."""
    main = (x - HALF) * log(x) - x + log(2 * PI) / 2
    first = main + 1 / (12 * x)
    return [rel(y, ">", main), rel(y, "<", first), rel(y, ">", first - 1 / (360 * x**3))]


def _polygamma_laws(y: Term, order: Term, x: Term) -> list[Term]:
    """The derivatives of that series envelop too."""
    if order is num(0):
        return [rel(y, "<", log(x) - 1 / (2 * x)), rel(y, ">", log(x) - 1 / (2 * x) - 1 / (12 * x**2))]
    main = 1 / x + 1 / (2 * x**2)
    return [rel(y, ">", main), rel(y, "<", main + 1 / (6 * x**3))] if order is num(1) else []


def _names(name: str, latex: str = "", **others: str) -> dict[str, Any]:
    return {"mpmath": name, "numpy": name, "sympy": name, "latex": latex or "\\" + name} | others


def _own(name: str, **others: str) -> dict[str, Any]:
    return _names(name, rf"\operatorname{{{name}}}", **({"numpy": ""} | others))


def _jumps(*_: Term) -> Term:
    return FALSE


_BRANCH = -1 / E
_0, _1 = num(0), num(1)

# fmt: off
FUNCTIONS: dict[str, Function] = {
    "log": Function(arb.log, domain=_positive, derivative=lambda x: 1 / x,
                    trend=1, span=(_0, None), **_names("log")),
    "exp": Function(arb.exp, derivative=exp, trend=1, ends=(_0, None), **_names("exp")),
    "log2": Function(definition=lambda x: log(x) / log(num(2)), domain=_positive,
                     numpy="log2", latex=r"\log_2"),
    "log10": Function(definition=lambda x: log(x) / log(num(10)), domain=_positive,
                      numpy="log10", latex=r"\log_{10}"),
    "sqrt": Function(definition=lambda x: x**HALF, domain=lambda x: rel(x, ">=", 0), smooth=_positive,
                     **_names("sqrt")),
    "abs": Function(abs, smooth=lambda x: rel(x, "!=", 0), derivative=lambda x: x / make("abs", x),
                    mpmath="fabs", numpy="abs", sympy="Abs"),
    "min": Function(arb.min, arity=2, smooth=_jumps, numpy="minimum", sympy="Min", latex=r"\min"),
    "max": Function(arb.max, arity=2, smooth=_jumps, numpy="maximum", sympy="Max", latex=r"\max"),
    "floor": Function(arb.floor, smooth=_jumps, continuous=False,
                      laws=lambda k, x: [rel(k, "<=", x), rel(k, ">", x - 1)], **_names("floor")),
    "ceil": Function(arb.ceil, smooth=_jumps, continuous=False,
                     laws=lambda k, x: [rel(k, ">=", x), rel(k, "<", x + 1)],
                     **_names("ceil", sympy="ceiling")),
    "sin": Function(arb.sin, derivative=lambda x: make("cos", x), **_names("sin")),
    "cos": Function(arb.cos, derivative=lambda x: -make("sin", x), **_names("cos")),
    "tan": Function(definition=lambda x: make("sin", x) / make("cos", x),
                    domain=lambda x: rel(make("cos", x), "!=", 0), **_names("tan")),
    "atan": Function(arb.atan, derivative=lambda x: 1 / (1 + x**2), trend=1, ends=(-PI / 2, PI / 2),
                     **_names("atan", r"\arctan")),
    "asin": Function(arb.asin, domain=_within_one("<="), smooth=_within_one("<"),
                     derivative=lambda x: (1 - x**2) ** -HALF, trend=1, span=(num(-1), _1),
                     ends=(-PI / 2, PI / 2), **_names("asin", r"\arcsin")),
    "acos": Function(definition=lambda x: PI / 2 - make("asin", x), domain=_within_one("<="),
                     smooth=_within_one("<"), **_names("acos", r"\arccos")),
    "sinh": Function(arb.sinh, lambda x: (exp(x) - exp(-x)) / 2, trend=1, **_names("sinh")),
    "cosh": Function(arb.cosh, lambda x: (exp(x) + exp(-x)) / 2, **_names("cosh")),
    "tanh": Function(arb.tanh, lambda x: 1 - 2 / (exp(2 * x) + 1), trend=1, ends=(num(-1), _1),
                     **_names("tanh")),
    "erf": Function(arb.erf, lambda x: 1 - make("erfc", x), trend=1, ends=(num(-1), _1), **_own("erf")),
    "erfc": Function(arb.erfc, derivative=lambda x: -_gauss(x), trend=-1, ends=(num(2), _0), **_own("erfc")),
    "factorial": Function(lambda n: (n + 1).gamma(), domain=_counts, smooth=_jumps, continuous=False,
                          mpmath="factorial", sympy="factorial"),
    "binomial": Function(_binomial_ball, arity=2, domain=lambda n, k: all_of([is_whole(n), is_whole(k)]),
                         smooth=_jumps, continuous=False, sympy="binomial"),
    "loggamma": Function(arb.lgamma, domain=_positive, derivative=lambda x: make("polygamma", _0, x),
                         laws=_stirling_laws, **_own("loggamma")),
    "polygamma": Function(_polygamma_ball, arity=2, domain=lambda n, x: all_of([_counts(n), _positive(x)]),
                          smooth=lambda n, x: FALSE if n.free else TRUE,
                          derivative=lambda n, x: make("polygamma", n + 1, x),
                          laws=_polygamma_laws, **_own("polygamma", mpmath="psi")),
    "zeta": Function(arb.zeta, domain=lambda s: rel(s, "!=", 1), smooth=_jumps,
                     laws=lambda y, s: [rel(y, ">", 1 / (s - 1) + HALF), rel(y, "<", s / (s - 1))],
                     lawful=lambda s: rel(s, ">", 1), **_names("zeta", numpy="")),
    "W": Function(arb.lambertw, domain=lambda x: rel(x, ">=", _BRANCH), smooth=lambda x: rel(x, ">", _BRANCH),
                  derivative=lambda x: exp(-make("W", x)) / (1 + make("W", x)),
                  trend=1, span=(_BRANCH, None), ends=(num(-1), None), laws=_lambert_laws(">="),
                  mpmath="lambertw", sympy="LambertW", latex="W"),
    "Wm1": Function(lambda x: x.lambertw(-1),
                    domain=lambda x: all_of([rel(x, ">=", _BRANCH), rel(x, "<", 0)]),
                    smooth=lambda x: rel(x, ">", _BRANCH),
                    derivative=lambda x: exp(-make("Wm1", x)) / (1 + make("Wm1", x)),
                    trend=-1, span=(_BRANCH, _0), ends=(num(-1), None), laws=_lambert_laws("<="),
                    latex="W_{-1}"),
    "kl": Function(_kl_ball, arity=2, domain=_kl_domain, smooth=_jumps, continuous=False,
                   latex=r"\operatorname{kl}"),
}
# fmt: on
PARTIAL = frozenset({*FUNCTIONS, "div", "pow", "sum"})  # the scalar operations that can lack a value
SCALAR = frozenset({*FUNCTIONS, *(name for name, row in OPERATORS.items() if row.theory == "scalar")})
TOTAL = SCALAR - PARTIAL  # those that never lack one


def domain(node: Term) -> Term:
    """Exactly where this node has a value, given that its arguments have one."""
    if node.op in FUNCTIONS:
        return FUNCTIONS[node.op].domain(*node.args)
    if node.op == "div":
        return rel(node.args[1], "!=", 0)
    if node.op == "pow":
        return _power_domain(*node.args)
    if node.op == "sum" and node.args[2].op in SCALAR:
        return all_of(is_whole(limit) for limit in node.args[2:] if limit.op != "inf")
    if node.op not in TOTAL:
        raise Unsupported(node.args[2].op if node.op == "sum" else node.op)
    return TRUE


def _power_domain(base: Term, power: Term) -> Term:
    if power.op != "num":
        no_pole = any_of([rel(base, "!=", 0), rel(power, ">=", 0)])
        return all_of([any_of([rel(base, ">=", 0), is_whole(power)]), no_pole])
    if power.value.q == 1:
        return TRUE if power.value >= 0 else rel(base, "!=", 0)
    return rel(base, ">=" if power.value > 0 else ">", 0)
