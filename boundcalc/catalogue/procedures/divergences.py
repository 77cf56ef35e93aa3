"""The exponential families, and the entries that are a formula once the family is chosen."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ...kernel.errors import InputError
from ...kernel.terms import INF, ONE, ZERO, Term, make, rel, substitute, total, var
from ...syntax import Condition, parse_formula, plain, to_sympy
from .balls import compare, descending, is_true
from .base import Answer, Given, Procedure

SIGMA2 = var("sigma2")


@dataclass(frozen=True)
class Family:
    """`divergence(a, b, call)` serves terms and balls alike: `call(name, *arguments)` applies a function."""

    divergence: Callable[[Any, Any, Callable[..., Any]], Any]  # at variance 1, if it has a variance
    means: str = ""  # the range of a mean mu
    has_variance: bool = False

    def term(self, a: Term, b: Term) -> Term:
        unit: Term = self.divergence(a, b, make)
        return unit / SIGMA2 if self.has_variance else unit


FAMILIES = {
    "bernoulli": Family(lambda a, b, call: call("kl", a, b), "0 <= mu <= 1"),
    "gaussian": Family(lambda a, b, call: (a - b) * (a - b) / 2, has_variance=True),
    "poisson": Family(lambda a, b, call: a * call("log", a / b) - a + b, "mu > 0"),
    "exponential": Family(lambda a, b, call: a / b - 1 - call("log", a / b), "mu > 0"),
}


def mean_conditions(family: str, means: Iterable[Term]) -> list[Condition]:
    """The range of each mean that is a variable. A number outside it is an InputError."""
    if not FAMILIES[family].means:
        return []
    allowed, reason = parse_formula(FAMILIES[family].means), f"the range of a mean in the {family} family"
    ranges = {mean: substitute(allowed, {"mu": mean}) for mean in dict.fromkeys(means)}
    for mean, formula in ranges.items():
        if not mean.free and not is_true(formula):
            raise InputError(
                f"a mean in the {family} family needs {plain(allowed)}, but one is {plain(mean)}"
            )
    return [Condition(formula, "printed", reason) for formula in ranges.values() if formula.free]


class InFamily(Procedure):
    """An entry that takes `family`, and `sigma2` with the Gaussian one."""

    def parameters(self, given: Given) -> list[str]:
        variance = "family" not in given or FAMILIES[given["family"]].has_variance
        return super().parameters(given) + ["sigma2"] * variance

    def defaults(self, given: Given) -> dict[str, Term]:
        return {"sigma2": ONE} if "family" in given and FAMILIES[given["family"]].has_variance else {}

    def requires(self, given: Given) -> list[Condition]:
        if "family" not in given:
            return []
        means = [*given.get("means", ()), *(var(name) for name in "ab" if name in self.scalars)]
        conditions = mean_conditions(given["family"], means)
        if FAMILIES[given["family"]].has_variance:
            conditions.append(Condition(rel(SIGMA2, ">", 0), "printed", "sigma2 is a variance"))
        elif "sigma2" in given:
            raise InputError(f"sigma2 belongs to the gaussian family, not to the {given['family']} one")
        return conditions


def pooled_cost(divergence: Callable[[Any, Any], Any], u: Any, a: Any, v: Any, b: Any) -> Any:
    """The cost of moving the means a and b, with weights u and v, to their weighted mean."""
    middle = (u * a + v * b) / (u + v)
    return u * divergence(a, middle) + v * divergence(b, middle)


def symbolic_divergence(a: Any, b: Any) -> Any:
    from sympy import Eq, Piecewise, Symbol

    first, second = var("a"), var("b")
    means = {to_sympy(first): a, to_sympy(second): b}
    return Piecewise(
        *(
            (to_sympy(family.term(first, second)).xreplace(means), Eq(Symbol("family"), Symbol(name)))
            for name, family in FAMILIES.items()
        )
    )


def symbolic_transport_cost(weights: Any) -> Any:
    from sympy import Function, IndexedBase, Lambda, Ne, Symbol

    means, arm, best = IndexedBase("means"), Symbol("a", integer=True), Symbol("best", integer=True)
    cost = pooled_cost(Function("d"), weights[best], means[best], weights[arm], means[arm])
    return Function("min")(Lambda(arm, cost), Ne(arm, best))


class Divergence(InFamily):
    words = [
        part
        for name, family in FAMILIES.items()
        for part in ("; ", family.term(var("a"), var("b")), f" ({name})")
    ][1:]
    structured = ("family",)
    scalars = frozenset("ab")

    def symbolic(self) -> Any:
        return symbolic_divergence(to_sympy(var("a")), to_sympy(var("b")))

    def expand(self, given: Given) -> Term:
        return FAMILIES[given["family"]].term(var("a"), var("b"))

    def compute(self, given: Given) -> Answer:
        a, b = given["a"], given["b"]
        if given["family"] == "bernoulli" and compare(a, b) and 0 in (compare(b, ZERO), compare(b, ONE)):
            return Answer(INF)
        return super().compute(given)


class LikelihoodRatio(InFamily):
    words = ["Na*d(a, m) + Nb*d(b, m) with m = (Na*a + Nb*b)/(Na + Nb) for a >= b, and minus that for a < b"]
    structured = ("family",)
    scalars = frozenset({"a", "b", "Na", "Nb"})

    def symbolic(self) -> Any:
        from sympy import Function, sign

        count_a, a, count_b, b = (to_sympy(var(name)) for name in ("Na", "a", "Nb", "b"))
        return sign(a - b) * pooled_cost(Function("d"), count_a, a, count_b, b)

    def expand(self, given: Given) -> Term:
        a, b, divergence = var("a"), var("b"), FAMILIES[given["family"]].term
        counts = var("Na"), var("Nb")
        # Each cost is 0 when its two means agree, so the difference has the sign of a - b with no case split.
        ahead: Term = pooled_cost(divergence, counts[0], make("max", a, b), counts[1], b)
        behind: Term = pooled_cost(divergence, counts[0], make("min", a, b), counts[1], b)
        return ahead - behind

    def compute(self, given: Given) -> Answer:
        order = compare(given["a"], given["b"])
        arms = (given[name] for name in ("Na", "a", "Nb", "b"))
        cost = pooled_cost(FAMILIES[given["family"]].term, *arms) if order else ZERO
        return Answer(substitute(order * cost, {"sigma2": given.get("sigma2", ONE)}))


class TransportCost(InFamily):
    words = [
        "min over arms a other than the best arm 1 of w_1*d(mu_1, m) + w_a*d(mu_a, m), "
        "with m = (w_1*mu_1 + w_a*mu_a)/(w_1 + w_a)"
    ]
    structured = ("means", "w", "family")

    def symbolic(self) -> Any:
        from sympy import IndexedBase

        return symbolic_transport_cost(IndexedBase("w"))

    def requires(self, given: Given) -> list[Condition]:
        if "means" in given and "w" in given and len(given["means"]) != len(given["w"]):
            raise InputError(f"there are {len(given['means'])} means but {len(given['w'])} weights in w")
        if "w" in given and not is_true(rel(total(given["w"]), ">", 0)):
            raise InputError("the weights in w are all 0")
        return super().requires(given)

    def expand(self, given: Given) -> Term:
        arms = list(zip(given["w"], given["means"], strict=True))
        best = arms.pop(given["means"].index(descending(given["means"])[0]))
        if any(compare(weight, ZERO) == 0 for weight, _ in [best, *arms]):
            return ZERO
        costs = [pooled_cost(FAMILIES[given["family"]].term, *best, *arm) for arm in dict.fromkeys(arms)]
        while len(costs) > 1:  # pairwise, so that the depth grows only as the logarithm of the count
            pairs = [costs[start : start + 2] for start in range(0, len(costs), 2)]
            costs = [make("min", *pair) if pair[1:] else pair[0] for pair in pairs]
        cheapest: Term = costs[0]
        return cheapest
