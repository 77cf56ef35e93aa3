"""KL-UCB's regret, with the certified infimum of each arm's count over its two slacks.

The count L/kl(mu + e1, best - e2) + 1/(2*e1^2) + 2/e2^2 is not known to be convex. So boxes of slacks are
discarded until all that may hold the minimum lie in one box where it is, and Newton's method finishes there.
"""

from __future__ import annotations

from itertools import product
from typing import Any, NamedTuple, TypeAlias

from flint import arb, arb_mat, ctx

from ...kernel.errors import TooLarge, Undecided
from ...kernel.terms import ONE, ZERO, Term, num, substitute, total, var
from ...syntax import to_sympy
from .balls import ball, compare, refined, suboptimal
from .base import Answer, Given
from .kl import OverBernoulliArms

Range: TypeAlias = tuple[Any, Any]
Box: TypeAlias = tuple[Range, Range]

_MOST_BOXES = 1000
_LAST_PRECISION = 700  # bits; past this, a failure is not for want of precision


class TunedRegret(OverBernoulliArms):
    words = [
        "the sum over the suboptimal means mu of (best - mu) times the infimum of klucb.count over its slacks"
    ]
    scalars = frozenset("n")

    def __init__(self, count: Term) -> None:
        self.count = count

    def symbolic(self) -> Any:
        from sympy import Function, Lambda

        slacks, mu = (to_sympy(var("eps1")), to_sympy(var("eps2"))), to_sympy(var("mu"))
        count = to_sympy(self.count)
        return self.symbolic_sum(lambda mean, _: Function("inf")(Lambda(slacks, count.xreplace({mu: mean}))))

    def compute(self, given: Given) -> Answer:
        best, others = suboptimal(given["means"])
        if not others:
            return Answer(ZERO)
        if compare(given["n"], ONE) == 0:  # L = 0: the slacks share the whole gap, in the ratio 1 : 4^(1/3)
            least = (1 + num(4) ** num(1, 3)) ** 3 / 2
            return Answer(total(n * least / (best - mean) for mean, n in others.items()))
        exploration = substitute(self.count.args[0].args[0], {"n": given["n"]})

        def solve() -> list[Any]:
            counts = {mean: _Count(ball(exploration), ball(mean), ball(best)).infimum() for mean in others}
            return [sum(n * ball(best - mean) * counts[mean] for mean, n in others.items())]

        return Answer(lambda bits: refined(solve, bits)[0])


class _Divergence(NamedTuple):
    """`k` is kl(p, q) at p = mu + x and q = best - y. It falls at the rate `a` with x, and `b` with y."""

    k: Any
    a: Any
    b: Any
    p: Any
    q: Any
    up: Any  # log(q/p)
    down: Any  # log((1 - p)/(1 - q))


