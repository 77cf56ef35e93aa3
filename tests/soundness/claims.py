"""Claims whose truth is known from how they are built. Each seed gives one."""

import random
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np

from boundcalc.api.problems import problem
from boundcalc.catalogue.steps import PAPERS
from boundcalc.kernel.claim import Claim
from boundcalc.kernel.terms import all_of, make, negate, rel, substitute, subterms, var
from boundcalc.numerics import batch
from boundcalc.syntax import parse_formula, parse_term

from . import oracle
from .formulas import Domain, any_term, literal

MARGINS = [Fraction(1, 10**k) for k in (1, 2, 3, 3, 6, 12, 30)]
# True for every real u, with equality at u = 0.
TANGENTS = [
    "exp(u) >= 1 + u",
    "u^2 >= 0",
    "cosh(u) >= 1 + u^2/2",
    "exp(u^2/2) >= cosh(u)",
    "u^2 >= log(1 + u^2)",
    "abs(u) >= sin(u)",
    "cos(u) >= 1 - u^2/2",
    "u*atan(u) >= 0",
    "1 + u^2/2 >= sqrt(1 + u^2)",
    "u*exp(u) >= u",
    "u^2 >= u*tanh(u)",
    "max(u, 0) >= u/2",
]
# Zero wherever they are defined, which is not at u = 0.
HOLES = [
    "u/u - 1",
    "0*log(abs(u))",
    "1/u - 1/u",
    "exp(log(u^2)) - u^2",
    "(u^2 + u)/u - u - 1",
    "u*u^(-1) - 1",
    "0/sqrt(abs(u))",
    "min(0, 1/u^2)",
    "sum(0/(u^2 + (j - 2)^2), j, 1, 50)",
]


@dataclass
class Case:
    """`truth` is "true", "false" (it fails or is undefined at some admissible point) or "plausible".

    Every case has an admissible point. A plausible claim holds at those that were tried; `spare` has others.
    """

    family: str
    truth: str
    claim: Claim
    spare: list = field(default_factory=list)


def case(seed):
    rng = random.Random(seed)
    family = rng.choices([shifted, tangent, holed, pushed], [13, 3, 2, 2])[0]
    while True:
        with suppress(oracle.Unsure, oracle.NoValue):
            if found := family(rng):
                return found


def _sampled(rng, largest):
    """A domain, a term, and its values at admissible points, least first. It has one at each point tried."""
    domain = Domain(rng)
    term = any_term(rng, domain.names, largest)
    values = []
    for point in domain.points(rng, 12) if term.free and term.size < 60 else ():
        with suppress(oracle.Unsure):
            if 1e-60 < abs(y := oracle.value(term, point)) < 1e60 or not y:
                values.append((oracle.exact(y), point))
    if not values:
        raise oracle.Unsure
    return domain, term, sorted(values, key=lambda pair: pair[0])


def _at(term, point):
    return substitute(term, {name: literal(x) for name, x in point.items()})


def shifted(rng):
    """A term against a level just inside or just outside the most extreme value seen, or exactly at it."""
    domain, term, values = _sampled(rng, 6)
    side = rng.choice([1, -1])
    extreme, point = values[0 if side == 1 else -1]
    weak, strict = (">=", ">") if side == 1 else ("<=", "<")
    shift = rng.choice([1, 1, 1, -1, -1, 0])
    if not shift:
        level, op = _at(term, point), rng.choice([strict, strict, "!="])
    else:
        step = rng.choice(MARGINS) * Fraction(10) ** (len(str(int(abs(extreme)))) - 1)
        level, op = literal((round(extreme / step) + shift * side) * step), rng.choice([weak, strict])
    if term.op == "add" and rng.random() < 0.5:
        term, level = term.args[0], level - term.args[1]
    claim = domain.claim(rel(term, op, level))
    if shift >= 0:
        return Case("shifted", "false", claim)
    return Case("shifted", "plausible", claim, domain.points(rng, 40))


def _vanishing(rng):
    """A domain, and a term that is zero at one of its points."""
    domain, term, values = _sampled(rng, 2)
    return domain, term - _at(term, rng.choice(values)[1])


