"""A claim written out for one shape, with an unknown number in each place that an instance must fill."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from ....kernel.claim import is_whole
from ....kernel.errors import Undecided
from ....kernel.instances.folding import folded, put
from ....kernel.instances.instance import ELEMENTS, SCALE, VALUES, WEIGHTS, Subject, parameter
from ....kernel.instances.unrolling import LONG_RANGE, Place, Unrolling
from ....kernel.lazy import lazy
from ....kernel.meaning.kinds import EVENTS, Kinds, may_be_undefined, name_of
from ....kernel.terms import ONE, TRUE, ZERO, Term, all_of, make, num, rel, subterms, total, var
from .endless import Endless
from .shapes import DIMENSION, OUTCOMES, Shape, set_axis

MOST_NODES = 60_000  # a larger instance takes seconds to search, and nobody could read it


class Unknown(NamedTuple):
    """What the sampler knows of one number."""

    family: Hashable  # the members of a sequence are drawn together
    position: float = 1.0
    is_whole: bool = False
    is_weight: bool = False
    is_dependent: bool = False  # it is a function's value at other unknowns


class Template(Unrolling):
    """In variant 0 a label changes nothing, so that a counterexample holds whatever the label means."""

    def __init__(self, kinds: Kinds, endless: Endless, shape: Shape, variant: int) -> None:
        self.sizes, self.endless, self.variant = dict(shape.sizes), endless, variant
        lengths = [int(value.value.ceil()) for _, value in shape.values]
        horizon = max([1, endless.last_index, *(n for n in lengths if n < LONG_RANGE)]) + 1
        super().__init__(kinds, self.sizes.get(OUTCOMES, 1), self.sizes.get(DIMENSION, 1), horizon)
        self.is_long = any(n >= LONG_RANGE for n in lengths)
        self.nodes_left = MOST_NODES
        self.events = {name_of(node.args[0]) for node in kinds.nodes if node.op in EVENTS}
        self.unknowns: dict[str, Unknown] = {}
        self.needs: list[Term] = []  # what the unknowns must meet, apart from the hypotheses
        self.point: dict[str, Term] = dict(shape.values)
        self.tables: dict[Subject, dict[tuple[Term, ...], Term]] = {}
        self.rules: dict[Term, Term] = {}
        self.plain_weights = self._distribution(None)

    def _new(self, unknown: Unknown) -> Term:
        name = f"_u{len(self.unknowns):05}"
        self.unknowns[name] = unknown
        return var(name)

    def _distribution(self, family: Hashable) -> Term:
        if self.outcomes == 1:
            return make("tuple", ONE)
        weights = [self._new(Unknown((WEIGHTS, family), is_weight=True)) for _ in range(self.outcomes)]
        self.needs += [rel(weights[-1], "==", 1 - total(weights[:-1])), *(rel(w, ">", 0) for w in weights)]
        return make("tuple", *weights)

    def _fresh_value(self, node: Term, args: Sequence[Term]) -> Term:
        """Unknowns for each outcome and coordinate of a name at these arguments."""
        name = name_of(node)
        position = next((float(arg.value) for arg in args if arg.op == "num"), 1.0)
        whole = self.kinds.is_whole(node) or name in self.events
        unknown = Unknown((name, len(args)), position, whole, is_dependent=any(arg.free for arg in args))

        def at_one_outcome() -> Term:
            if name in self.kinds.vectors:
                return make("tuple", *(self._new(unknown) for _ in range(self.dimension)))
            number = self._new(unknown)
            self.needs += [rel(number, ">=", 0), rel(number, "<=", 1)] if name in self.events else []
            return number

        if name in self.kinds.random:
            return make("tuple", *(at_one_outcome() for _ in range(self.outcomes)))
        return at_one_outcome()

    def unknown(self, node: Term, args: list[Term], outcome: int) -> Term:
        name, head = name_of(node), node.args[0] if node.args else node
        if node.op == "var" and name not in self.kinds.random and name not in self.kinds.vectors:
            if name not in self.point:
                self.point[name] = self._fresh_value(node, ())
            return self.point[name]
        if args and self._follows_rule(head, args):
            value = put(self._rule(node), self.parameters(args))
        else:
            subject = Subject(VALUES, head)
            value = self._listed(subject, args) or self._list(subject, args, self._fresh_value(node, args))
        value = value.args[outcome] if name in self.kinds.random and value.op == "tuple" else value
        # Where an argument is undefined, so is the value.
        risky = [x for arg in args if arg.args for x in self.coordinates(arg) if may_be_undefined(x)]
        return self.combined("add", [value, ZERO * total(risky)]) if risky else value

    def _listed(self, subject: Subject, args: Sequence[Term]) -> Term | None:
        return self.tables.get(subject, {}).get(tuple(args))

    def _list(self, subject: Subject, args: Sequence[Term], value: Term) -> Term:
        """Adds a row. Where its arguments turn out equal to another row's, so must its value."""
        if self._is_running(args):
            raise Undecided("no rule was found for a function over a long range")
        table = self.tables.setdefault(subject, {})
        is_exact = all(arg.op == "num" for arg in args)
        for other, other_value in table.items():
            if not (is_exact and all(arg.op == "num" for arg in other)):
                self.nodes_left -= 1
                pairs = [p for p in zip(self._flat(args), self._flat(other), strict=True) if p[0] is not p[1]]
                if not any(a.op == b.op == "num" for a, b in pairs):
                    differ = [rel(a, "!=", b) for a, b in pairs]
                    values = zip(leaves(value), leaves(other_value), strict=True)
                    self.needs += [make("or", *differ, rel(a, "==", b)) for a, b in values if a is not b]
        table[tuple(args)] = value
        return value

    def _flat(self, args: Sequence[Term]) -> list[Term]:
        return [part for arg in args for part in self.coordinates(arg)]

    def _is_running(self, args: Sequence[Term]) -> bool:
        return bool(self.running) and any(not arg.free.isdisjoint(self.running) for arg in args)

    def _follows_rule(self, head: Term, args: list[Term]) -> bool:
        if head in self.endless.everywhere:
            return True
        if not (self.is_long or head in self.endless.eventually):
            return False
        return any((low := self.least(arg)) is not None and low > self.horizon for arg in args)

    def _rule(self, node: Term) -> Term:
        """The formula that a hypothesis gives; else 0 in a series, a constant, or a parabola."""
        head = node.args[0]
        if head not in self.rules:
            rule = self.rules[head] = self._fresh_value(node, ())
            if head in self.endless.definitions and not self.kinds.is_random(node):
                indices, formula = self.endless.definitions[head]
                places = {index.value: parameter(place) for place, index in enumerate(indices)}
                self.running |= {name.value: num(self.horizon + 1).value for name in places.values()}
                self.rules[head] = self.at(formula, Place(places, 0, {}))
            elif head in self.endless.summed and self.variant % 2 == 0:
                self.rules[head] = ZERO
            elif self._is_on_a_line(node):
                x, (slope, bend) = parameter(len(node.args) - 2), self._quadratic
                is_gradient = self.kinds.is_vector(node)
                self.rules[head] = (
                    make("tuple", slope + 2 * bend * x) if is_gradient else rule + slope * x + bend * x**2
                )
            elif self.variant >= 2 and rule.op == "var" and not self.kinds.is_vector(node.args[1]):
                x, slope, bend = parameter(0), self._fresh_value(node, ()), self._fresh_value(node, ())
                self.rules[head] = rule + slope * x + (bend * x**2 if self.variant % 2 else ZERO)
        return self.rules[head]

    def _is_on_a_line(self, node: Term) -> bool:
        is_of_a_vector = self.kinds.is_vector(node.args[-1]) and name_of(node) not in self.kinds.random
        return is_of_a_vector and self.dimension == 1 and self.variant != 1

    @lazy
    def _quadratic(self) -> tuple[Term, Term]:
        """Functions of a vector are one quadratic or its gradient, so that they can be strongly convex."""
        return self._new(Unknown("slope")), self._new(Unknown("bend"))

    def weights(self, label: Term | None, args: list[Term]) -> Sequence[Term]:
        if label is None or self.variant % 2 == 0 or self._is_running(args):
            return self.plain_weights.args
        subject = Subject(WEIGHTS, label.args[0])
        return (
            self._listed(subject, args) or self._list(subject, args, self._distribution((label, *args)))
        ).args

    def scale(self, label: Term, args: list[Term]) -> Term:
        subject = Subject(SCALE, label.args[0])
        if self.variant % 2 == 0 or self._is_running(args):
            return ONE
        if (factor := self._listed(subject, args)) is None:
            factor = self._list(subject, args, self._new(Unknown(subject)))
            self.needs.append(rel(factor, ">", 0))
        return factor

    def elements(self, named_set: Term, args: list[Term]) -> Sequence[Term]:
        """Sets are 1, 2, ..., or in odd variants each starts one later than the one before."""
        axis, subject = set_axis(named_set), Subject(ELEMENTS, named_set.args[0])
        first = 1 + [name for name in self.sizes if name.startswith("#set")].index(axis) * (self.variant % 2)
        elements = make("tuple", *(num(first + k) for k in range(self.sizes[axis])))
        return (self._listed(subject, args) or self._list(subject, args, elements)).args

    def membership(self, element: Term, named_set: Term, place: Place) -> Term:
        args = self.arguments(named_set, place)
        if named_set.args[0] not in self.endless.collected:
            elements = self.elements(named_set, args)
            if element.op == "tuple" or not elements:
                return super().membership(element, named_set, place)
            return all_of(
                [is_whole(element), rel(element, ">=", elements[0]), rel(element, "<=", elements[-1])]
            )
        if self._is_running([element, *args]):
            raise Undecided("a finite set cannot hold a long range")
        table = self.tables.setdefault(Subject(ELEMENTS, named_set.args[0]), {})
        table[tuple(args)] = make("tuple", *table.get(tuple(args), make("tuple")).args, element)
        return TRUE

    def is_total(self, term: Term) -> bool:
        """A base that is still unknown is made positive."""
        if term.op == "pow" and term.args[0].op == "var" and term.args[0].value in self.unknowns:
            self.needs.append(rel(term.args[0], ">", 0))
            return self.is_total(term.args[1])
        return super().is_total(term)

    def choice(self, test: Term, first: Term, second: Term) -> Term:
        if self.running and any(node.op == "forall" for node in subterms(test)):
            raise Undecided("a test runs over a long range")
        return folded("piecewise", [test, first, second])

    def between(self, node: Term, place: Place, low: Term, high: Term) -> Term:
        """A limit that is itself unknown, such as a stopping time, is kept within the horizon."""
        if not (low.free or high.free) or self._is_running([low, high]) or high.op == "inf":
            return super().between(node, place, low, high)
        first = int(low.value.ceil()) if low.op == "num" else 0
        self.needs += [
            rel(low, ">=", first - 1),
            rel(high, "<=", self.horizon),
            is_whole(low),
            is_whole(high),
        ]
        neutral = {"sum": ZERO, "prod": ONE, "forall": TRUE}.get(node.op)
        if neutral is None:
            self.needs.append(rel(low, "<=", high))
            neutral = self.over(node, place, [low])
        parts = []
        for k in range(first, self.horizon + 1):
            body = self.over(node, place, [num(k)])
            if node.op == "forall":
                parts.append(make("or", rel(k, "<", low), rel(k, ">", high), body))
            else:
                parts.append(
                    self._piecewise(make("and", rel(low, "<=", k), rel(k, "<=", high)), body, neutral)
                )
        return self.joined(node, parts)


def leaves(value: Term) -> Iterator[Term]:
    """The numbers of a value, over all outcomes and coordinates."""
    if value.op != "tuple":
        yield value
    for part in value.args if value.op == "tuple" else ():
        yield from leaves(part)
