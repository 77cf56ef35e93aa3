"""A claim about expectations, vectors and named sets, as a claim about sequences that implies it.

Finitely many finite expectations are matched by a distribution on finitely many outcomes (Richter,
1957). So a counterexample on any probability space gives one with outcomes 1, ..., N of positive
probability, where a random name is a sequence and an expectation is a weighted sum. Likewise a vector
is the sequence of its coordinates, and a set that of its elements.

A labelled expectation is taken under a distribution of its own, which may depend on the label's
arguments and on the outcome. It too needs only N outcomes, but they are new ones. So once there is a
label, an outcome is any real number, and a hypothesis that holds surely holds at all of them.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..claim import Claim, is_whole
from ..operators import OPERATORS
from ..terms import BINDERS, ONE, Term, conjuncts, fresh, make, rel, substitute
from .finiteness import check_finite
from .kinds import (
    ALL_REALS,
    EVENTS,
    MEASURES,
    Kinds,
    Meaningless,
    is_opaque,
    label_of,
    may_be_undefined,
    name_of,
)
from .names import Names
from .outlines import outline

_THEORIES = ("scalar", "sequences", "probability", "vectors")


@dataclass(frozen=True)
class Lowered:
    """`claim` implies the claim that it came from. The rest is for wording a proof."""

    claim: Claim
    originals: dict[Term, Term]  # what each expectation, norm, inner product and new function stands for
    outcomes: tuple[Term, Term, Term] | None  # the index, how many there are, and the probability of one
    coordinates: tuple[Term, Term, str | None] | None  # the index, the dimension, and the code's template
    dropped: tuple[tuple[Term, str], ...]  # hypotheses that have no form here, and why


@lru_cache(maxsize=32)
def lower(claim: Claim) -> Lowered:
    """Raises `Meaningless` if the statement has no such form. A hypothesis that has none is left out.

    `E[X] >= 0` for `X >= 0` becomes `sum(p[omega]*X[omega], omega, 1, N) >= 0`, for `X[omega] >= 0`
    and `p[omega] > 0` over that range, and `sum(p[omega], omega, 1, N) == 1`.
    """
    return _Lowering(claim).result()


class _Lowering:
    def __init__(self, claim: Claim) -> None:
        self.claim, self.kinds = claim, Kinds(claim)
        self.names = Names(self.kinds.nodes)
        self.omega, self.count = self.names.variable("outcome", "omega"), self.names.variable("count", "N")
        self.j, self.dimension = self.names.variable("coordinate", "j"), self.names.variable("dimension", "d")
        self.has_labels = any(node.op in MEASURES and label_of(node) for node in self.kinds.nodes)
        self.has_members = any(node.op == "member" for node in self.kinds.nodes)
        self.laws: dict[Term, None] = {}  # what holds of the new names
        self.integers = set(claim.integers)
        self.whole_sequences: set[str] = set()
        self.originals: dict[Term, Term] = {}
        self.memo: dict[tuple[Term, Term], Term] = {}

    def result(self) -> Lowered:
        statement = self._surely(self.claim.statement, is_statement=True)
        hypotheses, dropped = [], []
        for part in (part for hypothesis in self.claim.hypotheses for part in conjuncts(hypothesis)):
            try:
                hypotheses.append(self._surely(part, is_statement=False))
            except Meaningless as error:
                dropped.append((part, str(error)))
        for member in self._members():
            statement, *hypotheses = self._listed(member, [statement, *hypotheses])
        free = statement.free.union(*(h.free for h in [*hypotheses, *self.laws]))
        sizes = [size for size in (self.count, self.dimension) if size.value in free]
        hypotheses += [*(rel(size, ">=", 1) for size in sizes), *self.laws]
        integers = frozenset(self.integers | {size.value for size in sizes}) & free
        return Lowered(
            Claim(statement, tuple(hypotheses), integers | self.whole_sequences),
            self.originals,
            (self.omega, self.count, self._weight()) if self.count in sizes else None,
            (self.j, self.dimension, self.names.functions.get(("code", 2)))
            if self.dimension in sizes
            else None,
            tuple(dropped),
        )

    def _members(self) -> list[Term]:
        """The hypotheses that put a variable in a set, both being fixed. Each variable has at most one."""
        parts = (part for hypothesis in self.claim.hypotheses for part in conjuncts(hypothesis))
        members = (part for part in parts if part.op == "member" and part.args[0].op == "var")
        fixed = (part for part in members if not (self.kinds.is_random(part) or part.args[1].free))
        return list({part.args[0]: part for part in fixed if not self.kinds.is_vector(part.args[0])}.values())

    def _listed(self, member: Term, formulas: list[Term]) -> list[Term]:
        """If j is in S, then j is S[k] for some place k. That is put for j, and the range of k is added."""
        element, named_set = member.args
        key, args = self._identity(named_set, self.omega)
        place = self.names.variable(("place of", element), "k")
        self.integers.add(place.value)
        others = [formula for formula in formulas[1:] if formula is not self._at(member, self.omega)]
        listed = {element.value: self._element(key, args, place)}
        limits = rel(place, ">=", 1), rel(place, "<=", self._size(key, args))
        return [*(substitute(formula, listed) for formula in (formulas[0], *others)), *limits]

    def _surely(self, formula: Term, *, is_statement: bool) -> Term:
        self.kinds.check(formula)
        check_finite(formula, self.kinds, is_statement=is_statement)
        lowered = self._asserted(formula)
        if self.omega.value not in lowered.free:
            return lowered
        if self.has_labels and not is_statement:
            return for_all_reals(lowered, [self.omega])
        return make("forall", lowered, self.omega, ONE, self.count)

    def _asserted(self, formula: Term) -> Term:
        """As `_at`, but equal vectors are equal in each coordinate, which is the more useful form."""
        if formula.op == "and":
            return make("and", *map(self._asserted, formula.args))
        if formula.op == "forall":
            return self._binder(formula, self._asserted(formula.args[0]), self.omega)
        if formula.op == "==" and any(map(self.kinds.is_vector, formula.args)):
            left, right = (self._at(side, self.omega) for side in formula.args)
            return make("forall", rel(left, "==", right), self.j, ONE, self.dimension)
        return self._at(formula, self.omega)

    def _at(self, node: Term, outcome: Term) -> Term:
        """Its value at this outcome; for a vector, coordinate j of that."""
        if (node, outcome) not in self.memo:
            lowered = self.memo[node, outcome] = self._lowered(node, outcome)
            if node.op in (*MEASURES, "norm", "inner", "size", "pow") and lowered.op != node.op:
                self.originals.setdefault(lowered, node)
        return self.memo[node, outcome]

    def _lowered(self, node: Term, outcome: Term) -> Term:
        op, args = node.op, node.args
        if op in OPERATORS and OPERATORS[op].theory not in _THEORIES:
            raise Meaningless(f"{op} is not covered by the rules for sums")
        if op in ("var", "apply"):
            return self._unknown(node, outcome)
        if op in MEASURES:
            return self._measure(node, outcome)
        if op in EVENTS:
            return rel(self._at(args[0], outcome), ">" if op == "occurs" else "<=", 0)
        if op in ("norm", "inner"):
            return self._product(node, outcome)
        if op == "pow" and _is_even_power_of_norm(node):
            square = self._over_coordinates(self._at(args[0].args[0], outcome) ** 2)
            return square if args[1].value == 2 else square ** int(args[1].value / 2)
        if op in ("==", "!=") and any(map(self.kinds.is_vector, args)):
            return rel(self._over_coordinates(self._at(args[0] - args[1], outcome) ** 2), op, 0)
        if op == "size":
            return self._size(*self._identity(args[0], outcome))
        if op == "member":
            return self._member(self._number(args[0], outcome), *self._identity(args[1], outcome))
        if op in BINDERS:
            return self._binder(node, self._at(args[0], outcome), outcome)
        return make(op, *(self._at(arg, outcome) for arg in args)) if args else node

    def _unknown(self, node: Term, outcome: Term) -> Term:
        """A variable or an application. It gains the outcome and the coordinate as arguments, as need be."""
        name = name_of(node)
        key, args = self._identity(node, outcome)
        args += [self.j] if self.kinds.is_vector(node) else []
        if node.op == "var" and not args:
            return node
        if node.op == "apply" and key == (name, node.args[0]) and len(args) == len(node.args) - 1:
            lowered = make("apply", node.args[0], *args)
        else:
            lowered = self.names.member(key, name, *args, own=True)
        if is_opaque(node) and lowered.args[0] is not node.args[0]:
            self.originals.setdefault(lowered.args[0], node)
        if self.kinds.is_whole(node) and node.op == "apply" and name_of(lowered) == name:
            self.whole_sequences.add(name)
        elif self.kinds.is_whole(node):
            places = self._parameters(len(args))
            self.laws[for_all_reals(is_whole(make("apply", lowered.args[0], *places)), places)] = None
        return lowered

    def _identity(self, node: Term, outcome: Term) -> tuple[tuple[str, Hashable], list[Term]]:
        """Which function a name, an application or a set is, and the numbers at which it is taken.

        An opaque term may depend on the whole of a random argument, as a median does. So it is a
        function of the outcome, and of what is not random in that argument, such as the t of X_t.
        """
        name, args = name_of(node), node.args[1:]
        key: Hashable = node.args[0] if node.args else None
        if is_opaque(node) and any(map(self.kinds.is_random, args)):
            fixed: list[Term] = []
            shapes = tuple(outline(arg, self.kinds.is_random, fixed) for arg in args)
            key = key, shapes, tuple(map(self.kinds.is_vector, fixed))
            kept = [arg for arg in args if may_be_undefined(arg)]
            return (name, key), [*(self._number(arg, outcome) for arg in fixed + kept), outcome]
        numbers = [self._number(arg, outcome) for arg in args]
        return (name, key), numbers + [outcome] * (name in self.kinds.random)

    def _number(self, node: Term, outcome: Term) -> Term:
        """A vector as an argument is one number, from which its coordinates can be recovered.

        Such a code exists: let code[j, x] hold the digits of x in the places that are j modulo d.
        """
        lowered = self._at(node, outcome)
        if not self.kinds.is_vector(node):
            return lowered
        number = self._over_coordinates(self.names.member("code", "code", self.j, lowered))
        self.originals.setdefault(number, node)
        return number

    def _parameters(self, count: int) -> list[Term]:
        return [self.names.variable(("parameter", place), "z") for place in range(count)]

    def _weight(self) -> Term:
        return self.names.member("weight", "p", self.omega)

    def _measure(self, node: Term, outcome: Term) -> Term:
        body = make("indicator", node.args[0]) if node.op == "prob" else node.args[0]
        if label := label_of(node):
            key, args = self._identity(label, outcome)
            args.append(outcome)
            index = fresh(self.omega.value, self.names.taken.union(*(arg.free for arg in args)))
            weight = self.names.member(("weight", key), "q", *args, index)
            drawn = self.names.member(("outcome", key), "w", *args, index)
        else:
            args, index, weight, drawn = [], self.omega, self._weight(), self.omega
        places = self._parameters(len(args))
        typical = make("apply", weight.args[0], *places, self.omega)
        self.laws[
            for_all_reals(make("forall", rel(typical, ">", 0), self.omega, ONE, self.count), places)
        ] = None
        self.laws[for_all_reals(rel(make("sum", typical, self.omega, ONE, self.count), "==", 1), places)] = (
            None
        )
        value = self._at(body, drawn)
        mean = make("sum", weight * value, index, ONE, self.count)
        if node.op == "variance":
            return make("sum", weight * (value - mean) ** 2, index, ONE, self.count)
        return mean

    def _over_coordinates(self, body: Term) -> Term:
        return make("sum", body, self.j, ONE, self.dimension)

    def _product(self, node: Term, outcome: Term) -> Term:
        """A norm or an inner product. Of a labelled norm this keeps only that it is not negative."""
        vectors = node.args[: 2 if node.op == "inner" else 1]
        if label := label_of(node):
            key, args = self._identity(label, outcome)
            args += [self._number(vector, outcome) for vector in vectors]
            value = self.names.member((node.op, key), "length" if node.op == "norm" else "pairing", *args)
            return make("abs", value) if node.op == "norm" else value
        if node.op == "inner":
            return self._over_coordinates(self._at(vectors[0], outcome) * self._at(vectors[1], outcome))
        return make("sqrt", self._over_coordinates(self._at(vectors[0], outcome) ** 2))

    def _binder(self, node: Term, body: Term, outcome: Term) -> Term:
        """Over a named set, the index becomes the place of an element in a list of them."""
        _, index, low, high = node.args
        if index.value in self.kinds.vectors:
            raise Meaningless("it speaks of every vector")
        if low.op != "set":
            return make(node.op, body, index, self._at(low, outcome), self._at(high, outcome))
        if low is not high:
            raise Meaningless("an index runs over one set")
        key, args = self._identity(low, outcome)
        place = fresh(index.value, (body.free - index.free).union(*(arg.free for arg in args)))
        body = substitute(body, {index.value: self._element(key, args, place)})
        return make(node.op, body, place, ONE, self._size(key, args))

    def _element(self, key: tuple[str, Hashable], args: Sequence[Term], place: Term) -> Term:
        return self.names.member(("element", key), key[0], *args, place, own=key[0] not in self.integers)

    def _size(self, key: tuple[str, Hashable], args: Sequence[Term]) -> Term:
        places = self._parameters(len(args))
        if args:
            size = self.names.member(("size", key), "n", *args)
            typical = make("apply", size.args[0], *places)
            self.laws[for_all_reals(is_whole(typical), places)] = None
        else:
            size = typical = self.names.variable(("size", key), "n")
            self.integers.add(size.value)
        self.laws[for_all_reals(rel(typical, ">=", 0), places)] = None
        if self.has_members:
            k = self.names.variable("place", "k")
            found = self.names.member(("place", key), "place", *places, self._element(key, places, k))
            self.laws[for_all_reals(make("forall", rel(found, "==", k), k, ONE, typical), places)] = None
        return size

    def _member(self, element: Term, key: tuple[str, Hashable], args: Sequence[Term]) -> Term:
        """x is in S if S lists it at place[x]. For any other x, that place is 0."""
        place = self.names.member(("place", key), "place", *args, element)
        listed = rel(self._element(key, args, place), "==", element)
        return make(
            "and", is_whole(place), rel(place, ">=", 1), rel(place, "<=", self._size(key, args)), listed
        )


def _is_even_power_of_norm(node: Term) -> bool:
    base, power = node.args
    is_even = power.op == "num" and power.value > 0 and (power.value / 2).q == 1
    return bool(base.op == "norm" and label_of(base) is None and is_even)


def for_all_reals(formula: Term, variables: Sequence[Term]) -> Term:
    for variable in reversed(variables):
        formula = make("forall", formula, variable, *ALL_REALS)
    return formula
