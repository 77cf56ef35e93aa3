"""Normal forms with one term, a power of a logarithm. Each is one of three relations between v and K."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import sympy
from sympy import Mul, S

from ...kernel.claim import Claim
from ...kernel.functions import log as log_of
from ...kernel.terms import ONE, OPPOSITE, E, Term, negate, rel, substitute
from ...search.algebra import Expr, call, exponential, logarithm, power, symbol, written
from ...search.engine.goal import Plan
from ...search.outlines import in_turn
from .lemmas import A, C, applied, beyond, raising
from .logs import linear, raised
from .normal import NormalForm
from .proposal import Proposal
from .setting import L, Y

V, K = symbol(A.value), symbol(C.value)
log = sympy.log


@dataclass(frozen=True)
class Shape:
    """`left >= right` holds for v >= `exact(K)`, and for v >= `elementary(K)` once K >= e."""

    left: Expr
    right: Expr
    exact: Callable[[Expr], Expr]
    elementary: Callable[[Expr], Expr] | None = None  # None where the general method serves


RISING = Shape(V, log(V) + log(K), lambda k: -call("Wm1", -1 / k))  # it holds for every v unless K > e
FALLING = Shape(V, log(K) - log(V), lambda k: call("W", k), lambda k: (b := logarithm(k)) - log(b - log(b)))
PRODUCT = Shape(V * log(V), K, lambda k: k / call("W", k), lambda k: k / log(k / logarithm(k)))


@dataclass(frozen=True)
class Lambert:
    """The normal form says that `shape` holds at K = `size`, with y = unit*v^degree."""

    form: NormalForm
    shape: Shape
    size: Expr
    unit: Expr
    degree: Expr
    outer: Expr  # the power of the logarithm

    @staticmethod
    def of(form: NormalForm) -> Lambert | None:
        if len(form.terms) != 1:
            return None
        ((r, coefficient),), setting = form.terms, form.setting.branch()
        scale, varying = coefficient.as_independent(L, as_Add=False)
        base, k = (varying, S.One) if linear(varying) else varying.as_base_exp()
        if k.has(L) or not (line := linear(base)):
            return None
        (slope, centre), form = line, replace(form, setting=setting)
        scale *= slope if k == 1 else raised(slope, k, setting)
        sign = -1 if k == 1 and setting.sign(scale) < 0 else 1
        q = k / r * setting.sign(k)
        root = Mul(*(power(b, j * r**-1 / q) for b, j in setting.positive(sign * scale)))
        shift = exponential(centre / q)
        if setting.sign(k) < 0:
            return Lambert(form, PRODUCT, root * shift / q, power(shift, -q), q, -k)
        if sign < 0:
            return Lambert(form, FALLING, 1 / (q * root * shift), power(q * root, q), q, k)
        return Lambert(form, RISING, q * root * shift, power(q * root, q), q, k) if setting.sign(k) else None

    def closed_form(self) -> Proposal:
        setting, op = self.form.setting.branch(), self.form.op
        dips = ">" if op == ">=" else ">="  # at K = e the two sides touch
        large = [rel(C, dips, E)] if self.shape is RISING else []
        if large:
            setting.require(self._large(dips), delicate=True)
        past = rel(A, op, written(self.shape.exact(K)))
        turned = [] if self.shape is FALLING else [rel(A, ">=", 1)]
        y, unit = written(self.form.change.y), written(self.unit)
        return Proposal(
            self._bound(self.shape.exact(self.size)),
            tuple(setting.conditions),
            self._outline(op, *large, past),
            before=(rel(y, ">=", unit) if turned else rel(y, ">", 0),),
            converse=self._outline(OPPOSITE[op], *large, *turned, negate(past)),
            otherwise=self._outline(op, *map(negate, large)),
        )

    def elementary(self) -> Proposal | None:
        if self.shape.elementary is None:
            return None
        setting, op = self.form.setting.branch(), self.form.op
        setting.require(self._large(">="), delicate=True)
        gap, edge = written(self.shape.left - self.shape.right), written(self.shape.elementary(K))
        large = rel(C, ">=", E)
        facts = rel(edge, ">=", 1), rel(substitute(gap, {A.value: edge}), ">=", 0)
        steps = [applied(rel(log_of(C) - log_of(log_of(C)), ">=", 1), large)]
        steps += [applied(fact, large, *facts[:i], by=steps[0]) for i, fact in enumerate(facts)]
        steps.append(beyond(gap, A, op, edge, ONE, C, rel(C, ">", 0)))
        outline = self._outline(op, large, rel(A, op, edge), by=in_turn(steps))
        return Proposal(self._bound(self.shape.elementary(self.size)), tuple(setting.conditions), outline)

    def _large(self, op: str) -> Term:
        """K against e, in the shortest of its equivalent spellings."""
        pairs = (self.size, sympy.E), (self.size / sympy.E, S.One), (logarithm(self.size), S.One)
        return min((rel(written(left), op, written(right)) for left, right in pairs), key=lambda r: r.size)

    def _bound(self, v: Expr) -> Term:
        return written(self.form.change.back(self.unit * power(v, self.degree)))

    def _outline(self, op: str, *needs: Term, by: Plan | None = None) -> Callable[[Claim], Plan | None]:
        v = power(Y / self.unit, 1 / self.degree).xreplace({Y: self.form.change.y})
        values = {"a": written(v), "c": written(self.size)}
        left, right = written(self.shape.left), written(self.shape.right)
        needs = (rel(A, ">", 0), rel(C, ">", 0), *needs)
        steps = [applied(rel(left, op, right), *needs, by=by, **values)]
        if self.outer != 1 and self.shape is RISING and {rel(C, ">", E), rel(C, ">=", E)} & set(needs):
            steps.append(applied(rel(right, ">", 0), *needs, by=None, **values))
        left, right = (
            substitute(side, {A.value: values["a"], C.value: values["c"]}) for side in (left, right)
        )
        k = written(self.outer)
        steps += raising(left, op, right, k)
        fact = rel(left, op, right) if self.outer == 1 else rel(left**k, op, right**k)
        return lambda claim: in_turn([*steps, self.form.concluding(claim, fact)])
