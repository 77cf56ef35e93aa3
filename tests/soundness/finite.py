"""The meaning of sequences, expectations, vectors and sets in a small instance.

It shares no code with the kernel. Numbers are fractions until a root or an exponential makes them
floats, and a near tie of floats is `Unsure`.
"""

import math
import operator
from fractions import Fraction

import numpy as np

from .oracle import Unsure

COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
POOL = [
    Fraction(n, d)
    for n, d in [(0, 1), (0, 1), (1, 1), (1, 1), (2, 1), (1, 2), (1, 3), (3, 1), (-1, 1), (-1, 2)]
]


class NoValue(Exception):
    pass


def name_of(node):
    if node.op == "var":
        return node.value
    template = node.args[0].value
    return template if template[0] == "`" else template.replace("(", "[").split("[")[0]


def every(truths):
    """Unlike `all` it looks at each, since a later one may have no value."""
    return False not in list(truths)


def hashable(value):
    return tuple(value) if isinstance(value, np.ndarray) else value


def is_inexact(value):
    return any(map(is_inexact, value)) if isinstance(value, tuple) else isinstance(value, float)


def vector(coordinates):
    return np.array(list(coordinates), dtype=object)


class World:
    """Subclasses say what the unknowns are: `number`, `weights`, `length` and `elements`."""

    def __init__(self, claim, outcomes, dimension):
        self.claim, self.outcomes, self.dimension = claim, outcomes, dimension

    def standing(self, formula):
        """It is true if it holds at every outcome."""
        try:
            return "true" if every(self.truth(formula, {}, k) for k in range(self.outcomes)) else "false"
        except NoValue:
            return "undefined"

    def is_admissible(self):
        return all(self.standing(hypothesis) == "true" for hypothesis in self.claim.hypotheses)

    def truth(self, node, bound, k):
        op, args = node.op, node.args
        if op == "and":
            return every(self.truth(part, bound, k) for part in args)
        if op == "or":
            answers = []
            for part in args:
                try:
                    answers.append(self.truth(part, bound, k))
                except NoValue:
                    answers.append(None)
            if None in answers and True not in answers:
                raise NoValue
            return True in answers
        if op == "forall":
            return every(self.truth(args[0], inner, k) for inner in self.cases(node, bound, k))
        if op in ("occurs", "fails"):
            return (self.value(args[0], bound, k) > 0) == (op == "occurs")
        if op == "member":
            return self.value(args[0], bound, k) in self.elements(args[1])
        gap = self.value(args[0], bound, k) - self.value(args[1], bound, k)
        gap = sum(abs(gap)) if isinstance(gap, np.ndarray) else gap
        if isinstance(gap, float) and not 1e-9 < abs(gap) < 1e9:
            raise Unsure
        return COMPARE[op](gap, 0) if op in COMPARE else (gap == 0) == (op == "==")

    def cases(self, node, bound, k):
        _, index, low, high = node.args
        if low.op == "set":
            return [{**bound, index.value: element} for element in self.elements(low)]
        first, last = self.value(low, bound, k), self.value(high, bound, k)
        if node.op != "forall" and (first % 1 or last % 1):
            raise NoValue
        return [{**bound, index.value: Fraction(i)} for i in range(math.ceil(first), math.floor(last) + 1)]

    def value(self, node, bound, k):
        op, args = node.op, node.args
        if op == "num":
            return Fraction(int(node.value.p), int(node.value.q))
        if op == "var" and node.value in bound:
            return bound[node.value]
        if op in ("var", "apply"):
            return self.number(node, self.arguments(node, bound, k), k)
        if op in ("sum", "prod", "maximum", "minimum"):
            terms = [self.value(args[0], inner, k) for inner in self.cases(node, bound, k)]
            if op in ("sum", "prod"):
                return sum(terms, Fraction(0)) if op == "sum" else math.prod(terms, start=Fraction(1))
            if not terms:
                raise NoValue
            return max(terms) if op == "maximum" else min(terms)
        if op in ("expect", "variance", "prob"):
            return self.moment(node, bound, k)
        if op in ("indicator", "piecewise"):
            test = self.truth(args[0], bound, k)
            return Fraction(test) if op == "indicator" else self.value(args[1 if test else 2], bound, k)
        if op == "size":
            return Fraction(len(self.elements(args[0])))
        if op == "pow" and args[0].op == "norm" and len(args[0].args) == 1 and args[1].value == 2:
            return sum(self.coordinates(args[0].args[0], bound, k) ** 2)
        if op == "norm":
            inside = self.coordinates(args[0], bound, k)
            return self.length(args[1], inside) if args[1:] else root(sum(inside**2))
        if op == "inner":
            return sum(self.coordinates(args[0], bound, k) * self.coordinates(args[1], bound, k))
        return arithmetic(op, [self.value(arg, bound, k) for arg in args])

    def arguments(self, node, bound, k):
        return tuple(hashable(self.value(arg, bound, k)) for arg in node.args[1:])

    def coordinates(self, node, bound, k):
        return self.value(node, bound, k) + vector([Fraction(0)] * self.dimension)

    def moment(self, node, bound, k):
        body, *label = node.args
        weights = self.weights(label[0], self.arguments(label[0], bound, k), k) if label else self.plain
        read = self.truth if node.op == "prob" else self.value
        values = [read(body, bound, other) for other in range(self.outcomes)]
        mean = sum(x * w for w, x in zip(weights, values, strict=True))
        return (
            sum(w * (x - mean) ** 2 for w, x in zip(weights, values, strict=True))
            if node.op == "variance"
            else mean
        )


