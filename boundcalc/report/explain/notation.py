"""Normal forms spelt as a person would: -1 + exp(n*log(2)) becomes 2^n - 1. No value ever changes."""

from __future__ import annotations

from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import chain, count

from flint import fmpq

from ...kernel.calculus import defined
from ...kernel.claim import Claim, is_whole
from ...kernel.context import EMPTY, Context, assuming
from ...kernel.errors import Undecided
from ...kernel.interval import ANY, NEGATIVE, NONPOSITIVE, RELATION, SIGNS, mirrored
from ...kernel.poly import UNIT, Monomial, Poly, Power, add, as_rational, base_poly, exponent, factor
from ...kernel.sequent import Sequent
from ...kernel.signs import Fact
from ...kernel.terms import (
    RELATIONS,
    ZERO,
    E,
    Term,
    all_of,
    conjuncts,
    fold,
    make,
    num,
    product,
    rel,
    substitute,
    subterms,
    total,
)
from ...syntax import latex, plain
from ...syntax.write.tidy import tidied
from ..model import Math
from ..names import in_use
from .tasks import Product

_FUNCTION_NAMES = "fgh"
_FACTORING_ALLOWANCE = 2  # factors show a sign, so they may take this many times the room of a sum


def formula(*pieces: Term | Math | str) -> Math:
    """Terms and the signs between them, as one formula. Equality is written with one bar, as in print."""
    signs = {">=": r"\ge", "<=": r"\le", "!=": r"\ne", "==": "=", "->": r"\to"}
    spelt = [
        Math(plain(p), latex(p))
        if isinstance(p, Term)
        else Math(p, signs.get(p, p))
        if isinstance(p, str)
        else p
        for p in pieces
    ]
    return Math(" ".join(p.plain for p in spelt).replace("==", "="), " ".join(p.latex for p in spelt))


def summands(term: Term, negated: bool = False) -> list[Term]:
    """The terms of a sum, each with its sign. Those of a - (b - c) are a, -b and c."""
    if term.op == "add":
        return [part for arg in term.args for part in summands(arg, negated)]
    if term.op == "neg":
        return summands(term.args[0], not negated)
    return [] if term is ZERO else [-term if negated else term]


def written_gap(relation: Term) -> Term:
    """The larger side minus the smaller, as they are written."""
    left, right = reversed(relation.args) if relation.op in ("<", "<=") else relation.args
    return difference(left, right)


def difference(left: Term, right: Term) -> Term:
    """With no brackets, and beginning with a positive term if there is one."""
    parts = summands(tidied(left)) + summands(tidied(right), negated=True)
    return total(sorted(parts, key=_is_negative) if parts and _is_negative(parts[0]) else parts)


def chained(conditions: list[Term]) -> list[Term]:
    """The conditions, with x > a and x <= b joined as a < x <= b."""
    rest, found = list(conditions), []
    while rest:
        first = rest.pop(0)
        others = (c for c in rest if {c.op[0], first.op[0]} == {"<", ">"} and c.args[0] is first.args[0])
        if (second := next(others, None)) is None:
            found.append(first)
            continue
        rest.remove(second)
        upper, lower = sorted((first, second), key=lambda relation: relation.op)
        found.append(all_of([turned(lower), upper]))
    return found


def turned(relation: Term) -> Term:
    """The same relation, read from the other side."""
    return rel(relation.args[1], RELATION[mirrored(SIGNS[relation.op])], relation.args[0])


def agree(context: Context, typed: Term, gap: Term) -> bool:
    """Whether the typed form has a value wherever the gap has one, and the same value."""
    with suppress(Undecided):
        context = context.note(*defined(gap))
        has_value = all(Sequent(context, need).evident for need in defined(typed))
        return has_value and context.normal(typed) == context.normal(gap)
    return False


def _is_negative(term: Term) -> bool:
    return term.op == "neg"


