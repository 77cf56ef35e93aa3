"""Writing a formula out for given lengths, outcomes and dimension, until only scalar operators are left.

The checker and the search share this walk. They differ in what stands for a_1: a number, or an unknown.
A vector is a `tuple` of coordinates, and a single term in its place counts for each coordinate.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..ball import pulse
from ..errors import TooLarge, Undecided, Unsupported
from ..functions import FUNCTIONS
from ..meaning.kinds import EVENTS, MEASURES, Kinds, label_of, may_be_undefined
from ..sorts import scalar_sort
from ..terms import BINDERS, INF, ONE, RELATIONS, ZERO, Term, all_of, make, num, rel, var
from .folding import UNDEFINED, extreme, folded
from .instance import parameter

MAX_NODES = 2_000_000  # visited in all, so that a certificate cannot keep the checker busy
LONG_RANGE = 400  # a longer one is written out only as far as the horizon
LOOK_BACK = 3  # and this much further, so that a[t - 3] lies beyond the horizon in the rest

_SCALAR = frozenset({"add", "mul", "neg", "div", "pow", *FUNCTIONS})
_OVER_RANGE = {"sum": "add", "prod": "mul", "maximum": "max", "minimum": "min", "forall": "and"}


class Place(NamedTuple):
    """Where a term is read: the values of the bound indices, and an outcome."""

    indices: Mapping[str, Term]
    outcome: int
    memo: dict[Term, Term]

    def with_index(self, index: Term, value: Term) -> Place:
        return Place({**self.indices, index.value: value}, self.outcome, {})


class Unrolling(ABC):
    def __init__(self, kinds: Kinds, outcomes: int, dimension: int, horizon: int) -> None:
        self.kinds, self.outcomes, self.dimension, self.horizon = kinds, outcomes, dimension, horizon
        self.tops = [Place({}, outcome, {}) for outcome in range(outcomes)]
        self.running: dict[str, Any] = {}  # indices that stay symbolic, each with its least value or None
        self.totals: dict[tuple[Any, ...], Term] = {}
        self.nodes_left = MAX_NODES

    @abstractmethod
    def unknown(self, node: Term, args: list[Term], outcome: int) -> Term:
        """The value of a free variable, or of an application at these arguments."""

    @abstractmethod
    def weights(self, label: Term | None, args: list[Term]) -> Sequence[Term]:
        """The probability of each outcome, under the plain expectation or a labelled one."""

    @abstractmethod
    def scale(self, label: Term, args: list[Term]) -> Term:
        """A labelled norm is this positive multiple of the Euclidean one."""

    @abstractmethod
    def elements(self, named_set: Term, args: list[Term]) -> Sequence[Term] | None:
        """Distinct values, or None if an argument is undefined."""

    @abstractmethod
    def choice(self, test: Term, first: Term, second: Term) -> Term:
        """`piecewise` of scalars."""

    def surely(self, formula: Term) -> Term:
        """The formula at every outcome."""
        self.kinds.check(formula)
        places = self.tops if self.kinds.is_random(formula) else self.tops[:1]
        return all_of(self.at(formula, place) for place in places)

    def at(self, node: Term, place: Place) -> Term:
        if node.op == "num":
            return node
        if node not in place.memo:
            self.nodes_left -= 1
            if self.nodes_left < 0:
                raise TooLarge("the instance is too large to write out")
            place.memo[node] = self._unrolled(node, place)
        return place.memo[node]

    def coordinates(self, vector: Term) -> Sequence[Term]:
        return vector.args if vector.op == "tuple" else (vector,) * self.dimension

    def arguments(self, node: Term, place: Place) -> list[Term]:
        return [self.at(arg, place) for arg in node.args[1:]]

    def parameters(self, args: Sequence[Term]) -> dict[Term, Term]:
        """What a rule sees of its arguments: the numbers, and on a line the vectors too."""
        numbers = (arg.args[0] if arg.op == "tuple" and self.dimension == 1 else arg for arg in args)
        return {parameter(place): arg for place, arg in enumerate(numbers) if arg.op != "tuple"}

    def combined(self, op: str, args: Sequence[Term]) -> Term:
        if all(arg.op != "tuple" for arg in args):
            return folded(op, args)
        return make("tuple", *(folded(op, row) for row in zip(*map(self.coordinates, args), strict=True)))

    def equal(self, left: Term, right: Term, op: str = "==") -> Term:
        """With "!=" it is the opposite. Either way, it is undefined if any coordinate is."""
        if "tuple" not in (left.op, right.op):
            return rel(left, op, right)
        if op == "!=":
            gap = self.combined("add", [left, self.combined("neg", [right])])
            return rel(self._dot(gap, gap), "!=", 0)
        pairs = zip(self.coordinates(left), self.coordinates(right), strict=True)
        return all_of(rel(a, "==", b) for a, b in pairs)

    def membership(self, element: Term, named_set: Term, place: Place) -> Term:
        elements = self.elements(named_set, self.arguments(named_set, place))
        if elements is None:
            return rel(UNDEFINED, "==", 0)
        found = make("or", *(self.equal(element, other) for other in elements))
        return make("and", self.equal(element, element), found)

    def least(self, term: Term) -> Any:
        """A lower bound on a term such as 2*t + 1 in the running indices, or None."""
        if term.op in ("num", "var"):
            return term.value if term.op == "num" else self.running.get(term.value)
        bounds = [self.least(arg) for arg in term.args] if term.op in ("add", "mul") else [None]
        if any(bound is None or (term.op == "mul" and bound < 0) for bound in bounds):
            return None
        return folded(term.op, [num(bound) for bound in bounds]).value

    def _unrolled(self, node: Term, place: Place) -> Term:
        op = node.op
        if op in _SCALAR:
            if op == "pow" and node.args[0].op == "norm" and node.args[1] is num(2):
                return self._square(node.args[0], place)
            return self.combined(op, [self.at(arg, place) for arg in node.args])
        if op == "var" and node.value in place.indices:
            return place.indices[node.value]
        if op in ("var", "apply"):
            return self.unknown(node, self.arguments(node, place), place.outcome)
        if op in ("e", "pi"):
            return node
        if op in BINDERS or op in MEASURES:
            indices = [place.indices.get(name) for name in sorted(node.free)]
            key = node, place.outcome if self.kinds.is_random(node) else 0, *indices
            if key not in self.totals:
                self.totals[key] = self._binder(node, place) if op in BINDERS else self._measure(node, place)
            return self.totals[key]
        return self._other(node, place)

    def _other(self, node: Term, place: Place) -> Term:
        op = node.op
        if op == "norm":
            return folded("sqrt", [self._square(node, place)])
        if op == "inner":
            return self._scaled(node, self._dot(*(self.at(arg, place) for arg in node.args[:2])), place)
        if op == "size":
            elements = self.elements(node.args[0], self.arguments(node.args[0], place))
            return UNDEFINED if elements is None else num(len(elements))
        if op == "member":
            return self.membership(self.at(node.args[0], place), node.args[1], place)
        if op not in (*RELATIONS, *EVENTS, "and", "or", "indicator", "piecewise"):
            raise Unsupported(f"an instance gives no value to {op}")
        args = [self.at(arg, place) for arg in node.args]
        if op in ("==", "!="):
            return self.equal(args[0], args[1], op)
        if op in EVENTS:
            return rel(args[0], ">" if op == "occurs" else "<=", 0)
        if op == "indicator":
            return self.choice(args[0], ONE, ZERO)
        return self._piecewise(*args) if op == "piecewise" else make(op, *args)

    def _piecewise(self, test: Term, first: Term, second: Term) -> Term:
        if "tuple" not in (first.op, second.op):
            return self.choice(test, first, second)
        pairs = zip(self.coordinates(first), self.coordinates(second), strict=True)
        return make("tuple", *(self.choice(test, a, b) for a, b in pairs))

    def _dot(self, left: Term, right: Term) -> Term:
        if left is right:
            return folded("add", [folded("pow", [x, num(2)]) for x in self.coordinates(left)])
        pairs = zip(self.coordinates(left), self.coordinates(right), strict=True)
        return folded("add", [folded("mul", pair) for pair in pairs])

    def _square(self, norm: Term, place: Place) -> Term:
        vector = self.at(norm.args[0], place)
        return self._scaled(norm, self._dot(vector, vector), place)

    def _scaled(self, node: Term, euclidean: Term, place: Place) -> Term:
        if (label := label_of(node)) is None:
            return euclidean
        return folded(
            "mul", [folded("pow", [self.scale(label, self.arguments(label, place)), num(2)]), euclidean]
        )

    def _measure(self, node: Term, place: Place) -> Term:
        label = label_of(node)
        weights = self.weights(label, self.arguments(label, place) if label else [])
        body = make("indicator", node.args[0]) if node.op == "prob" else node.args[0]
        places = [Place(place.indices, k, {}) for k in range(self.outcomes)] if place.indices else self.tops
        values = [self.at(body, other) for other in places]

        def mean(terms: list[Term]) -> Term:
            return self.combined("add", [self.combined("mul", p) for p in zip(weights, terms, strict=True)])

        if node.op != "variance":
            return mean(values)
        shift = folded("neg", [mean(values)])
        return mean([folded("pow", [folded("add", [x, shift]), num(2)]) for x in values])

    def _binder(self, node: Term, place: Place) -> Term:
        pulse()
        if node.op not in _OVER_RANGE:
            raise Unsupported(f"an instance gives no value to {node.op}")
        low, high = node.args[2:]
        if low.op == "set":
            elements = self.elements(low, self.arguments(low, place))
            if any(element.op == "tuple" for element in elements or ()):
                raise Undecided("an index runs over a set of vectors")
            return self._failure(node) if elements is None else self.over(node, place, elements)
        if low.op in ("open", "closed"):
            ends = [make(end.op, self._limit(end.args[0], place)) for end in (low, high)]
            return self.rest(node, place, ends[0], ends[1])
        return self.between(node, place, self._limit(low, place), self._limit(high, place))

    def _limit(self, limit: Term, place: Place) -> Term:
        return limit if limit is INF or limit is -INF else self.at(limit, place)

    def between(self, node: Term, place: Place, low: Term, high: Term) -> Term:
        """A binder over the integers. A sum needs whole limits, but `forall` takes any."""
        if low.free or high.free or low is -INF:
            return self.rest(node, place, low, high)
        first, last = folded("ceil", [low]), high if high is INF else folded("floor", [high])
        if first.op != "num" or last.op not in ("num", "inf"):
            raise Undecided("the limits of a range are not known exactly")
        if node.op != "forall" and (first is not low or last is not high):
            if low.op != "num" or high.op not in ("num", "inf"):
                raise Undecided("the limits of a range are not known exactly")
            return UNDEFINED
        start = int(first.value)
        if last is not INF and last.value - start < max(LONG_RANGE, self.horizon + LOOK_BACK + 1 - start):
            return self.over(node, place, [num(k) for k in range(start, int(last.value) + 1)])
        stop = max(start, self.horizon + LOOK_BACK + 1)
        if stop - start > 10 * LONG_RANGE:
            raise TooLarge("the instance is too large to write out")
        head = self.over(node, place, [num(k) for k in range(start, stop)])
        return self.joined(node, [head, self.rest(node, place, num(stop), last)])

    def over(self, node: Term, place: Place, values: Sequence[Term]) -> Term:
        body, index = node.args[:2]
        return self.joined(node, [self.at(body, place.with_index(index, value)) for value in values])

    def joined(self, node: Term, parts: list[Term]) -> Term:
        op = _OVER_RANGE[node.op]
        if op == "and":
            return all_of(parts)
        return extreme(op, parts) if op in ("max", "min") else self.combined(op, parts)

    def rest(self, node: Term, place: Place, low: Term, high: Term) -> Term:
        """A range that is too long to write out keeps its binder, over a body in scalars."""
        body, index = node.args[:2]
        is_vector = index.value in self.kinds.vectors
        count = self.dimension if is_vector else 1
        own = [var(f"_t{len(self.running) + k}") for k in range(count)]
        self.running |= {name.value: low.value if low.op == "num" else None for name in own}
        inner = self.at(body, place.with_index(index, make("tuple", *own) if is_vector else own[0]))
        if node.op == "forall":
            for name in own:
                inner = make("forall", inner, name, low, high)
            return inner
        if node.op != "sum" or not scalar_sort(total := make("sum", inner, own[0], low, high)):
            raise Undecided("this range is too long to write out")
        return ZERO if self._vanishes(inner) and low.op == "num" and not high.free else total

    def _vanishes(self, term: Term) -> bool:
        """Whether it is plainly defined and 0, as gamma^t*a[t] is where the rule for a[t] is 0."""
        if term.op == "mul":
            return any(map(self._vanishes, term.args)) and all(map(self.is_total, term.args))
        return term is ZERO or (term.op in ("add", "neg") and all(map(self._vanishes, term.args)))

    def is_total(self, term: Term) -> bool:
        if term.op == "pow" and term.args[0].op == "num" and term.args[0].value > 0:
            return self.is_total(term.args[1])
        return (
            all(map(self.is_total, term.args))
            if term.op in ("add", "mul", "neg")
            else not may_be_undefined(term)
        )

    def _failure(self, node: Term) -> Term:
        return rel(UNDEFINED, "==", 0) if node.op == "forall" else UNDEFINED
