"""Where a slope vanishes, in closed form. sympy proposes each point, and nothing here is trusted."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly_ctx
from sympy import Add, Mul, S

from ...kernel.calculus import derivative
from ...kernel.errors import Undecided
from ...kernel.terms import Term, fresh, make, num, rel, replace, substitute, subterms
from ...numerics.inversion import isolate
from ...numerics.space import values
from ...syntax import plain
from ..algebra import Expr, Unsupported, call, expression, symbol, written
from .task import Task

_LONGEST = 60  # operations in an expression that sympy is asked to factor: it cannot be interrupted
_HIGHEST_DEGREE = 6
ALGEBRA_WORK = 30  # about what it costs to find the critical points of one objective
_MOST_PIECES = 15  # three corners, each split both ways
_TIE = 1e-9  # relative: a smaller gap may be rounding
_SYMPY_FAILS = (Unsupported, sympy.PolynomialError, NotImplementedError, ZeroDivisionError)


class Algebra:
    """The algebra of one task. A part of the objective such as log(1/delta) counts as one symbol."""

    def __init__(self, task: Task) -> None:
        self.task, self.points = task, task.samples()
        self.symbols: dict[Term, Term] = {}
        self.parts: dict[str, Term] = {}
        self._abbreviate(task.objective)

    def _abbreviate(self, term: Term) -> None:
        is_plain = term.op in ("mul", "div", "neg", "pow", "sqrt", "exp") or not term.args
        if is_plain or not term.free.isdisjoint(self.task.over):
            for arg in term.args if term.op != "sum" else ():
                self._abbreviate(arg)
        elif term not in self.symbols and (term.free or not expression(term).is_Rational):
            name = fresh("part", [*self.task.parameters, *self.task.over, *self.parts])
            is_negative = self._is_negative(term)
            self.symbols[term], self.parts[name.value] = (-name, -term) if is_negative else (name, term)

    def expression(self, term: Term) -> Expr:
        return expression(replace(term, self.symbols))

    def written(self, expr: Expr) -> Term:
        return substitute(written(expr), self.parts)

    def neat(self, term: Term, point: Mapping[str, Term] | None = None) -> Term:
        """The shortest of a few ways to write a term at a point, if every symbol is positive."""
        term = substitute(term, point or {})
        with suppress(*_SYMPY_FAILS):
            return min(self._spellings(self.expression(term)), key=_length, default=term)
        return term

    def _spellings(self, expr: Expr) -> Iterator[Term]:
        inner = expr.replace(sympy.log, lambda arg: sympy.log(_factored(arg)))
        inner = inner.replace(sympy.exp, lambda arg: sympy.exp(sympy.expand(arg) if _is_short(arg) else arg))
        inner = inner.replace(lambda node: type(node).__name__ in ("max", "min", "abs"), self._on_its_branch)
        forms = [inner, sympy.expand(inner, log=False)] if _is_short(inner) else [inner]
        if _is_short(inner) and any(p.exp == S.Half and p.base.is_Add for p in inner.atoms(sympy.Pow)):
            forms.append(sympy.expand(sympy.radsimp(sympy.together(inner), max_terms=2), log=False))
        for form in forms:
            merged = _with_merged_powers(form)
            for spelling in dict.fromkeys(
                [merged, sympy.factor_terms(merged), _factored(form), _factored(merged)]
            ):
                with suppress(Unsupported):
                    yield self.written(spelling.replace(lambda node: node.is_Mul, self._oriented))
                    yield from self._as_one_root(spelling)

    def _on_its_branch(self, corner: Expr) -> Expr:
        """The argument of a max, min or abs that it seems always to equal, if there is one."""
        first, second = corner.args if corner.args[1:] else (corner.args[0], -corner.args[0])
        if sympy.powsimp(first - second) == 0:
            return first
        a, b = self.written(first), self.written(second)
        if not (a - b).free <= self.points.keys():
            return corner
        larger, smaller = (second, first) if type(corner).__name__ == "min" else (first, second)
        size = abs(values(a, self.points)) + abs(values(b, self.points))
        gap = values(a - b, self.points)
        return larger if (gap >= -_TIE * size).all() else smaller if (gap <= _TIE * size).all() else corner

    def _as_one_root(self, product: Expr) -> Iterator[Term]:
        """3*(K*T^2)^(1/3), where sympy gives each factor its own exponent."""
        exponents = [factor.as_base_exp()[1] for factor in Mul.make_args(product)]
        if product.is_Mul and product.is_positive and all(k.is_Rational for k in exponents):
            order, scale = int(sympy.ilcm(1, *(k.q for k in exponents))), S(product.as_coeff_Mul()[0].p)
            if 1 < order <= 4 and not product.has(sympy.exp):
                inner = self.written((product / scale) ** order)
                root = make("sqrt", inner) if order == 2 else inner ** num(1, order)
                yield root if scale == 1 else written(scale) * root

    def _oriented(self, product: Expr) -> Expr:
        """(1 - p)/(1 - q), where sympy has (p - 1)/(q - 1) and both are negative."""
        powers = [factor.as_base_exp() for factor in product.args]
        wrong = [
            (b, k) for b, k in powers if b.is_Add and k in (1, -1) and self._is_negative(self.written(b))
        ]
        if len(wrong) % 2 and not product.could_extract_minus_sign():
            return product
        turned = [(-b if (b, k) in wrong else b) ** k for b, k in powers]
        return Mul((-1) ** len(wrong), *turned) if wrong else product

    def _is_negative(self, term: Term) -> bool:
        return term.free <= self.points.keys() and bool((values(term, self.points) < 0).all())

    def condition(self, relation: Term) -> Term:
        """A shorter condition that seems to say the same: r > v for log(r/v)/T > 0."""
        if relation.op not in ("<", "<=", ">", ">="):
            return relation
        with suppress(*_SYMPY_FAILS):
            small, large = map(self.expression, relation.args[:: 1 if relation.op[0] == "<" else -1])
            open_factors = [
                f
                for f in Mul.make_args(sympy.factor_terms(sympy.together(large - small)))
                if not f.is_positive
            ]
            gap, op = Mul(*open_factors), ">" + relation.op[1:]
            if isinstance(gap, sympy.log) or isinstance(-gap, sympy.log):
                ratio = gap.args[0] if isinstance(gap, sympy.log) else 1 / (-gap).args[0]
                gap = sympy.numer(ratio) - sympy.denom(ratio)
            lost = -Add(*(part for part in Add.make_args(gap) if part.could_extract_minus_sign()))
            shorter = rel(self.written(gap + lost), op, self.written(lost))
            if shorter.free and shorter.size < 0.75 * relation.size:
                return shorter
        return relation

    def critical_points(self, objective: Term, name: str) -> list[Term]:
        """Where the slope vanishes, and where a `max`, `min` or `abs` has its corner."""
        equations, pieces = [], [objective]
        for piece in pieces:  # it grows, as each piece is split at its innermost corner
            corner = next(
                (n for n in subterms(piece) if n.op in ("max", "min", "abs") and name in n.free), None
            )
            if corner is None:
                with suppress(Undecided):
                    equations.append(derivative(piece, name))
            elif len(pieces) < _MOST_PIECES:
                first, second = (corner.args[0], -corner.args[0]) if corner.op == "abs" else corner.args
                equations.append(first if corner.op == "abs" else first - second)
                pieces += [replace(piece, {corner: branch}) for branch in (first, second)]
        return list(dict.fromkeys(root for e in dict.fromkeys(equations) for root in self.roots(e, name)))

    def roots(self, term: Term, name: str) -> Iterator[Term]:
        with suppress(*_SYMPY_FAILS):
            for root in _roots(self.expression(term), symbol(name)):
                with suppress(*_SYMPY_FAILS):
                    yield min(self._spellings(root), key=_length, default=None) or self.written(root)


def _length(term: Term) -> int:
    return len(plain(term))


def _is_short(expr: Expr) -> bool:
    """Whether it can be multiplied out."""
    degrees = [abs(p.exp) for p in expr.atoms(sympy.Pow) if p.base.is_Add and p.exp.is_Rational]
    return bool(sympy.count_ops(expr) <= _LONGEST and sum(degrees) <= 2 * _HIGHEST_DEGREE)


def _factored(expr: Expr) -> Expr:
    """Fully only where that is sure to be quick: exp(0.3217*x) is of degree 3217 to sympy."""
    exponents = [p.exp for p in expr.atoms(sympy.Pow)] + [
        e.exp.as_coeff_Mul()[0] for e in expr.atoms(sympy.exp)
    ]
    is_tame = all(k.is_Rational and k.q <= 2 and abs(k) <= _HIGHEST_DEGREE for k in exponents)
    if not is_tame or not _is_short(expr) or expr.has(sympy.log):
        return sympy.factor_terms(expr)
    powers = (factor.as_base_exp() for factor in Mul.make_args(sympy.together(expr)))
    return sympy.factor_terms(Mul(*(Mul(*_factors(base)) ** k for base, k in powers)))


def _factors(expr: Expr) -> list[Expr]:
    """By FLINT, since sympy's method for several variables can take minutes, and cannot be interrupted."""
    if not expr.is_Add or not sympy.expand(expr).free_symbols:
        return [expr]
    poly = sympy.Poly(expr)
    if not all(c.is_Rational for c in poly.coeffs()):  # the logarithm of a negative number brings in i
        return [expr]
    ring = fmpq_mpoly_ctx.get(("x", len(poly.gens)))
    scale, factors = ring.from_dict({m: fmpq(c.p, c.q) for m, c in poly.terms()}).factor()

    def back(factor: Any) -> Expr:
        terms = {tuple(map(int, m)): sympy.Rational(int(c.p), int(c.q)) for m, c in factor.terms()}
        return sympy.Poly.from_dict(terms, *poly.gens).as_expr()

    return [sympy.Rational(int(scale.p), int(scale.q)), *(back(factor) ** int(k) for factor, k in factors)]


