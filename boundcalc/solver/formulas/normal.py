"""The normal form of a relation: 1 >= the sum of C(log y)/y^r, after a change of variable from x to y.

Each r is positive, and each C depends on y only through its logarithm.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import sympy
from sympy import Add, Mul, S

from ...kernel.claim import Claim
from ...kernel.terms import Term, make, rel, substitute
from ...search.algebra import Expr, Unsupported, expression, power, symbol, written
from ...search.engine.goal import Plan
from ...search.outlines import cases, concluding, have, in_turn
from .logs import raised
from .powers import Root, Terms, shares
from .setting import L, Setting, Y

_MOST_POWERS = 12


@dataclass(frozen=True)
class Change:
    """A change of variable that keeps the far end far."""

    y: Expr  # in terms of the unknown
    back: Callable[[Expr], Expr]


@dataclass(frozen=True)
class NormalForm:
    setting: Setting
    change: Change
    terms: tuple[tuple[Expr, Expr], ...]  # each r and C, r rising
    op: str  # >= or >
    image: Term | None  # the larger side's square or logarithm, if the form came from comparing those

    def outline(self, terms: Terms, root: Root, op: str, claim: Claim) -> Plan | None:
        """From y against the root of some terms, which stand for this form's, to the claim."""
        y = written(self.change.y)
        outline = in_turn([*root.steps(y, op), self.concluding(claim, shares(terms, y, op))])
        is_linear = len(terms) == 1 and terms[0][0] == 1
        return (
            outline
            if is_linear or self.setting.implies(rel(y, ">", 0))
            else cases(rel(y, ">", 0), outline, None)
        )

    def concluding(self, claim: Claim, fact: Term) -> Plan:
        """From a fact that gives the normal form, or its opposite, to the claim."""
        y = written(self.change.y)
        thawed = [(r, c.xreplace({L: sympy.log(self.change.y, evaluate=False)})) for r, c in self.terms]
        steps = [have(shares(thawed, y, fact.op))]
        if self.image is not None:
            steps.append(Plan("compare", (self.image if fact.op[0] == ">" else self.opposite(claim),)))
        return concluding(claim, fact, by=in_turn(steps))

    def opposite(self, claim: Claim) -> Term:
        """The same function of the other side, which is the larger one in a claim that the relation fails."""
        assert self.image is not None
        left, right = claim.statement.args
        side = self.image.args[0] + (left - right if claim.statement.op[0] == ">" else right - left)
        return make(self.image.op, side, *self.image.args[1:])


def normal_forms(relation: Term, setting: Setting, sign: int) -> Iterator[NormalForm]:
    """Each distinct way found to put an inequality in normal form. `sign` is -1 to look towards 0."""
    if relation.op not in ("<", "<=", ">", ">="):
        return
    x = symbol(setting.unknown)
    left, right = map(expression, relation.args)
    gap = left - right if relation.op[0] == ">" else right - left
    seen = set()
    for change in _changes(gap, x, sign):
        for rearranged in (_as_it_is, _squared, _logarithms):
            with suppress(Unsupported):
                branch = setting.branch()
                changed, image = rearranged(gap.xreplace({x: change.back(Y)}), branch)
                terms = _terms(_powers(_cleared(_logs_apart(changed, branch), branch), branch), branch)
                if (change.y, terms) not in seen:
                    seen.add((change.y, terms))
                    image = image and substitute(image, {Y.name: written(change.y)})
                    yield NormalForm(branch, change, terms, relation.op.replace("<", ">"), image)


def _changes(gap: Expr, x: Expr, sign: int) -> Iterator[Change]:
    if sign < 0:
        yield Change(1 / x, lambda y: power(y, -1))
        yield Change(sympy.log(1 / x), lambda y: sympy.exp(-y))
        return
    shifts = [S.Zero]
    for node in sympy.preorder_traversal(gap):
        slope = sympy.diff(node, x) if node.is_Add and node is not gap else S.Zero
        if slope != 0 and not slope.has(x):
            shifts.append(node.xreplace({x: 0}) / slope)
    for shift in dict.fromkeys(shifts):
        yield Change(x + shift, lambda y, s=shift: y - s)  # type: ignore[misc]
    for shift in dict.fromkeys(shifts):
        if gap.has(sympy.log) and not _outside_logs(gap, x):
            yield Change(sympy.log(x + shift), lambda y, s=shift: sympy.exp(y) - s)  # type: ignore[misc]


def _outside_logs(expr: Expr, x: Expr) -> bool:
    return expr == x or (not isinstance(expr, sympy.log) and any(_outside_logs(arg, x) for arg in expr.args))


def sides(gap: Expr, setting: Setting, unknown: Expr = Y) -> tuple[Expr, list[Expr]]:
    """The one positive part of a sum and the parts that it must outweigh. Constants count as one part."""
    constant, varying = gap.as_independent(unknown, as_Add=True)
    gains, losses = [], []
    for part in Add.make_args(varying):
        scale = part.as_independent(unknown, as_Add=False)[0]
        negative = setting.sign(scale) < 0 or (not setting.sign(scale) and scale.could_extract_minus_sign())
        losses.append(-part) if negative else gains.append(part)
    if constant != 0:
        losses.append(-constant) if gains else gains.append(constant)
    if len(gains) != 1 or not losses:
        raise Unsupported("no single part outweighs the others")
    return gains[0], losses


