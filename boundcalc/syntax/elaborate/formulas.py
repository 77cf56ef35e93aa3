"""Relations, chains, membership, `and` and `or`, and quantifiers."""

from __future__ import annotations

from itertools import pairwise

from ...kernel.claim import is_whole
from ...kernel.errors import InputError
from ...kernel.operators import FORMULA, OPERATORS
from ...kernel.terms import INF, Term, all_of, any_of, make, rel
from ..read.spelling import COMPARISONS, DEFINING
from ..read.tree import TOUCHING, Node, cells_of, holds_formula, is_group, items_of, spanning, unbraced
from ..write.plain import plain
from .applications import ORDERS
from .binders import approach, tends
from .complaints import unexpected
from .constructs import binder_call
from .probability import complement, quantified
from .ranges import read_ranges
from .scope import Mode, Scope, not_understood
from .sets import counted, limit, membership
from .symbols import name_of, symbol_of

_ADJECTIVES = {"positive": ">", "nonnegative": ">=", "negative": "<", "nonzero": "!="}
_DIRECTIONS = {"<": "<", "<=": "<", "lesssim": "<", ">": ">", ">=": ">", "gtrsim": ">", "!=": "!"}
_MISSING = "missing relation: <, <=, >, >=, == or != should come here"


def is_formula(term: Term) -> bool:
    return term.op in OPERATORS and OPERATORS[term.op].gives == FORMULA


def states_something(node: Node) -> bool:
    """Whether the tree is a formula rather than a term."""
    return holds_formula(unbraced(node))


def formula(node: Node, scope: Scope) -> Term:
    kind = node.kind
    if kind == "chain":
        return _chain(node, [], scope)
    if kind == "group" and node.text in ("()", "{}", "[]", "\\{\\}") and states_something(node.children[0]):
        return formula(node.children[0], scope)
    if kind in ("list", "semicolons"):
        return all_of(listed(node, scope))
    if kind in ("conjunction", "disjunction") or (kind == "conditioned" and not node.source.latex):
        parts = [
            formula(part, scope) for part in node.parts if part.kind != "empty" or part is node.parts[-1]
        ]
        for joint, before, after in zip(node.joints, parts, parts[1:], strict=False):
            if (
                joint.text == r"\wedge"
                and before.op[0] == after.op[0]
                and before.args[1].free
                and not scope.paper
            ):
                raise joint.error(r"ambiguous: 'and', or a minimum; write \land or \min")
        return all_of(parts) if kind == "conjunction" else any_of(parts)
    if kind == "implication":
        return _implication(node, scope)
    if kind == "quantified":
        return _quantified(node, scope)
    if kind == "row" and holds_formula(node):
        return _call(node.children[0], node.children[1], scope)
    if kind in ("colons", "conditioned"):
        raise unexpected(node.joints[0])
    if kind == "empty":
        raise node.error("missing operand: the formula is empty")
    scope.term(node)
    raise node.error(_MISSING)


def _call(name: Node, bracket: Node, scope: Scope) -> Term:
    if name.text == "forall":
        return binder_call("forall", bracket, scope)
    arguments = [scope.term(cell) for cell in cells_of(bracket.children[0])]
    if len(arguments) != len(OPERATORS[name.text].takes):
        raise bracket.error(f"wrong number of arguments: {name.text} takes {len(OPERATORS[name.text].takes)}")
    return make(name.text, *arguments)


def listed(node: Node, scope: Scope) -> list[Term]:
    """Formulas parted by commas. In `a, b > 0` the relation applies to both."""
    cells = [
        cell for part in (node.parts if node.kind == "semicolons" else (node,)) for cell in cells_of(part)
    ]
    cells = [cell for cell in cells if cell.kind != "empty"] or cells
    found: list[Term] = []
    names: list[Node] = []
    while cells:
        cell = cells.pop(0)
        if cell.kind == "conjunction" and cells and name_of(cell.parts[-1]):  # x > 0 and k, n in Z
            cell, *others = cell.parts
            cells[:0] = others
        if not states_something(cell):
            if symbol_of(cell) is None or not cells:
                scope.term(cell)
                raise cell.error(_MISSING)
            names.append(cell)
        elif (counting := _counting(cell, cells, names, scope)) is not None:
            found.append(counting)
            names = []
        else:
            part = _with_subjects(cell, names, scope)
            if found and scope.mode is Mode.TYPED:
                _refuse_shared_ends(found[-1], part, cell)
            found.append(part)
            names = []
    return found


def _counting(cell: Node, later: list[Node], names: list[Node], scope: Scope) -> Term | None:
    """`t = 1, ..., T`."""
    if cell.kind != "chain" or [sign.text for sign in cell.joints] != ["=="]:
        return None
    count = next((place for place, other in enumerate(later) if states_something(other)), len(later))
    if (span := counted((cell.parts[1], *later[:count]), scope) if count else None) is None:
        return None
    del later[:count]
    return all_of(fact for name in (*names, cell.parts[0]) for fact in span.facts(scope.term(name)))