def root(x):
    if x < 0:
        raise Unsure if isinstance(x, float) and x > -1e-9 else NoValue
    if (
        isinstance(x, Fraction)
        and (exact := Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))) ** 2 == x
    ):
        return exact
    return math.sqrt(x)


def arithmetic(op, args):
    if op in ("div", "log", "pow") and isinstance(edge := args[op == "div"], float) and abs(edge) < 1e-9:
        raise Unsure
    if (op == "div" and args[1] == 0) or (op == "log" and args[0] <= 0):
        raise NoValue
    if op == "pow":
        base, power = args
        if (base == 0 and power < 0) or (base < 0 and power % 1):
            raise NoValue
        return root(base) if power == Fraction(1, 2) else base**power
    if op in ("exp", "log"):
        if abs(args[0]) > 500 and op == "exp":
            raise Unsure
        return Fraction(op == "exp") if args[0] == (op == "log") else getattr(math, op)(args[0])
    plain = {"add": sum, "mul": math.prod, "min": min, "max": max}
    if op in plain:
        return plain[op](args)
    others = {"neg": operator.neg, "div": operator.truediv, "abs": abs, "sqrt": root, "e": lambda: math.e}
    return (others | {"floor": lambda x: Fraction(math.floor(x))})[op](*args)


class RandomWorld(World):
    """Values are drawn when first asked for. A labelled measure is random, and may ignore an outcome."""

    def __init__(self, claim, random):
        super().__init__(claim, random.choice([1, 2, 2, 3]), random.choice([1, 2, 2]))
        self.random, self.drawn = random, {}
        self.pool = random.choice([POOL, POOL[:8], POOL[:4], POOL[2:7]])
        self.plain = self.distribution([1, 1, 2, 5])

    def distribution(self, counts):
        drawn = [self.random.choice(counts) for _ in range(self.outcomes)]
        return [Fraction(n, sum(drawn)) for n in drawn] if any(drawn) else self.distribution(counts)

    def once(self, key, draw):
        if key not in self.drawn:
            self.drawn[key] = draw()
        return self.drawn[key]

    def number(self, node, args, k):
        name, claim = name_of(node), self.claim
        if is_inexact(args):
            raise Unsure
        pool = list(map(Fraction, [0, 1, 1, 2, 2, 3])) if name in claim.integers else self.pool

        def draw():
            coordinates = [self.random.choice(pool) for _ in range(self.dimension)]
            return vector(coordinates) if name in claim.vectors else coordinates[0]

        return self.once((name, args, k if name in claim.random else None), draw)

    def weights(self, label, args, k):
        return self.once((label.args[0], args, k), lambda: self.distribution([0, 1, 3]))

    def length(self, label, inside):
        return self.once(label, lambda: self.random.choice([sum, max]))(abs(inside))

    def elements(self, named_set):
        return self.once(
            named_set, lambda: list(map(Fraction, self.random.sample(range(4), self.random.randrange(3))))
        )


class WitnessWorld(World):
    """The instance in a judgement, read from its evidence."""

    def __init__(self, judgement):
        weights, dimension, _, rows, _ = judgement.evidence
        super().__init__(judgement.claim, len(weights.args), int(dimension.value))
        self.point, self.plain = judgement.point, self.read(weights)
        self.rows = {
            (role.value, head, self.read(args)): value
            for role, head, args, value in (r.args for r in rows.args)
        }
        assert all(weight > 0 for weight in self.plain) and abs(sum(self.plain) - 1) < 1e-12

    def read(self, term):
        return tuple(map(self.read, term.args)) if term.op == "tuple" else self.value(term, {}, 0)

    def row(self, role, head, args):
        if (role, head, args) not in self.rows and is_inexact(args):
            raise Unsure
        return self.rows.get((role, head, args))

    def number(self, node, args, k):
        name = name_of(node)
        is_plain = node.op == "var" and name in self.point
        found = (
            self.point[name] if is_plain else self.row("values", node.args[0] if node.args else node, args)
        )
        value = Fraction(0) if found is None else self.read(found)
        value = value[k] if name in self.claim.random and found is not None else value
        assert name not in self.claim.integers or value % 1 == 0
        return vector(value) if isinstance(value, tuple) else value

    def weights(self, label, args, k):
        found = self.row("weights", label.args[0], args)
        return self.plain if found is None else self.read(found)

    def length(self, label, inside):
        found = self.row("scale", label.args[0], ())
        return (1 if found is None else self.read(found)) * root(sum(inside**2))

    def elements(self, named_set):
        found = self.row("elements", named_set.args[0], ())
        return () if found is None else self.read(found)
