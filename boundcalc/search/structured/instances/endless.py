"""Ranges with no end, as in `a_t > 0 for t >= 1`. There a function follows a rule, and has no table."""

from __future__ import annotations

from collections.abc import Iterator

from ....kernel.claim import Claim
from ....kernel.instances.folding import folded, put
from ....kernel.meaning.kinds import Kinds
from ....kernel.terms import BINDERS, INF, RELATIONS, Term, all_of, conjuncts, make, num, subterms

_LAST_INDEX = 50  # a literal index up to this one gets a value of its own
_PROBES = 7  # points at which the far part of a range is tried
_STEPS = [num(1), num(0), num(2), num(1, 2), num(5), num(1, 10), num(20)]  # exp(20^2) is still a float
_SHARES = [num(1, 2), num(0), num(1), num(1, 4), num(3, 4), num(1, 100), num(99, 100)]


class Endless:
    def __init__(self, claim: Claim, kinds: Kinds) -> None:
        self.eventually: set[Term] = set()  # functions that follow their rule beyond the horizon
        self.everywhere: set[Term] = set()  # and those that do so at all arguments
        self.summed: set[Term] = set()  # those in an infinite sum, which converges if their rule is 0
        self.definitions: dict[Term, tuple[tuple[Term, ...], Term]] = {}
        for node in kinds.nodes:
            if node.op in BINDERS and (node.args[3] is INF or _is_real(node)):
                self._note(node)
        for part in conjuncts(all_of(claim.hypotheses)):
            self._note_definition(part)
        literals = (
            arg.value for node in kinds.nodes if node.op == "apply" for arg in node.args if arg.op == "num"
        )
        self.last_index = max((int(k.ceil()) for k in literals if k <= _LAST_INDEX), default=0)
        self.collected = _collected_sets(claim, kinds)

    def _note(self, binder: Term) -> None:
        body, index = binder.args[:2]
        for node in subterms(body, inside_binders=True):
            if node.op == "apply" and index.value in node.free:
                (self.everywhere if _is_real(binder) else self.eventually).add(node.args[0])
                self.summed.update(node.args[:1] if binder.op == "sum" else ())

    def _note_definition(self, hypothesis: Term) -> None:
        indices = set()
        while hypothesis.op == "forall":
            indices.add(hypothesis.args[1])
            hypothesis = hypothesis.args[0]
        for name, formula in (hypothesis.args, hypothesis.args[::-1]) if hypothesis.op == "==" else ():
            is_typical = (
                name.op == "apply" and set(name.args[1:]) == indices and len(name.args) == len(indices) + 1
            )
            if indices and is_typical and name.args[0] not in subterms(formula, inside_binders=True):
                self.definitions.setdefault(name.args[0], (name.args[1:], formula))


def _is_real(binder: Term) -> bool:
    return binder.args[2].op in ("open", "closed") or binder.args[2] is -INF


def _collected_sets(claim: Claim, kinds: Kinds) -> set[Term]:
    """Sets of which the claim only assumes that they hold something. Each holds just that."""
    sets = {node.args[0] for node in kinds.nodes if node.op == "set"}
    waiting, others = list(claim.hypotheses) if sets else [], [claim.statement]
    while waiting:
        formula = waiting.pop()
        if formula.op == "and":
            waiting += formula.args
        elif formula.op == "forall":
            waiting.append(formula.args[0])
            others += formula.args[2:]
        else:
            others += [formula.args[0], *formula.args[1].args[1:]] if formula.op == "member" else [formula]
    return sets - set(subterms(make("tuple", *others), inside_binders=True)) if sets else sets


def probed(formula: Term) -> Term:
    """An unrolled formula, with each `forall` that is left replaced by a few of its cases."""
    if formula.op in RELATIONS:
        return formula
    if formula.op == "forall":
        return all_of(_case(formula, probe, 1) for probe in range(_PROBES))
    return make(formula.op, *map(probed, formula.args))


def _case(formula: Term, probe: int, depth: int, values: dict[Term, Term] | None = None) -> Term:
    values = values or {}
    if formula.op in RELATIONS:
        return put(formula, values)
    if formula.op != "forall":
        return make(formula.op, *(_case(part, probe, depth, values) for part in formula.args))
    body, index, low, high = formula.args
    point = list(_points(low, high))[(probe * depth + depth - 1) % _PROBES]
    return _case(body, probe, depth + 1, values | {index: put(point, values)})


def _points(low: Term, high: Term) -> Iterator[Term]:
    left, right = (end.args[0] if end.op in ("open", "closed") else end for end in (low, high))
    is_real = low.op in ("open", "closed")
    for place, (step, share) in enumerate(zip(_STEPS, _SHARES, strict=True)):
        if not is_real:
            step = folded("ceil", [step])
        elif "open" in (low.op, high.op) and place in (1, 2) and (left is not -INF or right is not INF):
            step, share = num(place + 2), num(place, 3)
        if left is -INF:
            yield (step if place % 2 else -step) if right is INF else right - step
        elif right is INF:
            yield left + step
        else:
            yield left + share * (right - left) if is_real else make("min", left + step, right)