def _with_subjects(cell: Node, names: list[Node], scope: Scope) -> Term:
    if not names:
        return formula(cell, scope)
    if cell.kind in ("conjunction", "disjunction"):
        parts = [_with_subjects(cell.parts[0], names, scope), *(formula(p, scope) for p in cell.parts[1:])]
        return all_of(parts) if cell.kind == "conjunction" else any_of(parts)
    if cell.kind != "chain" or symbol_of(cell.parts[0]) is None:
        raise names[0].error("a list of names needs one relation after it, as in a, b > 0", cell)
    return _chain(cell, names, scope)


def _refuse_shared_ends(before: Term, after: Term, place: Node) -> None:
    """`0 < p, q < 1` may bound both names on both sides, or each on one."""
    after = after.args[0] if after.op == "and" and after.args else after
    if before.op[0] in "<>" and before.op[0] == after.op[0]:
        (low, one), (other, high) = before.args, after.args
        if one.op == other.op == "var" and len({low, one, other, high}) == 4:
            both = [all_of([make(before.op, low, x), make(after.op, x, high)]) for x in (one, other)]
            message = f"ambiguous: '{plain(all_of(both))}' or '{plain(before)} and {plain(after)}'"
            raise place.error(f"{message}; write the one that is meant")


def _chain(node: Node, others: list[Node], scope: Scope) -> Term:
    sides, signs = list(node.parts), list(node.joints)
    for sign in signs:
        if sign.children and not scope.paper and not _names_constants(sign, scope):
            raise sign.error("unsupported: a script on a relation; remove it")
    if sides[0].kind == "empty":
        raise sides[0].error("missing operand: the left side")
    if tends(node):
        return all_of(_tending(subject, node, scope) for subject in (*others, sides[0]))
    is_above = signs[0].text == "<" and _is_infinite(sides[0], -INF, scope)
    sides, signs = sides[is_above:], signs[is_above:]
    is_below = bool(signs) and signs[-1].text == "<" and _is_infinite(sides[-1], INF, scope)
    if is_below:
        sides, signs = sides[:-1], signs[:-1]
    subjects = [scope.term(subject) for subject in (*others, sides[0])]
    _refuse_mixed(signs, scope)
    # A number is finite once it has a value, but a limit may be infinite.
    found = [rel(x, ">", -INF) for x in subjects if is_above and x.op.startswith("lim")]
    for sign, side in zip(signs, sides[1:], strict=True):
        if side.kind == "empty":
            raise side.error(f"missing operand: the right side of {sign.text}")
        if sign.text == "in" and _is_order(side, scope):
            found += [rel(x, "==", scope.term(side)) for x in subjects]
        elif sign.text in ("in", r"\notin", "is"):
            if sign is not signs[-1]:
                raise unexpected(signs[-1])
            facts = _description(subjects, side) if sign.text == "is" else membership(subjects, side, scope)
            found += [complement(all_of(facts))] if sign.text == r"\notin" else facts
        elif sign.text in COMPARISONS or sign.text in DEFINING:
            is_limit = all(x.op.startswith("lim") for x in subjects)
            value = limit(side, scope) if is_limit else scope.term(side)
            found += [make("==" if sign.text in DEFINING else sign.text, x, value) for x in subjects]
            subjects = [value]
        else:
            raise unexpected(sign)
    found += [rel(x, "<", INF) for x in subjects if is_below and x.op.startswith("lim")]
    return all_of(found if signs or found else [rel(x, "==", x) for x in subjects])


def _names_constants(sign: Node, scope: Scope) -> bool:
    r"""Whether it is as in `\lesssim_{d,p}`, whose constant may depend on d and p."""
    script = sign.children[0]
    names = [name_of(cell) for cell in cells_of(unbraced(script))]
    is_below = sign.source.text[sign.start : script.start].rstrip().endswith("_")
    if sign.text not in ("lesssim", "gtrsim", "asymp") or None in names or not is_below or sign.children[1:]:
        return False
    scope.evidence.constants.update(filter(None, names))
    return True


def _is_order(side: Node, scope: Scope) -> bool:
    """`f in O(g)` says the same as `f = O(g)`."""
    name, *rest = items_of(side)
    return (
        name_of(name) in ORDERS and [item.text for item in rest] == ["()"] and scope.mode is not Mode.PRINTED
    )


def _is_infinite(side: Node, infinity: Term, scope: Scope) -> bool:
    return items_of(side)[-1].kind == "inf" and len(items_of(side)) <= 2 and limit(side, scope) is infinity