def _with_merged_powers(expr: Expr) -> Expr:
    """Each base once in a product, with its exponent as one fraction."""
    merged = sympy.powsimp(sympy.expand_power_base(expr, force=True), combine="exp")
    return merged.replace(lambda node: node.is_Pow, lambda node: node.base ** _factored(node.exp))


def _roots(expr: Expr, x: Expr) -> Iterator[Expr]:
    """Of the expression as it stands, and then of each factor of its numerator."""
    yield from _of_two_terms(expr, x)
    if not _is_short(expr):
        return
    for factor in Mul.make_args(_factored(sympy.numer(sympy.together(expr)))):
        base = factor.base if factor.is_Pow else factor
        if base.has(x) and not base.is_positive:
            spread = sympy.expand(base, log=False, power_exp=False)
            methods = _of_two_terms, _of_quadratic, _by_lambert, _by_squaring
            yield from next(filter(None, ([*method(spread, x)] for method in methods)), ())
    yield S.Zero


def _collected(expr: Expr, x: Expr) -> dict[Expr, Expr]:
    """The coefficient of each different function of x in a sum."""
    found: dict[Expr, Expr] = {}
    for part in Add.make_args(expr):
        coefficient, moving = part.as_independent(x, as_Add=False)
        moving = sympy.powsimp(moving)
        found[moving] = found.get(moving, 0) + coefficient
    return found