def _as_it_is(gap: Expr, setting: Setting) -> tuple[Expr, None]:
    return gap, None


def _squared(gap: Expr, setting: Setting) -> tuple[Expr, Term]:
    gain, losses = sides(gap, setting)
    factors = [f for side in (gain, *losses) for f in Mul.make_args(side)]
    if len(losses) > 1 or not any(f.is_Pow and f.has(Y) and (2 * f.exp).is_odd for f in factors):
        raise Unsupported("there is no root to square")
    big, small = (raised(side, S(2), setting) for side in (gain, losses[0]))
    return big - small, written(gain) ** 2


def _logarithms(gap: Expr, setting: Setting) -> tuple[Expr, Term]:
    gain, losses = sides(gap, setting)
    exponents = (f.as_base_exp()[1] for side in (gain, *losses) for f in Mul.make_args(side))
    if len(losses) > 1 or not any(exponent.has(Y) for exponent in exponents):
        raise Unsupported("there is no exponential to undo")
    return _log(gain / losses[0], setting), make("log", written(gain))


def _log(argument: Expr, setting: Setting) -> Expr:
    """The logarithm of a product, in terms of L as far as it can be."""
    argument = sympy.factor_terms(sympy.expand_mul(argument)) if argument.is_Add else argument
    constant, parts = S.One, []
    for base, exponent in setting.positive(argument):
        if not (base**exponent).has(Y, L):
            constant *= base**exponent
        elif isinstance(base, sympy.exp):
            parts.append(base.args[0] * exponent)
        elif base.is_Add and base.has(Y):
            parts.append(exponent * _log_of_sum(base, setting))
        else:
            parts.append(
                exponent * (L if base == Y else _log(base, setting) if base.is_Mul else sympy.log(base))
            )
    return Add(*parts, sympy.log(constant))


def _log_of_sum(base: Expr, setting: Setting) -> Expr:
    powers = _powers(base, setting)
    if len(powers) > 1:
        raise Unsupported("a logarithm holds a sum of different powers")
    ((k, coefficient),) = powers.items()
    return k * L + sympy.log(coefficient)


def _logs_apart(expr: Expr, setting: Setting) -> Expr:
    if not expr.has(Y) or expr == Y:
        return expr
    args = [_logs_apart(arg, setting) for arg in expr.args]
    return _log(args[0], setting) if isinstance(expr, sympy.log) else expr.func(*args)


def _cleared(gap: Expr, setting: Setting) -> Expr:
    """Multiplied through by each denominator that is a sum, which is positive far out."""
    below: dict[Expr, Expr] = {}
    for part in Add.make_args(gap):
        for base, exponent in (factor.as_base_exp() for factor in Mul.make_args(part)):
            if base.is_Add and base.has(Y) and exponent.is_negative and len(_powers(base, setting)) > 1:
                below[base] = max(below.get(base, 0), -exponent)
    scale = Mul(*(base**k for base, k in below.items()))
    return Add(*(part * scale for part in Add.make_args(gap)))


def _powers(expr: Expr, setting: Setting) -> dict[Expr, Expr]:
    """The coefficient of each power of Y."""
    if not expr.has(Y):
        return {S.Zero: expr}
    if expr == Y:
        return {S.One: S.One}
    if expr.is_Add:
        return _collected([item for arg in expr.args for item in _powers(arg, setting).items()])
    if expr.is_Mul:
        factors = [_powers(arg, setting) for arg in expr.args]
    elif expr.is_Pow and not expr.exp.has(Y):
        inner = _powers(expr.base, setting)
        if len(inner) == 1:
            ((k, coefficient),) = inner.items()
            whole = expr.exp.is_Integer
            return {k * expr.exp: coefficient**expr.exp if whole else raised(coefficient, expr.exp, setting)}
        if not (expr.exp.is_Integer and 0 < expr.exp <= _MOST_POWERS):
            raise Unsupported("a root or denominator holds a sum of different powers")
        factors = [inner] * int(expr.exp)
    else:
        raise Unsupported("the unknown stands inside a function other than log, exp or a power")
    found = {S.Zero: S.One}
    for factor in factors:
        found = _collected([(j + k, a * b) for j, a in found.items() for k, b in factor.items()])
    return found


def _collected(items: list[tuple[Expr, Expr]]) -> dict[Expr, Expr]:
    found: dict[Expr, Expr] = {}
    for exponent, coefficient in items:
        found[exponent] = found.get(exponent, S.Zero) + coefficient
    if len(found) > _MOST_POWERS:
        raise Unsupported("there are too many different powers")
    return {k: c for k, c in found.items() if c != 0} or {S.Zero: S.Zero}


def _terms(powers: dict[Expr, Expr], setting: Setting) -> tuple[tuple[Expr, Expr], ...]:
    order = sorted(powers, key=lambda exponent: -float(setting.values(exponent).mean()))
    top, *others = order
    if not others:
        raise Unsupported("the unknown has no power to solve for")
    lead = Mul(*(base**k for base, k in setting.positive(sympy.factor_terms(powers[top]))))
    for exponent in others:
        setting.positive(top - exponent)
    return tuple((top - k, sympy.factor_terms(-powers[k]) / lead) for k in others)