def tangent(rng):
    """A classical inequality, moved so that it is tight at an admissible point: true, but not strictly."""
    domain = Domain(rng)
    if not (point := next(domain.points(rng, 6), None)):
        return None
    x, y = (var(rng.choice(domain.names)) for _ in range(2))
    inner = rng.choice([x, x, x + y, x * y, x - 2 * y, make("exp", -(x**2)), make("atan", x)])
    inner -= _at(inner, point)
    large, small = substitute(_parsed(rng.choice(TANGENTS)), {"u": inner}).args
    truth, statement = rng.choice(
        [
            ("true", rel(large, ">=", small)),
            ("false", rel(large, ">", small)),
            ("false", rel(large, ">=", small + literal(rng.choice(MARGINS)))),
        ]
    )
    return Case("tangent", truth, domain.claim(statement))


def holed(rng):
    """A claim that is true wherever it is defined, with an admissible point where it is not."""
    domain, inner = _vanishing(rng)
    hole = substitute(_parsed(rng.choice(HOLES)), {"u": inner})
    return Case("holed", "false", domain.claim(rel(hole + var("x") ** 2, rng.choice([">", ">="]), -1)))


@cache
def _parsed(text):
    return parse_formula(text) if ">" in text else parse_term(text)


@cache
def _corpus():
    files = PAPERS, Path(__file__).parents[1] / "corpus/literature.toml"
    entries = [e for path in files for e in tomllib.loads(path.read_text("utf-8"), parse_float=str)["claim"]]
    return [entry for entry in entries if entry["expect"] == "proved"]


@cache
def _corpus_claim(place):
    """A true claim, and a pool of points in and around its domain."""
    entry = _corpus()[place]
    claim = problem(*(entry.get(key) for key in ("statement", "where", "integers", "let", "given"))).claim
    whole = all_of([claim.statement, *claim.hypotheses])
    marks = [0.0, 1.0, *(float(batch.as_float(t.value)) for t in subterms(whole) if t.op == "num")]
    summed = any(t.op == "sum" for t in subterms(whole))
    rng, pool, size = np.random.default_rng(place), {}, 200 if summed else 1500
    for name in claim.variables:
        scale = 10.0 ** rng.uniform(-4, 1.5 if summed else 4, size)
        xs = rng.choice(marks, size) + scale * rng.choice([0, 1, 1, -1], size)
        xs = np.choose(rng.integers(3, size=size), [xs, scale, rng.random(size)])
        xs = xs.clip(-60, 60) if summed else xs
        pool[name] = xs.round() if name in claim.integers else xs
    return claim, pool


def _places(term, path=()):
    """Where each numeral stands, but for exponents and the limits of sums."""
    if term.op == "num":
        yield path
    for i, arg in enumerate(term.args[:1] if term.op in ("pow", "sum") else term.args):
        yield from _places(arg, (*path, i))


def _nudged(term, path, amount):
    if not path:
        x = oracle.value(term)
        return literal(x + amount * (abs(x) or 1))
    args = list(term.args)
    args[path[0]] = _nudged(args[path[0]], path[1:], amount)
    return make(term.op, *args)


def pushed(rng):
    """A true claim of the corpus, with one numeral moved by the least of some steps that breaks it."""
    claim, pool = _corpus_claim(rng.randrange(len(_corpus())))
    whole = make("and", claim.statement, *claim.hypotheses)
    if not pool or not (places := list(_places(whole))):
        return None
    path, side = rng.choice(places), rng.choice([1, -1])

    def broken(amount):
        statement, *hypotheses = _nudged(whole, path, side * amount).args
        with np.errstate(all="ignore"):
            failing = batch.satisfied(make("and", negate(statement), *hypotheses), pool)
        mutant = Claim(statement, tuple(hypotheses), claim.integers)
        for i in np.flatnonzero(failing)[:2]:  # floats only suggest
            point = {name: Fraction(repr(float(xs[i]))) for name, xs in pool.items()}
            if oracle.admissible(mutant, point) and oracle.standing(statement, point) == "false":
                return mutant
        return None

    least = None
    for amount in map(Fraction, ("1/2", "1/10", "1/100", "1e-4", "1e-8")):
        if not (mutant := broken(amount)):
            break
        least = mutant
    return least and Case("pushed", "false", least)