def _tending(subject: Node, node: Node, scope: Scope) -> Term:
    variable = scope.term(subject)
    if variable.op != "var":
        raise not_understood(node, r"unsupported: only a variable can tend to a point; write \lim")
    return make("tends", variable, *approach(node, scope))


def _refuse_mixed(signs: list[Node], scope: Scope) -> None:
    for sign in signs:
        if sign.spelt == "!=" and sign.gap == TOUCHING and "!" in sign.source.text.replace("!=", ""):
            raise sign.error("ambiguous: 'not equal', or a factorial and '='; put a space before != or =")
    directed = [sign for sign in signs if sign.text in _DIRECTIONS]
    for one, other in pairwise(directed):
        if (_DIRECTIONS[one.text] != _DIRECTIONS[other.text] or one.text == "!=") and not scope.paper:
            raise one.error(f"mixed chain: {one.text} with {other.text}; join them with 'and'", other)


def _description(subjects: list[Term], side: Node) -> list[Term]:
    """`n is a positive integer`."""
    facts: list[Term] = []
    for word in items_of(side):
        if word.text in _ADJECTIVES:
            facts += [rel(subject, _ADJECTIVES[word.text], 0) for subject in subjects]
        elif word.text in ("integer", "whole"):
            facts += map(is_whole, subjects)
        elif word.text not in ("a", "an"):
            raise word.error("expected 'positive', 'nonnegative' or 'an integer'")
    if not facts:
        raise side.error("expected 'positive', 'nonnegative' or 'an integer'")
    return facts


def implication_parts(node: Node) -> tuple[Node, Node]:
    """What is assumed and what follows."""
    if len(node.parts) > 2:
        raise node.joints[1].error(
            "ambiguous: each may follow from the one before, or the last from all; check each step by itself,"
            " or join the hypotheses with 'and'"
        )
    if node.joints[0].text == "iff":
        raise not_understood(node.joints[0], "unsupported: an equivalence; check each direction by itself")
    one, other = node.parts
    return (one, other) if node.joints[0].text == "implies" else (other, one)


def _implication(node: Node, scope: Scope) -> Term:
    assumed, concluded = implication_parts(node)
    return any_of([complement(formula(assumed, scope)), formula(concluded, scope)])


def _quantified(node: Node, scope: Scope) -> Term:
    """`A for t in [T]`, `for all t in [T]: A`, and `A if B`."""
    body, clauses = node.parts[0], list(zip(node.joints, node.parts[1:], strict=True))
    if body.kind == "empty":
        word, last = clauses.pop()
        head, body = split_prefix(last)
        if head is None and not clauses and word.text != "exists":
            return formula(body, scope)  # a range with nothing said about it, such as "for all x > 0"
        clauses += [(word, head)] if head else []
        if head is None:
            raise word.error("expected a colon between the range and what holds on it")
    return _under(clauses, body, scope)


def split_prefix(node: Node) -> tuple[Node | None, Node]:
    """The range and the formula that follow a leading "for all"."""
    if node.kind == "colons":
        return (
            node.parts[0] if len(node.parts) == 2 else spanning("colons", node.children[:-2])
        ), node.parts[-1]
    if node.kind == "list" and len(node.parts) > 1 and _is_about_members(node.parts[-1]):
        return (node.parts[0] if len(node.parts) == 2 else spanning("list", node.children[:-2])), node.parts[
            -1
        ]
    return None, node


def _is_about_members(node: Node) -> bool:
    """Whether it says more than a range does."""
    if node.kind != "chain":
        return states_something(node)
    names = [name_of(part) for part in node.parts]
    has_call = any(
        is_group(part, "()", "[]") and part.gap == TOUCHING
        for side in node.parts
        for part in items_of(side)[1:]
    )
    return has_call or not any(name and "_" not in name for name in names) or "_" in node.parts[0].spelt


def _under(clauses: list[tuple[Node, Node]], body: Node, scope: Scope) -> Term:
    if not clauses:
        return formula(body, scope)
    (word, clause), *rest = clauses
    if word.text == "where":
        raise word.error(
            f"ambiguous: '{word.spelt}' may add a hypothesis or give a range; write 'and' or 'for'"
        )
    if word.text == "if":
        return any_of([complement(formula(clause, scope)), _under(rest, body, scope)])
    ranges = read_ranges(clause, scope)
    if word.text == "integer":
        ranges = ranges.as_integers()
    with scope.binding(ranges.names):
        inner, condition = _under(rest, body, scope), ranges.condition(scope)
    return quantified(word.text, inner, condition, ranges, scope)


def require_term(term: Term) -> Term:
    if is_formula(term):
        raise InputError(f"expected a value, not the relation {plain(term)}")
    return term


def require_formula(term: Term) -> Term:
    if not is_formula(term):
        raise InputError(f"missing relation: {plain(term)} needs <, <=, >, >=, == or != and another side")
    return term
