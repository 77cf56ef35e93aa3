"""A claim about vectors as a claim about numbers that implies it.

Each squared norm, inner product and function of a vector becomes an unknown. With `expand`, products
are first multiplied out, so that the unknowns are the entries of a Gram matrix. Without it,
`norm(x[t] - u)^2` is one member of an unknown sequence, which is what a potential argument needs.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

from ..claim import Claim
from ..instances.folding import folded
from ..meaning.kinds import MEASURES, Kinds, Meaningless, is_opaque, label_of, may_be_undefined, name_of
from ..meaning.lowering import for_all_reals
from ..meaning.names import Names
from ..meaning.outlines import outline
from ..terms import BINDERS, INF, ONE, ZERO, Term, all_of, conjuncts, make, num, rel, replace, subterms, total
from .combinations import Combination, combination, scaled, spelled


@dataclass(frozen=True)
class Abstracted:
    claim: Claim
    originals: dict[Term, Term]  # what each unknown stands for
    hypotheses: dict[Term, Term]  # what each hypothesis became
    definitions: dict[Term, Term]  # the vectors that were replaced, as y by x - eta*g


@lru_cache(maxsize=32)
def abstract(claim: Claim, expand: bool) -> Abstracted:
    """Raises `Meaningless` if the statement has no such form. A hypothesis that has none is left out."""
    return _Abstraction(claim, expand).result()


class _Abstraction:
    def __init__(self, claim: Claim, expand: bool) -> None:
        self.claim, self.expand, self.kinds = claim, expand, Kinds(claim)
        self.names = Names(self.kinds.nodes)
        self.names.taken |= claim.integers | self.kinds.random
        self.has_indices = any(node.op in BINDERS for node in self.kinds.nodes)
        self.random = set(self.kinds.random)
        self.originals: dict[Term, Term] = {}
        self.signs: dict[Term, None] = {}
        self.kept: dict[Term, bool] = {}
        self.memo: dict[tuple[Term, bool], Term] = {}

    def result(self) -> Abstracted:
        parts = conjuncts(all_of(self.claim.hypotheses))
        for formula in (self.claim.statement, *parts):
            self.kinds.check(formula)
        definitions = {} if self.has_indices else self._definitions(parts)
        statement = self._scalar(replace(self.claim.statement, definitions), guarded=True)
        hypotheses = {}
        for part in parts:
            try:
                formula = replace(part, definitions)
                if formula is part or formula.op != "==" or formula.args[0] is not formula.args[1]:
                    hypotheses[part] = self._scalar(formula, guarded=False)
            except Meaningless:
                continue
        result = Claim(statement, (*hypotheses.values(), *self.signs))
        kinds = Kinds(result)
        names = {name_of(node) for node in kinds.nodes if node.op in ("var", "apply", "set")}
        # A name that was whole as a variable must not pass to a sequence.
        integers = (self.claim.integers & names) - (self.kinds.variables - kinds.variables)
        result = Claim(statement, result.hypotheses, integers, frozenset(self.random & names))
        return Abstracted(result, self.originals, hypotheses, definitions)

    def _definitions(self, parts: list[Term]) -> dict[Term, Term]:
        found: dict[Term, Term] = {}
        for part in parts:
            sides = replace(part, found).args if part.op == "==" else ()
            for name, value in (sides, sides[::-1]) if sides else ():
                is_name = name.op in ("var", "apply") and self.kinds.is_vector(name)
                if is_name and value is not ZERO and name not in subterms(value):
                    found = {key: replace(old, {name: value}) for key, old in found.items()} | {name: value}
                    break
        return found

    def _is_kept(self, node: Term) -> bool:
        """Whether it holds a vector or is random, so that it cannot be an unknown's argument."""
        if node not in self.kept:
            found = self.kinds.is_vector(node) or self.kinds.is_random(node)
            self.kept[node] = found or any(map(self._is_kept, node.args))
        return self.kept[node]

    def _scalar(self, node: Term, guarded: bool) -> Term:
        """If `guarded`, the result is undefined wherever the node is. It is always defined where that is."""
        if not self._is_kept(node):
            return node
        if (node, guarded) not in self.memo:
            self.memo[node, guarded] = self._abstracted(node, guarded)
        return self.memo[node, guarded]

    def _abstracted(self, node: Term, guarded: bool) -> Term:
        op, args = node.op, node.args
        is_square = op == "pow" and args[0].op == "norm" and args[1] is num(2) and not label_of(args[0])
        if op in ("==", "!=") and any(map(self.kinds.is_vector, args)):
            return rel(self._scalar(make("norm", args[0] - args[1]) ** 2, guarded), op, 0)
        if op == "norm" and not label_of(node):
            return make("sqrt", self._scalar(node**2, guarded))
        if is_square:
            value = self._inner(args[0].args[0], args[0].args[0], guarded)
        elif op == "inner" and not label_of(node):
            value = self._inner(args[0], args[1], guarded)
        elif op in ("norm", "inner") or (op == "apply" and any(map(self.kinds.is_vector, args))):
            value = self._opaque(node)
        else:
            label = label_of(node) if op in MEASURES else None
            if any(map(self.kinds.is_vector, (*args, *(label.args if label else ())))):
                raise Meaningless("a vector stands outside all norms and inner products")
            if op == "apply" and is_opaque(node) and self.kinds.is_random(node):
                return self._with_guard(self._opaque(node), node, guarded)
            return (
                make(op, *(arg if arg is label else self._scalar(arg, guarded) for arg in args))
                if args
                else node
            )
        return self._with_guard(value, args[0] if is_square else node, guarded)

    def _with_guard(self, value: Term, node: Term, guarded: bool) -> Term:
        risky = [self._shadow(arg) for arg in node.args if guarded and may_be_undefined(arg)]
        return value + ZERO * total(risky) if risky else value

    def _shadow(self, node: Term) -> Term:
        """A number that is defined exactly where this term is."""
        if not self.kinds.is_vector(node) and node.op != "apply":
            return self._scalar(node, guarded=True)
        if node.op in ("var", "apply"):
            return total(self._shadow(arg) for arg in node.args[1:])
        if node.op == "expect" and label_of(node):
            raise Meaningless("a labelled expectation of a vector may be undefined")
        if node.op == "sum" and (node.args[3] is INF or node.args[2] is -INF):
            raise Meaningless("a series of vectors may diverge")
        is_plain = [not self.kinds.is_vector(arg) for arg in node.args]
        pairs = zip(node.args, is_plain, strict=True)
        return make(
            node.op, *(self._scalar(arg, True) if plain else self._shadow(arg) for arg, plain in pairs)
        )

    def _opaque(self, node: Term) -> Term:
        """A labelled norm or inner product, or a function of a vector."""
        parts: list[Term] = []
        label = label_of(node) if node.op != "apply" else None
        pieces = [piece for arg in node.args for piece in (arg.args if arg is label else (arg,))]
        key = node.op, *(outline(piece, self._is_kept, parts) for piece in pieces)
        return self._unknown(
            key, parts, node, {"norm": "N", "inner": "I"}.get(node.op, "F"), node.op == "norm"
        )

    def _inner(self, left: Term, right: Term, guarded: bool) -> Term:
        terms = []
        for c, first in self._pieces(left):
            for d, second in self._pieces(right):
                factors = [self._scalar(c, guarded), self._scalar(d, guarded), self._entry(first, second)]
                terms.append(folded("mul", factors))
        return total(terms)

    def _pieces(self, vector: Term) -> Combination:
        """Without `expand` it is one piece, written so that u - x and x - u have the same."""
        pairs = combination(vector, self.kinds)
        if self.expand or len(pairs) <= 1:
            return pairs
        pairs.sort(key=lambda pair: self._order(pair[1]))
        sign = num(-1) if pairs[0][0] is num(-1) else ONE
        return [(sign, spelled(scaled(sign, pairs)))]

    def _order(self, vector: Term) -> str:
        return repr(outline(vector, self._is_kept, []) if self.has_indices else vector)

    def _entry(self, first: Term, second: Term) -> Term:
        parts: list[Term] = []
        if first is second:
            key: Hashable = "square", outline(first, self._is_kept, parts)
            return self._unknown(key, parts, make("norm", first) ** 2, "Q", is_nonnegative=True)
        first, second = sorted((first, second), key=self._order)
        key = "product", outline(first, self._is_kept, parts), outline(second, self._is_kept, parts)
        return self._unknown(key, parts, make("inner", first, second), "I", is_nonnegative=False)

    def _unknown(self, key: Hashable, parts: list[Term], node: Term, wish: str, is_nonnegative: bool) -> Term:
        """Numbers among the parts go into its name, unless they are indices."""
        indices = _indices(node) if self.has_indices else set()
        args: list[Term] = []
        pattern: list[Term | int] = []
        for part in parts:
            if part.free and part in args:
                pattern.append(args.index(part))
            elif self.has_indices and (part.free or part in indices):
                pattern.append(len(args))
                args.append(part)
            else:
                pattern.append(part)
        key = key, tuple(pattern)
        unknown = self.names.member(key, wish, *args) if args else self.names.variable(key, wish)
        self.originals.setdefault(unknown, node)
        if self.kinds.is_random(node):
            self.random.add(name_of(unknown))
        if is_nonnegative:
            places = [self.names.variable(("parameter", place), "z") for place in range(len(args))]
            typical = make("apply", unknown.args[0], *places) if args else unknown
            self.signs[for_all_reals(rel(typical, ">=", 0), places)] = None
        return unknown


def _indices(term: Term) -> set[Term]:
    return {arg for node in subterms(term) if node.op == "apply" for arg in node.args[1:]}
