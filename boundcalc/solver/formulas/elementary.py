"""Elementary bounds from a normal form, by one method.

With its logarithm frozen at u, the form is algebraic: y >= G(u) is enough. For u >= 1, G(u) <= H*u^q, and
then y >= H*u^q says u - log(u) >= B. So any U beyond which that holds makes y >= G(U) enough: either u <= U
and G rises, or u > U.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

import sympy
from sympy import Mul, Rational, S

from ...kernel.claim import Claim
from ...kernel.functions import log as log_of
from ...kernel.terms import ONE, Term, all_of, conjuncts, num, rel, substitute
from ...search.algebra import Expr, Unsupported, call, exponential, logarithm, power, symbol, written
from ...search.engine.goal import Plan
from ...search.outlines import cases, have, in_turn, lemma
from ...search.questions import assuming, stating
from .lambert import Lambert
from .lemmas import A, C, applied, beyond, chain, exponentiating
from .logs import centred, centres, clipped, growth, linear
from .normal import NormalForm
from .powers import Terms, roots
from .proposal import Proposal
from .setting import L, Setting

log = sympy.log
U, TOP, ANY_B = symbol("u_aux"), symbol("U_aux"), symbol(C.value)
Rung = Callable[[Expr, Callable[[Expr], Expr]], Expr]


def _steps(count: int, b: Expr, clip: Callable[[Expr], Expr]) -> Expr:
    """u -> B + log(u), from 8B/5. Each step keeps u on the safe side, and the error tends to 0 as B grows."""
    b = clip(b)
    u = Rational(8, 5) * b
    for _ in range(count):
        u = b + log(u)
    return u


def _tangent(at: int, b: Expr, clip: Callable[[Expr], Expr]) -> Expr:
    """From log(u) <= u/at + log(at/e). It names B once, so it is shorter."""
    scale = sympy.ceiling(at / sympy.E)
    return clip(Rational(at, at - 1) * (b + log(scale) if b == ANY_B else logarithm(scale * exponential(b))))


RUNGS: list[Rung] = [partial(_steps, 1), partial(_steps, 2), partial(_tangent, 16), partial(_tangent, 8)]


def proposals(form: NormalForm) -> Iterator[Proposal]:
    with suppress(Unsupported):
        lambert = Lambert.of(form)
        if lambert and (proposal := lambert.elementary()):
            yield proposal
            return
    setting = form.setting
    terms = [(r, c) for r, c in form.terms if setting.sign(c) >= 0]  # the others only help
    if not any(c.has(L) for _, c in terms):
        with suppress(Unsupported):
            yield from _algebraic(form, terms)
        return
    found = dict.fromkeys(b for _, c in terms for b in centres(c))
    for centre in found if len(found) == 1 else found | {S.Zero: None}:
        with suppress(Unsupported):
            yield from _with_logarithm(form, terms, centre)


def _algebraic(form: NormalForm, terms: Terms) -> Iterator[Proposal]:
    setting = form.setting.branch()
    terms = [(r, clipped(c, U, setting)) for r, c in terms]
    for root in roots(terms) if terms else ():
        outline = partial(form.outline, terms, root, form.op)
        yield Proposal(written(form.change.back(root.value)), tuple(setting.conditions), outline)


def _with_logarithm(form: NormalForm, terms: Terms, centre: Expr) -> Iterator[Proposal]:
    setting = form.setting.branch()
    once = [(r, clipped(centred(c, centre, U), U, setting)) for r, c in terms]
    q = growth(roots(once)[0].value, U)[1]
    frozen = [(r, c.xreplace({U: q * U})) for r, c in once]
    for index, g in enumerate(root.value for root in roots(frozen)):
        if type(g).__name__ == "min":
            continue
        scales: dict[Expr, int] = {}
        for start in (1, 2, 3):  # lower powers of u weigh less in H if the comparison starts later
            scales.setdefault(
                sympy.factor_terms(growth(g.xreplace({U: start * U}), U)[0] / start**q, clear=False), start
            )
        for scale, start in scales.items() if q.is_Rational and q > 1 else list(scales.items())[:1]:
            size = Mul(*(power(base, k / q) for base, k in setting.positive(scale)))
            b = logarithm(size * exponential(centre / q))
            method = _Frozen(form, setting, frozen, index, g, scale, q, start, centre, b)
            yield from map(method.proposal, RUNGS)
            if start == 1 and len(scales) > 1:
                yield replace(method, refined=True).proposal(RUNGS[-1])
            with suppress(Unsupported):  # leaving out the corner B < 1 spares a max at each mention of B
                corner = setting.branch()
                corner.require(rel(written(b), ">=", 1))
                if corner.conditions != setting.conditions:
                    yield replace(replace(method, setting=corner).proposal(RUNGS[0]), cornered=True)


@dataclass(frozen=True)
class _Frozen:
    form: NormalForm
    setting: Setting
    terms: Terms  # in U
    index: int  # which of `roots` G is
    g: Expr
    scale: Expr
    q: Expr
    start: int  # G(u) <= scale*u^q from here on
    centre: Expr
    b: Expr
    refined: bool = False  # whether G is taken at u(G(U)), which is smaller than U

    @property
    def thawed(self) -> Expr:
        return (log(self.form.change.y, evaluate=False) + self.centre) / self.q

    @property
    def u(self) -> Term:
        return written(self.thawed)

    @property
    def least(self) -> Term | None:
        """What G needs of u in order to rise: nothing if it is linear."""
        if linear(self.g.xreplace({U: L})):
            return None
        has_log = any(f.has(U) for f in self.g.atoms(log))
        return rel(written(U), ">" if has_log else ">=", 0)

    @cached_property
    def needs_guard(self) -> bool:
        return self.least is not None and not self.setting.implies(substitute(self.least, {U.name: self.u}))

    def proposal(self, rung: Rung) -> Proposal:
        large = self.setting.proves(rel(written(self.b), ">=", 1))

        def bound(b: Expr) -> Expr:
            u = rung(b, lambda expr: expr if large else call("max", 1, expr))
            return (
                u
                if self.start == 1
                else call("max", self.start, u.args[1] if type(u).__name__ == "max" else u)
            )

        top = bound(self.b)
        y = self._at(top)
        guard = None
        if self.needs_guard:
            least = exponential(self.q - self.centre)
            y, guard = call("max", least, y), rel(written(self.form.change.y), ">=", written(least))
        outline = partial(self._outline, written(bound(ANY_B)), written(top), large)
        return Proposal(written(self.form.change.back(y)), tuple(self.setting.conditions), outline, guard)

    def _refinement(self, top: Expr) -> Expr:
        return (log(self.g.xreplace({U: top})) + self.centre) / self.q

    def _at(self, top: Expr) -> Expr:
        u = self._refinement(top) if self.refined else top
        spellings = self.g.xreplace({U: u}), self.g.xreplace({U: U / self.q}).xreplace({U: self.q * u})
        return _merged_logs(min(spellings, key=lambda expr: written(expr).size), u)

    def _outline(self, rung: Term, top: Term, large: bool, claim: Claim) -> Plan | None:
        """One lemma shows that U is beyond the crossing; another, in which U is a variable, does the rest."""
        b, w, start = written(self.b), written(TOP), num(self.start)
        parameters = self._of_parameters(claim)
        steps = [lemma(stating(parameters, rel(b, ">=", 1)))] if large else []
        needs = [rel(C, ">=", 1)] if large else []
        facts = rel(rung, ">=", start), rel(rung - log_of(rung), ">=", C)
        steps += [applied(fact, *needs, *facts[:i], c=b) for i, fact in enumerate(facts)]

        y, enough = written(self.form.change.y), written(self._at(TOP))
        given = [rel(w, ">=", start), rel(w - log_of(w), ">=", b), rel(y, self.form.op, enough)]
        if self.needs_guard:
            given.append(rel(y, self.form.op, written(exponential(self.q - self.centre))))
        rest = lemma(assuming(claim, *given), {TOP.name: top}, self._from_any_top(claim))
        return in_turn([*steps, rest])

    def _of_parameters(self, claim: Claim) -> Claim:
        hypotheses = conjuncts(all_of(claim.hypotheses))
        return replace(claim, hypotheses=tuple(h for h in hypotheses if self.setting.unknown not in h.free))

    def _from_any_top(self, claim: Claim) -> Plan | None:
        y, u, op, parameters = written(self.form.change.y), self.u, self.form.op, self._of_parameters(claim)
        v, w, g, h, q = map(written, (U, TOP, self.g, self.scale, self.q))
        at_u = {U.name: u}
        at_top, needed = substitute(g, {U.name: w}), substitute(g, at_u)
        least = [] if self.least is None else [self.least]

        rises = stating(parameters, rel(g, "<=", at_top), *least, rel(v, "<=", w))
        near = [lemma(rises, at_u), chain(y, op, at_top, ">=", needed)]

        far = [
            beyond(A - log_of(A) - C, u, ">", w, ONE, written(self.b)),
            exponentiating(y, h * u**q),
            lemma(stating(parameters, rel(g, "<=", h * v**q), rel(v, ">=", self.start)), at_u),
            chain(y, ">", h * u**q, ">=", needed),
        ]
        thawed = [(r, c.xreplace({U: self.thawed})) for r, c in self.terms]
        either = cases(rel(u, "<=", w), in_turn(near), in_turn(far))
        if self.refined:
            lower = written(self._refinement(TOP))
            nearer = [
                lemma(rises, at_u | {TOP.name: lower}),
                chain(y, op, substitute(g, {U.name: lower}), ">=", needed),
            ]
            either = cases(rel(u, "<=", lower), in_turn(nearer), in_turn([exponentiating(y, at_top), either]))
        frozen = have(rel(y, op, needed), either)
        return in_turn([frozen, self.form.outline(thawed, roots(thawed)[self.index], op, claim)])


def _merged_logs(expr: Expr, top: Expr) -> Expr:
    """log(a) + log(b) as log(a*b), where that is all there is to a sum."""

    def merge(node: Expr) -> Expr:
        return log(exponential(node))

    return expr.replace(
        lambda node: node.is_Add and all(isinstance(a, log) for a in node.args) and node != top, merge
    )
