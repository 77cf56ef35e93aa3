"""Which names are vectors and which are random, where the user has not said so of all of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

from ...kernel.errors import InputError
from ...kernel.meaning.kinds import ALL_REALS
from ...kernel.terms import BINDERS, ZERO, Term, subterms
from ..write.plain import plain
from .arrays import is_listed, key_of
from .probability import MEASURES

# These are vectors exactly when their first argument is.
_LINEAR = frozenset({"neg", "div", "sum", "expect", "integral", "lim"})
_UNSORTED = frozenset({"apply", "set", "symbol", "member", "and", "or", "open", "closed", "occurs", "fails"})
_SCRIPTED = re.compile(r"`[^#]+?(?:[_^]\{\(?#(?:, #)*\)?\})+`")  # as `x_{#}^{(#)}`


def _nodes(formulas: Iterable[Term]) -> list[Term]:
    return list(
        dict.fromkeys(node for formula in formulas for node in subterms(formula, inside_binders=True))
    )


class _Sorts:
    """Whether each term is a vector, spread through the formulas until nothing more follows."""

    def __init__(self, nodes: list[Term], lenient: bool) -> None:
        self.nodes, self.lenient = nodes, lenient
        self.known: dict[Term | str, bool] = {}

    def of(self, term: Term) -> bool | None:
        return self.known.get(key_of(term) or term)

    def set(self, term: Term, is_vector: bool | None) -> None:
        if is_vector is None or term is ZERO:
            return
        if self.known.setdefault(key_of(term) or term, is_vector) != is_vector and not self.lenient:
            raise InputError(
                f"ambiguous: {plain(term)[:80]} is used both as a vector and as a number; list the vectors in"
                " `vectors`, and write inner(x, y) for a product of two"
            )

    def unite(self, terms: Sequence[Term]) -> None:
        sorts = [sort for term in terms if (sort := self.of(term)) is not None]
        for term in terms if sorts else ():
            self.set(term, max(sorts))

    def spread(self) -> None:
        count = -1
        while count != len(self.known):
            count = len(self.known)
            for node in self.nodes:
                self._apply(node)

    def spread_to_arguments(self) -> None:
        """Where a hypothesis has f(y) for every vector y, the x of f(x) is a vector too."""
        points = {node.args[1] for node in self.nodes if node.op == "forall" and self.of(node.args[1])}
        places = [
            ((node.args[0], place), arg)
            for node in self.nodes
            if points and node.op == "apply"
            for place, arg in enumerate(node.args)
        ]
        of_vectors = {place for place, arg in places if arg in points}
        for place, arg in places:
            if place in of_vectors and self.of(arg) is None:
                self.set(arg, True)
                self.spread()

    def _apply(self, node: Term) -> None:
        op, args = node.op, node.args
        if op == "var" or op in _UNSORTED:
            return
        if op == "mul":
            self._product(node)
            return
        alike = {"add": (node, *args), "==": args, "!=": args, "piecewise": (node, *args[1:])}.get(op, ())
        alike = (node, args[0]) if op in _LINEAR else alike
        vectors = args[: {"norm": 1, "inner": 2}.get(op, 0)]
        self.unite(alike)
        for vector in vectors:
            self.set(vector, True)
        is_index_free = op in BINDERS and args[2].op == "set" or op == "forall" and args[2:] == ALL_REALS
        others = args[:1] if op in (*MEASURES, "norm", "inner") or is_index_free else args
        for part in (node, *others):
            if part not in alike and part not in vectors:
                self.set(part, False)

    def _product(self, node: Term) -> None:
        vectors = [arg for arg in node.args if self.of(arg)]
        unsure = [arg for arg in node.args if self.of(arg) is None and arg is not ZERO]
        if vectors:
            self.set(node, True)
        if vectors or self.of(node) is False:
            for place, arg in enumerate(node.args):
                if not vectors or place != node.args.index(vectors[0]):
                    self.set(arg, False)
        elif not unsure and ZERO not in node.args:
            self.set(node, False)
        elif self.of(node) and len(unsure) == 1:
            self.set(unsure[0], True)

    def doubts(self) -> Iterator[list[Term]]:
        """The factors of each product that is a vector, where any of them may be the one."""
        for node in self.nodes:
            is_open = node.op == "mul" and self.of(node) and not any(map(self.of, node.args))
            if is_open and (unsure := [a for a in node.args if self.of(a) is None and a is not ZERO]):
                yield unsure


def vectors_in(
    formulas: Sequence[Term], known: Set[str], declared: bool, lenient: bool = False
) -> frozenset[str]:
    r"""The names that must be vectors, such as x and y in `\|x - 2y\|`.

    In `\|\eta g\|` either may be, which is an error. `declared` says that the user has listed the vectors.
    """
    nodes = _nodes(formulas)
    if not known and not any(node.op in ("norm", "inner") for node in nodes):
        return frozenset()
    sorts = _Sorts(nodes, lenient)
    if lenient:  # the s that is a state in one place may count epochs in another
        sorts.spread()
    for key in filter(None, map(key_of, nodes)):
        if is_listed(key, known):
            sorts.known.setdefault(key, True)
    sorts.spread()
    sorts.spread_to_arguments()
    for unsure in sorts.doubts():
        functions = [
            factor for factor in unsure if factor.op == "apply" and not factor.args[0].value.endswith("]")
        ]
        if not lenient and not (declared and len(functions) == 1):
            names = " and ".join(plain(factor)[:40] for factor in unsure)
            raise InputError(f"ambiguous: which of {names} is the vector; list the vectors in `vectors`")
        sorts.set((functions or unsure)[-1], True)
        sorts.spread()
    if not lenient:
        _refuse_matrices(sorts)
    return frozenset(key for key, is_vector in sorts.known.items() if is_vector and isinstance(key, str))


def _refuse_matrices(sorts: _Sorts) -> None:
    """A capital letter that does nothing but multiply vectors may well be a matrix."""
    capitals, numbers = {}, set()
    for node in sorts.nodes:
        for arg in node.args:
            if (key := key_of(arg)) and key[0].isupper() and sorts.of(arg) is False:
                if node.op == "mul" and sorts.of(node):
                    capitals[key] = arg
                else:
                    numbers.add(key)
    for key in sorted(capitals.keys() - numbers):
        raise InputError(
            f"ambiguous: {key} may be a number or a matrix;"
            f" add the hypothesis '{key} in R' or '{key} in R^(d*d)'"
        )


def _keys(term: Term, outside_only: bool = False) -> set[str]:
    """The names in a term, but for indices that it binds and those in a label."""
    if term.op in MEASURES:
        return set() if outside_only else _keys(term.args[0])
    found = set().union(*(_keys(arg, outside_only) for arg in dict.fromkeys(term.args)))
    if term.op in BINDERS:
        found.discard(term.args[1].value)
    return found | {key} if (key := key_of(term)) else found


def _totals(formula: Term, bound: frozenset[str] = frozenset()) -> Iterator[tuple[Term, set[str]]]:
    """Each expectation, probability or variance, and the names in it."""
    if formula.op in MEASURES:
        yield formula, _keys(formula) - bound
    bound = bound | {formula.args[1].value} if formula.op in BINDERS else bound
    for arg in dict.fromkeys(formula.args):
        yield from _totals(arg, bound)


def random_in(
    statements: Sequence[Term],
    hypotheses: Sequence[Term],
    known: Set[str],
    declared: bool,
    inside: Mapping[str, Set[str]],
    lenient: bool = False,
) -> frozenset[str]:
    """Unless the user has listed them, a name under an expectation is random if no statement has it outside.

    `inside` gives the names that each opaque term holds in its template: it is random if one of them is.
    """
    formulas = [*statements, *hypotheses]
    nodes = _nodes(formulas)
    if not known and not any(node.op in MEASURES for node in nodes):
        return frozenset()
    keys = set(filter(None, map(key_of, nodes)))
    found = {key for key in keys if is_listed(key, known)}
    found |= {key for node in nodes if node.op in ("occurs", "fails") and (key := key_of(node.args[0]))}
    totals = [total for formula in formulas for total in _totals(formula)]
    if not declared:
        found |= _inferred(statements, hypotheses, totals, nodes, _counters(nodes) if lenient else set())
    if lenient and not any(any(_totals(statement)) for statement in statements):
        # Were X held fixed because a step has it bare, P[X > t] < 1 would say that X is at most t.
        averaged = (names - _keys(h, outside_only=True) for h in hypotheses for _, names in _totals(h))
        found |= set().union(*averaged) - _counters(nodes)
    found = _with_dependents(found, statements, hypotheses, _counters(nodes), lenient)
    found |= {key for key in keys if any(is_listed(name, {*found, *known}) for name in inside.get(key, ()))}
    for total, names in totals if not declared else ():
        if lenient and not names & found:
            found |= names - _counters(nodes) or names
        elif names and not names & found:
            raise InputError(
                f"ambiguous: nothing in {plain(total)[:80]} is random, since the statement also has"
                f" {', '.join(sorted(names))} outside; list the random names in `random`"
            )
    only_bound = {node.args[1].value for node in nodes if node.op in BINDERS}
    only_bound = only_bound.difference(*(formula.free for formula in formulas))
    return frozenset(found - only_bound if lenient else found)


def _with_dependents(
    random: set[str],
    statements: Sequence[Term],
    hypotheses: Sequence[Term],
    counters: Set[str],
    lenient: bool,
) -> set[str]:
    """What an equation defines by a random name is random too. To hold Y fixed in Y = 2*X would fix X.

    A horizon stays fixed, since T = sum(N[i], i, 1, K) does not define it.
    """
    outside = set().union(*(_keys(statement, outside_only=True) for statement in statements))
    for equation in (equation for hypothesis in hypotheses for equation in _equations(hypothesis)):
        name, sources = key_of(equation.args[0]), _keys(equation.args[1], outside_only=True) & random
        if name and name not in counters and sources and random.isdisjoint(_keys(equation.args[0])):
            if name in outside and not lenient:
                raise InputError(
                    f"ambiguous: {plain(equation)[:80]} makes {name} depend on {min(sources)}, which is"
                    f" random; list {name} in `random`, or if it is fixed, swap the sides of that equation"
                )
            return _with_dependents(random | {name}, statements, hypotheses, counters, lenient)
    return random


def _equations(formula: Term) -> Iterator[Term]:
    if formula.op == "==":
        yield formula
    for part in formula.args if formula.op in ("and", "forall") else ():
        yield from _equations(part)


def _counters(nodes: list[Term]) -> set[str]:
    """In a paper the limit of a sum and a small letter in a subscript are seldom random."""
    limits = (end for node in nodes if node.op in BINDERS for end in node.args[2:])
    members = (n for n in nodes if n.op == "apply")
    members = (n for n in members if "[#" in n.args[0].value or _SCRIPTED.fullmatch(n.args[0].value))
    indices = (arg for member in members for arg in member.args[1:])
    return {name for end in limits for name in end.free} | {
        name for arg in indices for name in arg.free if name[0].islower()
    }


def _inferred(
    statements: Sequence[Term],
    hypotheses: Sequence[Term],
    totals: list[tuple[Term, set[str]]],
    nodes: list[Term],
    counters: Set[str],
) -> set[str]:
    under = set().union(*(names for _, names in totals))
    found = under.difference(*(_keys(statement, outside_only=True) for statement in statements))
    # A hypothesis such as E[exp(s*X)] <= exp(s^2) shows that s is fixed.
    compared = (_keys(h, outside_only=True) for h in hypotheses if any(_totals(h)))
    fewer = found.difference(*compared)
    found = (fewer if all(names & fewer for _, names in totals if names) else found) - counters
    for node in nodes:  # f in E[f(X)] is a function of what is random, and no random function
        if (
            node.op == "apply"
            and not node.args[0].value.count("[#")
            and any(_keys(arg) & found for arg in node.args[1:])
        ):
            found.discard(key_of(node) or "")
    return found
