"""A statement with the hypotheses written around it, and hypotheses that hold over the range of an index."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel.claim import is_whole
from ...kernel.errors import InputError
from ...kernel.terms import (
    BINDERS,
    RELATIONS,
    Term,
    all_of,
    any_of,
    conjuncts,
    make,
    negate,
    rel,
    subterms,
    var,
)
from ..read.tree import APART, Node, cells_of, names_in, spanning
from ..write.plain import plain
from .formulas import formula, implication_parts, listed, require_formula, states_something
from .ranges import read_ranges
from .reading import meaning
from .scope import Scope
from .sets import Span, shifted
from .symbols import name_of

Nest = tuple[Term, ...]  # a binder, after those whose indices its limits need


def statement_of(tree: Node, scope: Scope) -> tuple[Term, list[Term]]:
    """The statement and its hypotheses in `for all A: B`, `A ==> B`, `B for A`, and `B, \\quad A`."""
    hypotheses: list[Term] = []
    if tree.kind == "quantified" and all(word.text != "exists" for word in tree.joints):
        body, *clauses = tree.parts
        if body.kind == "empty":
            head, body = _split(clauses.pop(0), scope)
            clauses.insert(0, head)
        statement, inner = statement_of(body, scope)
        for word, clause in zip(tree.joints, clauses, strict=True):
            hypotheses += _assumed(clause, scope)
            if word.text == "integer":
                hypotheses += [is_whole(var(name)) for name in read_ranges(clause, scope).names]
        return statement, [*hypotheses, *inner]
    if tree.kind == "implication":
        assumed, tree = implication_parts(tree)
        hypotheses.append(require_formula(meaning(assumed, scope)))
    if tree.kind in ("list", "semicolons"):
        tree, conditions = _without_conditions(tree)
        hypotheses += [meaning(condition, scope) for condition in conditions]
    return meaning(tree, scope), hypotheses


def _split(node: Node, scope: Scope) -> tuple[Node, Node]:
    """The hypotheses and the statement after a leading "for all"."""
    if node.kind == "colons" and len(node.parts) == 2:
        return node.parts[0], node.parts[1]
    if node.kind == "implication" and node.parts[0].kind == "list":
        head, last = _split(node.parts[0], scope)
        return head, spanning(node.kind, (last, *node.children[1:]))
    if node.kind == "list" and sum(map(states_something, node.parts)) <= 2:
        return (node.parts[0] if len(node.parts) == 2 else spanning("list", node.children[:-2])), node.parts[
            -1
        ]
    raise node.error("expected a colon between the hypotheses and the statement")


def _assumed(clause: Node, scope: Scope) -> list[Term]:
    """Nothing for "for all x", which only names a variable."""
    if all(name_of(cell) for cell in cells_of(clause)):
        return []
    return listed(clause, scope) if clause.kind == "list" else [formula(clause, scope)]


def _without_conditions(tree: Node) -> tuple[Node, list[Node]]:
    """A range that is set off after a comma is a condition, as it is in print."""
    first, *others = tree.parts
    if not states_something(first) or is_range(first) or not all(map(is_range, others)):
        return tree, []
    if not all(names_in(other) & names_in(first) for other in others):
        return tree, []
    if others[0].gap >= APART and all(map(is_plain_range, others)):
        return first, others
    raise others[0].error(
        f"ambiguous: '{others[0].spelt}' may be a condition or a second claim; write 'for' or 'and' before it"
    )


def is_range(node: Node) -> bool:
    """Whether it bounds a lone name: `x > 0`, `0 <= t <= T` or `x in S`."""
    if node.kind != "chain" or len(node.parts) > 3 or any(sign.text == "==" for sign in node.joints):
        return False
    subject = node.parts[len(node.parts) == 3 or not names_in(node.parts[0])]
    return name_of(subject) is not None


def is_plain_range(node: Node) -> bool:
    """A range that nobody would set out to prove: a membership, or one with a number for an end."""
    ends = node.parts[0], node.parts[-1]
    return is_range(node) and (node.joints[0].text == "in" or not all(map(names_in, ends)))


def nests(formulas: Sequence[Term]) -> dict[str, list[Nest]]:
    """Each range over which each index runs, with the ranges that it lies in."""
    found: dict[str, list[Nest]] = {}
    for formula_ in formulas:
        for nest in _nests(formula_, ()):
            own = found.setdefault(nest[-1].args[1].value, [])
            if not any([b.args[1:] for b in other] == [b.args[1:] for b in nest] for other in own):
                own.append(nest)
    return found


def _nests(term: Term, around: Nest) -> Iterator[Nest]:
    if term.op in BINDERS:
        needed = term.args[2].free | term.args[3].free
        outer: list[Term] = []
        for binder in reversed(around):
            if binder.args[1].value in needed:
                outer.insert(0, binder)
                needed |= binder.args[2].free | binder.args[3].free
        if not term.op.startswith("lim"):
            yield (*outer, term)
        around = (*around, term)
    for arg in dict.fromkeys(term.args):
        if arg.args:
            yield from _nests(arg, around)


def over_ranges(hypothesis: Term, ranges: dict[str, list[Nest]], free: frozenset[str]) -> Term:
    """`a_t > 0` holds over each range that t has. If a statement has t `free`, it also holds as it is."""
    if hypothesis.free.isdisjoint(ranges):
        return hypothesis
    if (own := _with_own_range(hypothesis, ranges, free)) is not None:
        return over_ranges(own, ranges, free)
    parts = []
    for part in conjuncts(hypothesis):
        parts += [part] if part.free & free & ranges.keys() else []
        parts += _quantified(part, ranges)
    return all_of(parts)


def _with_own_range(hypothesis: Term, ranges: dict[str, list[Nest]], free: frozenset[str]) -> Term | None:
    """`a_t > 0, t in [T - 1]`, where the comma stands for "for"."""
    parts = conjuncts(hypothesis)
    for name in sorted(hypothesis.free & ranges.keys() - free):
        index, (low, high) = var(name), ranges[name][0][-1].args[2:]
        bounds = [
            p
            for p in parts
            if index in p.args
            and _is_bound(p)
            and all(name not in side.free or side is index or p is is_whole(index) for side in p.args)
        ]
        rest = [part for part in parts if part not in bounds]
        if (
            not bounds
            or not any(name in part.free for part in rest)
            or _limits(ranges[name][0][-1])[0].op in ("set", "open", "closed")
        ):
            continue
        guards = []
        for bound in map(_rising, bounds):
            if bound.op in ("<", "<=") and bound.args[0] is index:
                high = shifted(bound.args[1], -1) if bound.op == "<" else bound.args[1]
            elif bound.op in ("<", "<="):
                low = shifted(bound.args[0], 1) if bound.op == "<" else bound.args[0]
            elif bound is not is_whole(index):
                guards.append(negate(bound))
        body = any_of([*guards, all_of(part for part in rest if name in part.free)])
        return all_of(
            [make("forall", body, index, low, high), *(part for part in rest if name not in part.free)]
        )
    return None


def _quantified(part: Term, ranges: dict[str, list[Nest]]) -> list[Term]:
    indices = [index for index in ranges if index in part.free]
    if not indices:
        return [part]
    found = []
    for nest in ranges[indices[-1]]:
        if _restates(part, nest[-1]):
            continue
        if (
            nest[-1].op != "sum"
            and _limits(nest[-1])[0].op in ("open", "closed")
            and part.free == {indices[-1]}
            and _is_bound(part)
        ):
            raise InputError(
                f"ambiguous: {plain(part)} bounds an index that has its own range; write it there"
            )
        whole = part
        for binder in reversed(nest):
            whole = make("forall", whole, binder.args[1], *_limits(binder))
        found += _quantified(whole, {k: v for k, v in ranges.items() if k != indices[-1]})
    return found


def _is_bound(part: Term) -> bool:
    """Whether it compares a variable with something that has no unknown function in it."""
    has_function = any(node.op == "apply" for node in subterms(part, inside_binders=True))
    return part.op in RELATIONS and any(side.op == "var" for side in part.args) and not has_function


def _limits(binder: Term) -> tuple[Term, Term]:
    """An integral runs over a real interval. Its ends are left out, since it may be improper there."""
    low, high = binder.args[2:]
    return (make("open", low), make("open", high)) if binder.op == "integral" else (low, high)


def _restates(part: Term, binder: Term) -> bool:
    """Whether the range says it already: `t >= 1`, or that t is an integer."""
    index, (low, high) = binder.args[1], _limits(binder)
    if low.op == "set":
        return part is make("member", index, low)
    is_real = low.op in ("open", "closed")
    span = (
        Span(low.args[0], high.args[0], False, low.op == "open", high.op == "open")
        if is_real
        else Span(low, high, True)
    )
    weak = span._replace(low_open=False, high_open=False)
    if _rising(part) in map(_rising, (*span.facts(index), *weak.facts(index), rel(index, "==", index))):
        return True
    bound = _rising(part)
    is_lower_bound = bound.op in ("<", "<=") and bound.args[1] is index
    return (
        is_lower_bound and bound.args[0].op == span.low.op == "num" and bound.args[0].value < span.low.value
    )


def _rising(relation: Term) -> Term:
    return make(relation.op.replace(">", "<"), *relation.args[::-1]) if relation.op[0] == ">" else relation
