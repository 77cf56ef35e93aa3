"""The truth of a formula in a finite instance, in exact arithmetic."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from ..claim import Claim, is_whole
from ..errors import Undecided, Undefined, require
from ..ground import holds
from ..meaning.kinds import Kinds, may_be_undefined, name_of
from ..sorts import scalar_sort
from ..terms import ONE, RELATIONS, ZERO, Term, make, rel, total
from .folding import UNDEFINED, put
from .instance import ELEMENTS, SCALE, VALUES, WEIGHTS, Instance, Subject
from .opening import in_range
from .unrolling import Unrolling

_NO_VALUE = make("tuple", UNDEFINED)  # what a table gives at an argument that is undefined


class Evaluation(Unrolling):
    """`is_valid` says whether a scalar claim is known to hold. It settles the far part of a long range."""

    def __init__(
        self,
        claim: Claim,
        point: Mapping[str, Term],
        instance: Instance,
        is_valid: Callable[[Claim], bool] = lambda _: False,
    ) -> None:
        super().__init__(Kinds(claim), len(instance.weights), instance.dimension, instance.horizon)
        self.point, self.instance, self.is_valid = point, instance, is_valid
        self.has_doubtful_rule = (
            False  # whether a rule that was used over a long range may be undefined there
        )
        self._require_distribution(instance.weights)
        self.rows = {subject: self._rows(table) for subject, table in instance.tables.items()}

    def truth(self, formula: Term) -> bool | None:
        """As `ground.holds`. A formula with a random name must hold at every outcome."""
        return self.settled(self.surely(formula))

    def settled(self, formula: Term, around: Claim | None = None) -> bool | None:
        """The truth of an unrolled formula. Inside a long range, `around` holds the ranges of the indices."""
        if formula.op == "forall":
            body, index, low, high = formula.args
            whole = index.free if low.op not in ("open", "closed") else frozenset()
            ranges, integers = (around.hypotheses, around.integers) if around else ((), frozenset())
            limits = in_range(index, low, high)
            if not all(self._is_defined(limit.args[1], around) for limit in limits):
                return None
            try:
                return self.settled(body, Claim(body, (*ranges, *limits), integers | whole)) or None
            except Undefined:
                return None
        if formula.free and formula.op != "and":
            return bool(around and self.is_valid(Claim(formula, around.hypotheses, around.integers))) or None
        if formula.op in RELATIONS:
            left, right = formula.args
            return holds(rel(ZERO * left, formula.op, 0) if left is right and left.args else formula)
        return self._connective(formula, around)

    def _is_defined(self, term: Term, around: Claim | None) -> bool:
        return not term.args or bool(self.settled(rel(term, "==", term), around))

    def _connective(self, formula: Term, around: Claim | None) -> bool | None:
        answers, fault = [], None
        for part in formula.args:
            try:
                answers.append(self.settled(part, around))
            except Undefined as error:
                fault = error
        if formula.op == "or" and (True in answers or None in answers):
            return True if True in answers else None
        if fault:
            raise fault
        return None if None in answers else all(answers) and formula.op == "and"

    def choice(self, test: Term, first: Term, second: Term) -> Term:
        try:
            return first if self._certain(test) else second
        except Undefined:
            return UNDEFINED

    def unknown(self, node: Term, args: list[Term], outcome: int) -> Term:
        name = name_of(node)
        is_plain = node.op == "var" and name not in self.kinds.random | self.kinds.vectors
        head = node.args[0] if node.args else node
        value = self.point[name] if is_plain else self._look_up(Subject(VALUES, head), args)
        if value is _NO_VALUE:
            return UNDEFINED
        is_listed = value is not None
        value = value or self.instance.rules.get(head, ZERO)
        if name in self.kinds.random and value.op == "tuple":
            require(len(value.args) == self.outcomes, "a random name needs one value for each outcome")
            value = value.args[outcome]
        if value.op == "tuple" or (name in self.kinds.vectors and value is not ZERO):
            fits = name in self.kinds.vectors and value.op == "tuple" and len(value.args) == self.dimension
            require(fits, "a value has the wrong dimension")
        parts = [self._number(part) if is_listed else self._by_rule(part, args) for part in _parts(value)]
        if self.kinds.is_whole(node):
            require(all(self._certain(is_whole(part)) for part in parts), f"{name} must be whole")
        return make("tuple", *parts) if value.op == "tuple" else parts[0]

    def weights(self, label: Term | None, args: list[Term]) -> Sequence[Term]:
        found = self._look_up(Subject(WEIGHTS, label.args[0]), args) if label else None
        if found is _NO_VALUE:
            return [UNDEFINED] * self.outcomes
        if found is None:
            return self.instance.weights
        self._require_distribution(found.args)
        return found.args

    def scale(self, label: Term, args: list[Term]) -> Term:
        found = self._look_up(Subject(SCALE, label.args[0]), args) or ONE
        if found is _NO_VALUE:
            return UNDEFINED
        require(holds(rel(self._number(found), ">", 0)), "a norm must be positive")
        return found

    def elements(self, named_set: Term, args: list[Term]) -> Sequence[Term] | None:
        found = self._look_up(Subject(ELEMENTS, named_set.args[0]), args) or make("tuple")
        if found is _NO_VALUE:
            return None
        distinct = self._rows({(element,): element for element in found.args})
        require(len(distinct) == len(found.args), "a set lists an element twice")
        return found.args

    def _certain(self, formula: Term) -> bool:
        answer = self.settled(formula)
        if answer is None:
            raise Undecided("a comparison cannot be settled")
        return answer

    def _number(self, term: Term) -> Term:
        if term.op != "num":
            require(scalar_sort(term) == "t" and not term.free, "a value is not a number")
            require(self._has_value(term), "a value is not a number")
        return term

    def _has_value(self, term: Term) -> bool:
        try:
            return term.op == "num" or self._certain(rel(term, "==", term))
        except Undefined:
            return False

    def _by_rule(self, rule: Term, args: list[Term]) -> Term:
        """An unknown function is defined everywhere, so a rule must be defined where it is used."""
        if not rule.free:
            return self._number(rule)
        values = self.parameters(args)
        require(scalar_sort(rule) == "t" and rule.free <= {p.value for p in values}, "a rule is malformed")
        result = put(rule, values)
        self.has_doubtful_rule |= bool(result.free) and not self.is_total(result)
        return result if result.free else self._number(result)

    def _require_distribution(self, weights: Sequence[Term]) -> None:
        require(len(weights) == self.outcomes, "each outcome needs one probability")
        positive = all(holds(rel(self._number(weight), ">", 0)) for weight in weights)
        require(positive and holds(rel(total(weights), "==", 1)), "the probabilities are no distribution")

    def _key(self, args: Sequence[Term]) -> tuple[Term, ...]:
        """A number counts as the vector that repeats it, so that f(0) is f at the zero vector."""
        key = tuple(part for arg in args for part in self.coordinates(arg))
        require(len(key) == self.dimension * len(args), "an argument has the wrong dimension")
        return key

    def _rows(self, table: Mapping[tuple[Term, ...], Term]) -> dict[tuple[Term, ...], Term]:
        """The table by key. No two rows may be for equal arguments."""
        rows = {tuple(map(self._number, self._key(args))): value for args, value in table.items()}
        inexact = [key for key in rows if not _is_rational(key)]
        clash = any(self._same(key, other) for key in inexact for other in rows if other is not key)
        require(len(rows) == len(table) and not clash, "a value is given twice")
        return rows

    def _same(self, key: tuple[Term, ...], other: tuple[Term, ...]) -> bool:
        pairs = zip(key, other, strict=True)
        return self._certain(make("and", *(rel(a, "==", b) for a, b in pairs)))

    def _look_up(self, subject: Subject, args: list[Term]) -> Term | None:
        """The value that the table lists at these arguments, if it lists one."""
        rows, key = self.rows.get(subject, {}), self._key(args)
        if key in rows:
            return rows[key]
        if not all(self._has_value(part) for part in key if not part.free):
            return _NO_VALUE
        if not any(part.free for part in key):
            doubtful = [other for other in rows if not _is_rational(key + other)]
            return next((rows[other] for other in doubtful if self._same(key, other)), None)
        if any(may_be_undefined(part) for part in key if part.free):
            raise Undecided("an argument in a long range may be undefined")
        bounds = [self.least(part) for part in key]
        for other in rows:
            pairs = zip(bounds, other, strict=True)
            if not any(low is not None and part.op == "num" and low > part.value for low, part in pairs):
                raise Undecided("a long range may meet a listed value")
        return None


def _parts(value: Term) -> Sequence[Term]:
    return value.args if value.op == "tuple" else (value,)


def _is_rational(key: Sequence[Term]) -> bool:
    return all(part.op == "num" for part in key)
