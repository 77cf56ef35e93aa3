"""Small general lemmas, each applied to terms. They keep long formulas away from the search."""

from __future__ import annotations

from ...kernel.claim import Claim
from ...kernel.functions import log
from ...kernel.terms import ONE, Term, num, rel, substitute, total, var
from ...search.engine.goal import Plan
from ...search.outlines import in_turn, lemma

A, B, C = var("a_aux"), var("b_aux"), var("c_aux")


def applied(statement: Term, *needs: Term, by: Plan | None = None, **values: Term) -> Plan:
    """A lemma in A, B and C."""
    return lemma(Claim(statement, needs), {name + "_aux": value for name, value in values.items()}, by)


def chain(a: Term, first: str, b: Term, second: str, c: Term) -> Plan:
    """From a >= b >= c, where either may be strict, to the ends."""
    op = ">" if ">" in (first, second) else ">="
    return applied(rel(A, op, C), rel(A, first, B), rel(B, second, C), a=a, b=b, c=c)


def exponentiating(a: Term, b: Term) -> Plan:
    """From log(a) > log(b) to a > b."""
    needs = rel(A, ">", 0), rel(B, ">", 0), rel(log(A), ">", log(B))
    return applied(rel(A, ">", B), *needs, by=Plan("compare", (log(A),)), a=a, b=b)


def raising(a: Term, op: str, b: Term, exponent: Term) -> list[Plan]:
    """Raise both sides of a relation to a positive power. The smaller side must not be negative."""
    if exponent is ONE:
        return []
    k = exponent if not exponent.free else C
    needs = [rel(A, op, B), rel(B if op[0] == ">" else A, ">" if exponent.free else ">=", 0)]
    needs += [rel(C, ">", 0)] if exponent.free else []
    values = {"a": a, "b": b} | ({"c": exponent} if exponent.free else {})
    return [applied(rel(A**k, op, B**k), *needs, by=None, **values)]


def rooting(y: Term, op: str, z: Term, exponent: Term) -> list[Plan]:
    """From y against z^(1/exponent) to y^exponent against z."""
    if exponent is ONE:
        return []
    k, positive = (C, [rel(term, ">", 0) for term in (A, B, C)]) if exponent.free else (exponent, [])
    root = B ** (1 / k if exponent.free else num(1 / k.value))
    needs = *positive, rel(A, ">=", 0), rel(B, ">=", 0), rel(A, op, root)
    values = {"a": y, "b": z} | ({"c": exponent} if exponent.free else {})
    return [applied(rel(A**k, op, B), *needs, by=in_turn(raising(A, op, root, k)), **values)]


def sharing(op: str, shares: list[tuple[Term, Term]]) -> Plan:
    """Shares that add up to at most 1 still do when each is raised to its power, which is at least 1."""
    names = [var(f"w{index}_aux") for index in range(len(shares))]
    powers = [(w, k) for w, (_, k) in zip(names, shares, strict=True)]
    smaller = [
        applied(rel(A**k, "<=", A), rel(A, ">=", 0), rel(A, "<=", 1), a=w) for w, k in powers if k is not ONE
    ]
    splits = [Plan("split", (rel(w**k, "<=", w),)) for w, k in powers if k is not ONE]
    needs = (*(rel(w, ">=", 0) for w in names), rel(1, op, total(names)))
    claim = Claim(rel(1, op, total(w**k for w, k in powers)), needs)
    return lemma(
        claim,
        {w.value: share for w, (share, _) in zip(names, shares, strict=True)},
        in_turn(smaller + splits),
    )


def beyond(gap: Term, v: Term, op: str, edge: Term, least: Term, size: Term, *more: Term) -> Plan:
    """`gap`, in A and C, rises with A from `least` on, so it is positive past an edge where it is >= 0."""
    needs = rel(B, ">=", least), rel(substitute(gap, {A.value: B}), ">=", 0), rel(A, op, B)
    return applied(rel(gap, op, 0), *needs, *more, a=v, b=edge, c=size)