class _Count:
    def __init__(self, exploration: Any, mean: Any, best: Any) -> None:
        self.exploration, self.mean, self.best, self.gap = exploration, mean, best, best - mean

    def infimum(self) -> Any:
        box = self._convex_box()
        x, y = (_middle(side) for side in box)
        settled = arb(2) ** (-ctx.prec * 3 // 4)  # the error that a step leaves is about its square
        for _ in range(ctx.prec.bit_length() + 8):
            parts = self._divergence(x, y)[:3]
            xx, xy, yy = self._hessian(x, y, *parts)
            step = (
                arb_mat([[xx, xy], [xy, yy]])
                .mid()
                .solve(arb_mat([[slope.mid()] for slope in self._gradient(x, y, *parts)]), nonstop=True)
            )
            x, y = _clipped(x - step[0, 0], box[0]), _clipped(y - step[1, 0], box[1])
            if abs(step[0, 0] / x) + abs(step[1, 0] / y) < settled:
                break
        # A convex function lies above its tangent plane, so the minimum is at most this far below.
        slopes = self._gradient(x, y, *self._divergence(x, y)[:3])
        drop = sum(abs(slope) * (high - low) for slope, (low, high) in zip(slopes, box, strict=True))
        value = self._value(x, y)
        return value.union(value - drop)

    def _convex_box(self) -> Box:
        gap = self.gap.upper()
        boxes: list[Box] = [((arb(0), gap), (arb(0), gap))]
        ceiling = self._value((gap / 4).mid(), (gap / 4).mid()).upper()
        if not ceiling.is_finite():
            raise Undecided("the gap is lost at this precision")
        for _ in range(min(ctx.prec // 2, _LAST_PRECISION)):
            boxes = [part for x, y in boxes for part in product(_halves(x), _halves(y))]
            boxes = [box for box in boxes if self._may_hold_minimum(box, ceiling)]
            if len(boxes) > _MOST_BOXES:
                break
            for (x, _), (y, _) in boxes:
                if self._inside(x, y) and (value := self._value(x, y)) < ceiling:
                    ceiling = value.upper()
            hull = _hull([box[0] for box in boxes]), _hull([box[1] for box in boxes])
            if self._is_convex(hull):
                return hull
        if ctx.prec < _LAST_PRECISION:
            raise Undecided("the minimum is not isolated at this precision")
        raise TooLarge("the best slacks could not be certified; klucb.count takes slacks of your choice")

    def _may_hold_minimum(self, box: Box, ceiling: Any) -> bool:
        """The divergence and both its slopes shrink as either slack grows, so corners bound them."""
        (x0, x1), (y0, y1) = box
        if x0 + y0 >= self.gap or (slacks := 1 / (2 * x1 * x1) + 2 / (y1 * y1)) > ceiling:
            return False
        near = self._divergence(x0, y0)
        if slacks + self.exploration / near.k > ceiling:
            return False
        far = self._divergence(x1, y1) if self._inside(x1, y1) else None
        if _is_off_the_valley(box, near, far):
            return False
        if far is None:
            return True
        if any(slope < 0 for slope in self._gradient(x1, y1, far.k, near.a, near.b)):
            return False
        return not any(slope > 0 for slope in self._gradient(x0, y0, near.k, far.a, far.b))

    def _is_convex(self, box: Box) -> bool:
        (x0, x1), (y0, y1) = box
        if not self._inside(x1, y1):
            return False
        corners = zip(self._divergence(x0, y0)[:3], self._divergence(x1, y1)[:3], strict=True)
        k, a, b = (near.union(far) for near, far in corners)
        xx, xy, yy = self._hessian(x0.union(x1), y0.union(y1), k, arb(0), arb(0))
        # The Hessian is this plus a multiple of (a, b)(a, b)^T, whose own determinant is exactly 0.
        weight = 2 * self.exploration / (k * k * k)
        determinant = xx * yy - xy * xy + weight * (a * a * yy + b * b * xx - 2 * a * b * xy)
        return bool(xx + weight * a * a > 0 and determinant > 0)

    def _inside(self, x: Any, y: Any) -> bool:
        return bool(x + y < self.gap)

    def _divergence(self, x: Any, y: Any) -> _Divergence:
        p, q = self.mean + x, self.best - y
        not_p, not_q = 1 - p, 1 - q
        up, down = (q / p).log(), (not_p / not_q).log()
        return _Divergence(not_p * down - p * up, up + down, (q - p) / (q * not_q), p, q, up, down)

    def _value(self, x: Any, y: Any) -> Any:
        return self.exploration / self._divergence(x, y).k + 1 / (2 * x * x) + 2 / (y * y)

    def _gradient(self, x: Any, y: Any, k: Any, a: Any, b: Any) -> tuple[Any, Any]:
        scale = self.exploration / (k * k)
        return scale * a - 1 / x**3, scale * b - 4 / y**3

    def _hessian(self, x: Any, y: Any, k: Any, a: Any, b: Any) -> tuple[Any, Any, Any]:
        p, q, scale = self.mean + x, self.best - y, self.exploration / (k * k)
        return (
            scale * (2 * a * a / k - 1 / (p * (1 - p))) + 3 / x**4,
            scale * (2 * a * b / k - 1 / (q * (1 - q))),
            scale * (2 * b * b / k - p / (q * q) - (1 - p) / ((1 - q) * (1 - q))) + 12 / y**4,
        )


def _is_off_the_valley(box: Box, near: _Divergence, far: _Divergence | None) -> bool:
    """At a stationary point, e2^3/(4*e1^3) is the ratio of the divergence's two slopes.

    That ratio is a weighted mean of two logarithmic quotients, each monotone in both slacks. It always
    lies in [(1 - q)/(1 - p), q/p], which serves for a box that reaches past p = q and so has no `far`.
    """
    (x0, x1), (y0, y1) = box
    if far is None:
        least, most = (1 - near.q) / (1 - near.p), near.q / near.p
    else:
        first, second = map(arb.union, _quotients(near), _quotients(far))
        weight = near.q.union(far.q)
        least = most = (1 - weight) * first + weight * second
    return bool(y0**3 > 4 * x1**3 * most or y1**3 < 4 * x0**3 * least)


def _quotients(at: _Divergence) -> tuple[Any, Any]:
    apart = at.q - at.p
    return at.up * at.q / apart, at.down * (1 - at.q) / apart


def _middle(side: Range) -> Any:
    return ((side[0] + side[1]) / 2).mid()


def _halves(side: Range) -> list[Range]:
    middle = _middle(side)
    return [(side[0], middle), (middle, side[1])]


def _hull(sides: list[Range]) -> Range:
    return min(low for low, _ in sides), max(high for _, high in sides)


def _clipped(value: Any, side: Range) -> Any:
    if not value.is_finite():
        raise Undecided("Newton's step is lost at this precision")
    return min(max(value.mid(), side[0]), side[1])