def _of_two_terms(expr: Expr, x: Expr) -> Iterator[Expr]:
    """a*f(x) + b*g(x) vanishes where f/g = -b/a, which can be undone if it names x once."""
    parts = _collected(expr, x)
    if len(parts) == 1:
        parts[S.One] = S.Zero
    if len(parts) == 2:
        (f, a), (g, b) = sorted(parts.items(), key=lambda part: part[0] == 1)
        with suppress(*_SYMPY_FAILS):
            equation = rel(written(sympy.powsimp(f / g)), "==", written(sympy.factor_terms(-b / a)))
            if (root := isolate(equation, x.name)) is not None:
                yield expression(root)


def _of_quadratic(expr: Expr, x: Expr) -> Iterator[Expr]:
    """Three terms whose functions of x are in geometric progression, such as 1/x, 1 and x."""
    parts = list(_collected(expr, x).items())
    for middle in range(3) if len(parts) == 3 else ():
        (f, a), (h, c), (g, b) = *(parts[i] for i in range(3) if i != middle), parts[middle]
        if sympy.powsimp(f * h / g**2) == 1:
            for sign in (1, -1):
                value = (-b + sign * sympy.sqrt(_factored(b**2 - 4 * a * c))) / (2 * a)
                ratio, known = sympy.powsimp(f / g), symbol("root_aux")
                yield from (root.xreplace({known: value}) for root in _of_two_terms(ratio - known, x))


def _by_squaring(expr: Expr, x: Expr) -> Iterator[Expr]:
    """a + b*sqrt(c) vanishes only where a^2 - b^2*c does."""
    roots = [p for p in expr.atoms(sympy.Pow) if p.exp == S.Half and p.base.is_Add and p.has(x)]
    if len(roots) == 1:
        a = expr.xreplace({roots[0]: S.Zero})
        squared = sympy.expand(a**2 - (expr - a) ** 2)
        yield from [*_of_two_terms(squared, x)] or _of_quadratic(squared, x)


def _by_lambert(expr: Expr, x: Expr) -> Iterator[Expr]:
    """a*x^k + b*log(x) + c, or what becomes that after a division, or with log(x) for x."""
    has_exp = any(node.has(x) for node in expr.atoms(sympy.exp))
    changed = expr.xreplace({x: sympy.log(x)}) if has_exp else expr
    parts = _collected(sympy.expand(changed, force=True), x)
    for divisor in parts if len(parts) <= 3 else ():
        scaled = {sympy.powsimp(f / divisor * sympy.log(x)): c for f, c in parts.items()}
        b, c = scaled.pop(sympy.log(x)), scaled.pop(S.One, 0)
        for power, a in scaled.items() if len(scaled) == 1 else ():
            base, k = power.as_base_exp()
            for branch in ("W", "Wm1") if base == x and not k.has(x) else ():
                w = call(branch, k * a / b * sympy.exp(-k * c / b))
                yield -c / b - w / k if has_exp else (b * w / (k * a)) ** (1 / k)