def _is_all_negative(poly: Poly) -> bool:
    return all(c < 0 for c in poly.parts.values())


def _alphabetical(monomial: Monomial) -> list[tuple[str, Power]]:
    return sorted((repr(atom).lower(), -power) for atom, power in monomial)


def _length(term: Term) -> int:
    return len(plain(term))


class Notation:
    """Follows the claim's own habits: its order of terms, its name for an index, and its powers."""

    def __init__(self, claim: Claim, stays_whole: bool) -> None:
        """A factorial is left as a gamma function, unless each integer `stays_whole` in the proof."""
        self.stays_whole = stays_whole
        written = list(subterms(make("and", claim.statement, *claim.hypotheses), inside_binders=True))
        indices = {node.args[1].value for node in written if node.op == "sum"} - set(claim.variables)
        self.integers = claim.integers | indices | {"i"}  # the kernel's name for an index
        self.setting = assuming(claim.hypotheses, claim.integers)
        self.written = set(written)
        self.index = next((node.args[1] for node in written if node.op == "sum"), None)
        self.has_powers = any(n.op == "pow" and n.args[0] is not E and n.args[1].op != "num" for n in written)
        self.sums: dict[Poly, Term] = {}
        for node in written:
            with suppress(Undecided):
                if (
                    node.op == "add"
                    and all(part.op != "sum" for part in subterms(node))
                    and not defined(node)
                ):
                    form = EMPTY.normal(node)
                    if len(form) == len(summands(node)) and form.free == node.free:
                        self.sums.setdefault(form, tidied(node))
        # The hypotheses that bound one variable by others, as n >= log(2/delta)/eps^2 does.
        relations = (h for h in conjuncts(all_of(claim.hypotheses)) if h.op in RELATIONS)
        sides = (pair for h in relations for pair in (h.args, h.args[::-1]))
        self.bounds = [(x, edge) for x, edge in sides if x.op == "var" and edge.args and edge.free]
        names = chain(_FUNCTION_NAMES, (f"f_{number}" for number in count(1)))
        self.taken = in_use().union(claim.variables)
        self.function_names: Iterator[str] = (name for name in names if name not in self.taken)

    def term(self, term: Term, context: Context) -> Term:
        """A bound as its hypothesis has it. Else the term itself or its normal form, whichever is shorter."""
        try:
            for _, edge in self.bounds:
                if edge.free == term.free and agree(EMPTY, edge, term):
                    return tidied(edge)
            forms = [tidied(fold(term, self._respelt)), self.poly(context.normal(term))]
            return min(forms if term in self.written or not term.free else forms[::-1], key=_length)
        except Undecided:
            return term

    def statement(self, statement: Term, context: Context) -> Term:
        """A formula with each side tidied."""
        if statement.op in ("and", "or"):
            return make(statement.op, *(self.statement(part, context) for part in statement.args))
        if statement.op not in RELATIONS:
            return statement
        if statement is is_whole(statement.args[1]):
            return is_whole(self.term(statement.args[1], context))
        if statement.args[1] is ZERO:
            with suppress(Undecided):
                return self.fact(context.fact(statement))
        return make(statement.op, *(self.term(side, context) for side in statement.args))

    def fact(self, fact: Fact) -> Term:
        """A relation with the negative terms moved across, and a bare number on the right."""
        if fact.poly.line and abs(fact.poly.line[0]) == 1 and RELATION[fact.signs][0] in "<>":
            (slope, offset), (x,) = fact.poly.line, fact.poly.atoms
            return rel(x, RELATION[fact.signs if slope > 0 else mirrored(fact.signs)], num(-offset / slope))
        parts = self._terms(fact.poly)
        left = total(part for part in parts if not _is_negative(part))
        right = total(part.args[0] for part in parts if _is_negative(part))
        relation = rel(left, RELATION[fact.signs], right)
        return turned(relation) if right.free and not left.free and relation.op[0] in "<>" else relation

    def poly(self, poly: Poly) -> Term:
        return self.sums.get(poly) or total(self._terms(poly))

    def signed(self, poly: Poly, context: Context) -> Term:
        """A form from which the sign can be read: in factors, unless that is much longer."""
        expanded = self.poly(poly)
        with suppress(Undecided):
            content, factors = factor(poly)
            factored = self.product(Product(content, factors), context)
            is_one_sum = [power for _, power in factors] == [1] and abs(content) == 1
            if not is_one_sum and _length(factored) <= _FACTORING_ALLOWANCE * _length(expanded):
                return factored
        return expanded

    def product(self, factors: Product, context: Context | None = None) -> Term:
        """Each sum among the factors is turned so that it is positive, or else so that it takes the sign."""
        content, negated, free_to_turn = factors.content, set(), []
        for atom, power in factors.powers:
            if atom.op != "add" or power.denominator != 1:
                continue
            base = base_poly(atom)
            signs = context.sign(base) if context else ANY
            signs = self.setting.sign(base) if signs == ANY else signs
            is_mixed = not _is_all_negative(base) and not _is_all_negative(-base)
            if signs == ANY and is_mixed and power % 2 and power > 0:
                free_to_turn.append(atom)
            reads_better = self._awkwardness(-base) < self._awkwardness(base)
            if signs in (NEGATIVE, NONPOSITIVE) or (signs == ANY and reads_better):
                negated.add(atom)
                content = -content if power % 2 else content
        if content < 0 and free_to_turn:
            negated ^= {free_to_turn[0]}
            content = -content
        return self._monomial(content, factors.powers, negated)

    def _awkwardness(self, poly: Poly) -> tuple[bool, bool, bool, str]:
        """Prefers what the claim has, and then a + b to -a - b, a - b to b - a, and x - 1 to 1 - x."""
        text = plain(self.poly(poly))
        return poly not in self.sums, _is_all_negative(poly), not text[0].isalpha(), text

    def _terms(self, poly: Poly) -> list[Term]:
        """The positive terms first. Those that share a logarithm, root or denominator are collected."""
        groups: dict[Monomial, dict[Monomial, fmpq]] = {}
        for monomial, c in poly.ordered:
            shared = tuple(pair for pair in monomial if pair[0].op != "var" and pair[0].free)
            groups.setdefault(shared, {})[monomial] = c
        # 1 - x + x^2, but n^2 + n + 1, exp(x) + 1 and x - 1.
        rises = not any(groups) and not poly.free & self.integers and poly.parts.get((), 0) > 0
        order = sorted(groups, key=lambda shared: (-len(shared), _alphabetical(shared)))
        terms = [term for shared in order for term in self._group(groups[shared], rises)]
        if rises:
            return terms if len(poly.free) == 1 else sorted(terms, key=_is_negative)
        return sorted(terms, key=lambda term: (_is_negative(term), not term.free))

    def _group(self, parts: dict[Monomial, fmpq], rises: bool) -> list[Term]:
        """Terms with the same part that is no polynomial: in order of degree, or as one product."""
        direction = 1 if rises else -1
        by_degree = sorted(
            sorted(parts, key=_alphabetical),
            key=lambda m: direction * sum(k for atom, k in m if atom.op == "var"),
        )
        apart = [self.product(Product(parts[monomial], monomial)) for monomial in by_degree]
        if len(parts) > 1 and any(atom.op != "var" and atom.free for atom, _ in by_degree[0]):
            with suppress(Undecided):
                together = self.product(Product(*factor(Poly(parts))))
                return summands(together) if _length(together) < _length(total(apart)) else apart
        return apart

    def _monomial(self, content: fmpq, powers: Monomial, negated: Container[Term]) -> Term:
        top = [num(abs(content.p))] if abs(content.p) != 1 else []
        bottom = [num(content.q)] if content.q != 1 else []
        exponents = []
        bases: dict[Term, list[fmpq]] = {}
        for atom, power in sorted(powers, key=lambda pair: _place_in_product(pair[0])):
            base = self._factorial(atom)
            if base is None and (inner := exponent(atom)) is not None:
                exponents.append(inner.scaled(as_rational(power)))
                continue
            base = base or (self.poly(-base_poly(atom)) if atom in negated else self._atom(atom))
            bases.setdefault(base, []).append(as_rational(power))
        logarithm = add(exponents)
        exponentials = [
            (
                base,
                times + UNIT.scaled(sum(bases.pop(base, []), fmpq(0))) if base.free else times,
            )  # a^(p - 1)
            for base, times in (self._exponentials(logarithm) if logarithm and logarithm != -UNIT else ())
        ]
        for base, each in bases.items():
            for k in [sum(each, fmpq(0))] if min(each) > 0 else each:  # (t - 1)^(3/2)
                (top if k > 0 else bottom).append(base if abs(k) == 1 else base ** num(abs(k)))
        if logarithm == -UNIT:
            bottom.insert(int(content.q != 1), E)
        for base, times in exponentials:
            is_divisor = base is not E and all(c < 0 for c in times.parts.values())
            (bottom if is_divisor else top).append(base ** self.poly(-times if is_divisor else times))
        top.sort(key=lambda part: tidied(part).op not in ("num", "e"))
        size = tidied(product(top) / product(bottom) if bottom else product(top))
        return -size if content < 0 else size

    def _factorial(self, atom: Term) -> Term | None:
        """n! for exp(loggamma(n + 1)), if n is an integer."""
        if not (self.stays_whole and atom.op == "exp" and atom.args[0].op == "loggamma"):
            return None
        count = atom.args[0].args[0].poly - UNIT
        return make("factorial", self.poly(count)) if Context(self.integers).is_whole(count) else None

    def _exponentials(self, logarithm: Poly) -> list[tuple[Term, Poly]]:
        """The bases and exponents of exp(1 + r*log(x)) as e*x^r, if the claim has such powers."""
        by_base: dict[Term | None, dict[Monomial, fmpq]] = {}
        for monomial, c in logarithm.parts.items():
            logs = [atom for atom, power in monomial if atom.op == "log" and power == 1 and self.has_powers]
            chosen = logs[-1] if logs else None
            by_base.setdefault(chosen, {})[tuple(pair for pair in monomial if pair[0] is not chosen)] = c
        powers = ((E if log is None else self._part(log.args[0]), Poly(p)) for log, p in by_base.items())
        return sorted(powers, key=lambda pair: pair[0] is not E)

    def _atom(self, atom: Term) -> Term:
        if atom.op in ("add", "mul"):
            return self._part(atom)
        return self._indexed(atom, [self._part(arg) for arg in atom.args])

    def _respelt(self, node: Term, args: list[Term]) -> Term:
        """A sum that the kernel wrote out gets our order of terms."""
        if node.op == "add" and node.free and node not in self.written and not defined(node):
            return min(self.poly(EMPTY.normal(node)), make("add", *args), key=_length)
        return self._indexed(node, args)

    def _indexed(self, node: Term, args: list[Term]) -> Term:
        """The node with these arguments. A sum gets the claim's index, where that is free to use."""
        if node.op != "sum":
            return make(node.op, *args) if args else node
        body, index, low, high = args or node.args
        if self.index and self.index.value not in node.free:
            body, index = substitute(body, {index.value: self.index}), self.index
        return make("sum", body, index, low, high)

    def _part(self, term: Term) -> Term:
        return self.poly(term.poly) if term.args and term.poly is not None else term


def _place_in_product(atom: Term) -> tuple[int, str]:
    """Constants, variables by name, brackets and then functions, as in pi*a*x*(1 + x)*log(x)."""
    if atom.op == "var":
        return 1, atom.value.lower()
    return 0 if atom.op in ("num", "pi") else 2 if atom.op == "add" else 3, ""
