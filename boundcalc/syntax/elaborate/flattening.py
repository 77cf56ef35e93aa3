"""Applications as scalar variables, wherever that loses nothing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from itertools import combinations

from ...kernel.claim import Claim
from ...kernel.terms import BINDERS, Term, fresh, make, stem, subterms, var
from ...kernel.terms import replace as replace_subterms
from ..write.plain import plain
from .reading import reads_back

_LONGEST_NAME = 40  # beyond this a numbered name is easier to read


def flatten(claim: Claim) -> Claim:
    """The same claim with a variable for each application of `flat_names`.

    >>> from boundcalc.syntax import read_back
    >>> plain(flatten(Claim(read_back("a[t + 1] <= a[t] + f(x)"))).statement)
    'a_(t+1) <= a_t + f_x'
    """
    names = flat_names(claim)
    if not names:
        return claim
    statement, *hypotheses = (replace_subterms(one, names) for one in (claim.statement, *claim.hypotheses))
    whole = make("and", statement, *hypotheses)
    present = whole.free | {
        stem(node) for node in subterms(whole, inside_binders=True) if node.op == "symbol"
    }

    def renamed(listed: frozenset[str]) -> frozenset[str]:
        new = {name.value for node, name in names.items() if stem(node.args[0]) in listed}
        return frozenset((listed | new) & present)

    kinds = {kind: renamed(getattr(claim, kind)) for kind in ("integers", "random", "vectors", "constants")}
    return replace(claim, statement=statement, hypotheses=tuple(hypotheses), **kinds)


def flat_names(claim: Claim) -> dict[Term, Term]:
    """A variable for each application that is independent of all others.

    That fails for a function with a bound or a random argument, and for `f(x)` beside `f(y)` where the claim
    speaks of x and y, since they may be equal.
    """
    whole = make("and", claim.statement, *claim.hypotheses)
    nodes = list(subterms(whole, inside_binders=True))
    varying = {node.args[1].value for node in nodes if node.op in BINDERS} | claim.random
    families: dict[Term, list[Term]] = {}
    for node in nodes:
        if node.op == "apply":
            families.setdefault(node.args[0], []).append(node)
    labels = {
        node.args[-1] for node in nodes if node.op in ("expect", "variance", "prob", "norm") and node.args[1:]
    }
    labels |= {node.args[2] for node in nodes if node.op == "inner" and node.args[2:]}
    outside = _outside(whole)
    names: dict[Term, Term] = {}
    taken = {node.value for node in nodes if node.op == "var"} | {stem(symbol) for symbol in families}
    for members in families.values():
        inner = (
            n for member in members for arg in member.args[1:] for n in subterms(arg, inside_binders=True)
        )
        is_fixed = not any(
            (n.value if n.op == "var" else n.op == "symbol" and stem(n)) in varying for n in inner
        )
        if (
            is_fixed
            and labels.isdisjoint(members)
            and all(can_differ(*pair, outside) for pair in combinations(members, 2))
        ):
            for member in members:
                names[member] = _name(member, taken)
                taken.add(names[member].value)
    return names


def _outside(term: Term) -> frozenset[Term]:
    """The variables and symbols that stand other than in the arguments of an application."""
    if term.op in ("var", "apply"):
        return frozenset(term.args[:1] or [term])
    return frozenset().union(*map(_outside, dict.fromkeys(term.args)))


def can_differ(one: Term, other: Term, outside: frozenset[Term]) -> bool:
    """Whether some argument differs by a number, or by a name of which the claim says nothing."""
    for a, b in zip(one.args[1:], other.args[1:], strict=True):
        (base_a, shift_a), (base_b, shift_b) = _split(a), _split(b)
        if base_a == base_b and shift_a != shift_b:
            return True
        if any(
            part.op == "var" and part not in outside and part.value not in rest.free
            for own, rest in ((base_a, b), (base_b, a))
            for part in own
        ):
            return True
    return False


def index_key(index: Term) -> Hashable:
    """The same for two sums that differ only in the order of their terms."""
    parts, shift = _split(index)
    return frozenset(Counter(parts).items()), shift


def _split(term: Term) -> tuple[list[Term], object]:
    """The terms of a sum other than its numbers, and the total of those."""
    parts, shift = [], 0
    for part in term.args if term.op == "add" else (term,):
        number, sign = (part.args[0], -1) if part.op == "neg" else (part, 1)
        if number.op == "num":
            shift += sign * number.value
        else:
            parts.append(part)
    return parts, shift


def _name(member: Term, taken: set[str]) -> Term:
    head = stem(member.args[0])
    parts = [re.sub(r"[\s]", "", plain(arg)) for arg in member.args[1:]]
    name = "_".join([head, *(part if part.isalnum() else f"({part})" for part in parts)])
    if head[0] != "`" and len(name) <= _LONGEST_NAME and name not in taken and reads_back(name):
        return var(name)
    return fresh("opaque" if head[0] == "`" else f"{head}_value", taken)
