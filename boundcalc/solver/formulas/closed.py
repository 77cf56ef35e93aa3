"""Closed forms for a threshold: a root of a quadratic at most, or a value of Lambert's W."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ...kernel.terms import OPPOSITE, rel
from ...search.algebra import Unsupported, power, written
from .lambert import Lambert
from .normal import NormalForm
from .powers import is_solvable, roots
from .proposal import Proposal
from .setting import L


def proposals(form: NormalForm) -> Iterator[Proposal]:
    with suppress(Unsupported):
        if any(c.has(L) for _, c in form.terms):
            if lambert := Lambert.of(form):
                yield lambert.closed_form()
        elif is_solvable(form.terms):
            yield _algebraic(form)


def _algebraic(form: NormalForm) -> Proposal:
    setting, y = form.setting.branch(), written(form.change.y)
    (r, b), *rest = form.terms
    is_linear = not rest and r == 1
    before = [] if is_linear or setting.implies(rel(y, ">", 0)) else [rel(y, ">", 0)]
    if not rest and not is_linear:
        setting.positive(b, strictly=False)
    elif rest and setting.sign(rest[0][1]) <= 0:  # there are two roots, and it fails only between them
        setting.require(rel(written(power(b, 2)), ">", written(-4 * rest[0][1])))
        before = [rel(y ** written(r), ">=", written(b / 2))]
    root = roots(form.terms)[0]
    holds, fails = (partial(form.outline, form.terms, root, op) for op in (form.op, OPPOSITE[form.op]))
    bound = written(form.change.back(root.value))
    return Proposal(bound, tuple(setting.conditions), holds, before=tuple(before), converse=fails)
