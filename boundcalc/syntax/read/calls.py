"""What a call such as `np.log1p(x)` means in the kernel's functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import partial

from ...kernel.errors import InputError
from ...kernel.functions import FUNCTIONS, exp, log
from ...kernel.terms import ZERO, E, Term, make, num
from .spelling import GREEK_NAMES

MODULES = (
    "np",
    "numpy",
    "math",
    "sp",
    "sympy",
    "mp",
    "mpmath",
    "scipy",
    "special",
    "stats",
    "torch",
    "jnp",
    "Real",
)

# Names that are as often a variable as a function.
LETTERS = frozenset({"W", "W_0", "zeta", "Gamma", "Phi"})

ASYMPTOTIC = frozenset(f"{o}{mark}" for o in ("O", "O_cal", "Omega", "Theta") for mark in ("", "_tilde"))

_SYNONYMS = {
    "log": "ln Log", "exp": "Exp", "sqrt": "Sqrt", "abs": "Abs fabs absolute", "min": "Min minimum",
    "max": "Max maximum", "floor": "Floor", "ceil": "ceiling Ceil", "atan": "arctan", "asin": "arcsin",
    "acos": "arccos", "binomial": "binom comb choose", "loggamma": "lgamma gammaln",
    "kl": "KL D_KL d_KL D_kl",
    "W": "W_0 lambertw LambertW", "Wm1": "W_(-1)", "pow": "power", "atanh": "arctanh artanh",
    "asinh": "arcsinh arsinh", "acosh": "arccosh arcosh", "sigmoid": "expit", "Phi": "ndtr norm.cdf",
    "sum": "Sum", "Rational": "Fraction",
}  # fmt: skip
_USUAL = {synonym: name for name, synonyms in _SYNONYMS.items() for synonym in synonyms.split()}


def logarithm(x: Term, base: Term = E) -> Term:
    if x.op == "exp" and x.args[0].op == "loggamma" and base is E:
        return x.args[0]
    named = {E: "log", num(2): "log2", num(10): "log10"}
    return make(named[base], x) if base in named else log(x) / log(base)


def extremum(op: str, args: Sequence[Term]) -> Term:
    """`min` or `max` of any number of terms, as a balanced tree."""
    half = (len(args) + 1) // 2
    return make(op, extremum(op, args[:half]), extremum(op, args[half:])) if len(args) > 1 else args[0]


def _lambert(x: Term, branch: Term = ZERO) -> Term:
    if branch not in (ZERO, num(-1)):
        raise InputError("unsupported: only the branches 0 and -1 of Lambert's W are real")
    return make("W" if branch is ZERO else "Wm1", x)


def _sqrt(x: Term) -> Term:
    return make("sqrt", x)


def _normal_distribution(x: Term) -> Term:
    root = _sqrt(num(2))
    return make("erfc", x.args[0] / root if x.op == "neg" else -(x / root)) / 2


# Each function's possible numbers of arguments, and the term that it stands for.
_MEANINGS: dict[str, tuple[tuple[int, ...], Callable[..., Term]]] = {
    **{name: ((function.arity,), partial(make, name)) for name, function in FUNCTIONS.items()},
    "log": ((1, 2), logarithm),
    "W": ((1, 2), _lambert),
    "log1p": ((1,), lambda x: log(1 + x)),
    "expm1": ((1,), lambda x: exp(x) - 1),
    "exp2": ((1,), lambda x: num(2) ** x),
    "pow": ((2,), lambda x, y: x**y),
    "square": ((1,), lambda x: x**2),
    "hypot": ((2,), lambda x, y: _sqrt(x**2 + y**2)),
    "clip": ((3,), lambda x, low, high: make("min", make("max", x, low), high)),
    "logaddexp": ((2,), lambda x, y: log(exp(x) + exp(y))),
    "Rational": ((2,), lambda x, y: x / y),
    "cot": ((1,), lambda x: make("cos", x) / make("sin", x)),
    "sec": ((1,), lambda x: 1 / make("cos", x)),
    "csc": ((1,), lambda x: 1 / make("sin", x)),
    "coth": ((1,), lambda x: make("cosh", x) / make("sinh", x)),
    "sech": ((1,), lambda x: 1 / make("cosh", x)),
    "atanh": ((1,), lambda x: log((1 + x) / (1 - x)) / 2),
    "asinh": ((1,), lambda x: log(x + _sqrt(x**2 + 1))),
    "acosh": ((1,), lambda x: log(x + _sqrt(x**2 - 1))),
    "sigmoid": ((1,), lambda x: 1 / (1 + exp(-x))),
    "logit": ((1,), lambda p: log(p / (1 - p))),
    "digamma": ((1,), lambda x: make("polygamma", ZERO, x)),
    "Gamma": ((1,), lambda x: exp(make("loggamma", x))),
    "Phi": ((1,), _normal_distribution),
}


def without_module(name: str) -> str:
    """`np.log` is `log`. A catalogue id keeps its dot."""
    parts = name.split(".")
    while len(parts) > 1 and parts[0] in MODULES:
        del parts[0]
    return "Gamma" if parts == ["gamma"] and "." in name else ".".join(parts)


def function_named(name: str) -> str | None:
    usual = _USUAL.get(name, name)
    return usual if usual in _MEANINGS or usual == "sum" else None


def apply(name: str, args: Sequence[Term]) -> Term:
    if name in ("min", "max"):
        if len(args) < 2:
            raise InputError(f"wrong number of arguments: {name} takes two or more")
        return extremum(name, args)
    counts, meaning = _MEANINGS[name]
    if len(args) not in counts:
        expected = " or ".join(map(str, counts))
        raise InputError(f"wrong number of arguments: {name} takes {expected}, not {len(args)}")
    return meaning(*args)


def unknown_function(name: str) -> str:
    if name in ASYMPTOTIC | {"o"}:
        return f"not an exact relation: {name}(...) hides a constant; write the constant out, as in C*log(T)"
    endings = [known for known in _MEANINGS if len(known) > 2 and name.endswith(known)]
    close = get_close_matches(name[:40], [known for known in _MEANINGS if len(known) > 2], n=1)
    is_greek = name in GREEK_NAMES - {"gamma", "phi"}
    close = [name.title()] if name.title() in LETTERS else close
    if name == "psi":
        hint = "write digamma(...) for the digamma function, psi*(...) for a product, or define it with `let`"
    elif endings and name not in ("gamma", "phi"):
        ending = max(endings, key=len)
        hint = f"did you mean {name.removesuffix(ending)}*{ending}(...)?"
    else:
        hint = f"write {name}*(...) for a product, or define {name}(u) with `let`"
        hint = (
            f"did you mean {close[0]}? Otherwise {hint}" if close and len(name) > 2 and not is_greek else hint
        )
    return f"unknown function: {name}; {hint}"
