"""sympy expressions to terms, and the assumptions on their symbols to hypotheses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import sympy

from ...kernel.claim import is_whole
from ...kernel.errors import InputError
from ...kernel.operators import BINDERS
from ...kernel.sorts import sort_of
from ...kernel.terms import (
    FALSE,
    INF,
    ONE,
    PI,
    TRUE,
    ZERO,
    E,
    Term,
    all_of,
    any_of,
    application,
    make,
    negate,
    num,
    rel,
    stem,
    symbol,
    var,
)
from ..elaborate.reading import parse_name
from ..limits import MAX_DEPTH, within_limits
from ..numerals import binary_value
from ..read import calls
from .symbolic import BETWEEN_LIMITS, Operation, Statement

_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
_SIDES = {"+": ONE, "-": num(-1), "+-": ZERO}
_BINDERS = {kind: op for op, kind in BETWEEN_LIMITS.items()}


def from_sympy(expr: Any, sequences: bool = False) -> Term:
    """The term for a sympy expression or relation, as sympy left it.

    `a[t]` is the variable `a_t`, unless `sequences` is set or some index of `a` is bound.
    """
    term = within_limits(_Converter(expr, sequences).convert(expr))
    if not sort_of(term):
        raise InputError(f"unsupported: sympy's {type(expr).__name__} has a part of the wrong kind")
    return term


class _Converter:
    def __init__(self, whole: Any, sequences: bool) -> None:
        self.known: dict[Any, Term] = {}
        self.whole, self.sequences = whole, sequences

    def convert(self, node: Any, depth: int = 0) -> Term:
        if depth > MAX_DEPTH:
            raise InputError(f"too deep: a formula may nest {MAX_DEPTH} operations")
        if node not in self.known:
            self.known[node] = self._converted(node, depth + 1)
        return self.known[node]

    def _converted(self, node: Any, depth: int) -> Term:
        if isinstance(node, sympy.Indexed):
            return self._indexed(node, depth)
        if type(node) in _BINDERS:
            return self._between_limits(node, depth)
        if isinstance(node, sympy.Limit):
            body, index, point = (self._limit(part, depth) for part in node.args[:3])
            return make(
                "lim", body, index, point, ZERO if point in (INF, -INF) else _SIDES[str(node.args[3])]
            )
        if isinstance(node, sympy.Piecewise):
            return self._cases(node, depth)
        if isinstance(node, Operation | Statement):
            name, *args = node.args
            if str(name) in BINDERS:
                args = [args[0].expr, *args[0].variables, *args[1:]]
            return make(str(name), *(self._limit(arg, depth) for arg in args))
        if node.is_Atom or isinstance(node, sympy.Idx):
            return _from_atom(node)
        is_about_a_limit = node.is_Relational and any(
            isinstance(s, sympy.Limit | Operation) for s in node.args
        )
        convert = self._limit if is_about_a_limit else self.convert
        return _from_operation(node, [convert(arg, depth) for arg in node.args])

    def _limit(self, node: Any, depth: int) -> Term:
        """Only a limit may be infinite."""
        return INF if node is sympy.oo else -INF if node is -sympy.oo else self.convert(node, depth)

    def _indexed(self, node: Any, depth: int) -> Term:
        if not (self.sequences or _binds_an_index(self.whole, node.base)):
            return var(parse_name(f"{node.base}_({','.join(map(str, node.indices))})"))
        template = f"{parse_name(str(node.base))}[{','.join('#' * len(node.indices))}]"
        return application(template, *(self.convert(index, depth) for index in node.indices))

    def _between_limits(self, node: Any, depth: int) -> Term:
        term = self.convert(node.function, depth)
        for limits in node.limits:
            if len(limits) != 3:
                raise InputError(f"unsupported: sympy's {type(node).__name__} without two limits")
            term = make(_BINDERS[type(node)], term, *(self._limit(part, depth) for part in limits))
        return term

    def _cases(self, node: Any, depth: int) -> Term:
        *cases, (otherwise, last_test) = node.args
        if last_test is not sympy.true:
            raise InputError("unsupported: a Piecewise with no last case (value, True), which leaves a gap")
        term = self.convert(otherwise, depth)
        for case in reversed(cases):
            value, test = (self.convert(part, depth) for part in case)
            term = (
                make("indicator", test)
                if (value, term) == (ONE, ZERO)
                else make("piecewise", test, value, term)
            )
        return term


def _binds_an_index(expr: Any, base: Any) -> bool:
    binders = expr.atoms(*_BINDERS, sympy.Lambda, sympy.Limit)
    return any(
        member.base == base and member.has(*(b.args[1:2] if isinstance(b, sympy.Limit) else b.variables))
        for b in binders
        for member in b.atoms(sympy.Indexed)
    )


def _from_atom(node: Any) -> Term:
    if isinstance(node, sympy.core.symbol.Str):
        return symbol(node.name)
    if isinstance(node, sympy.Idx):
        return _from_atom(node.label)
    if node.is_Symbol:
        return var(parse_name(node.name) + (f"_{node.dummy_index}" if node.is_Dummy else ""))
    if node.is_Rational:
        return num(int(node.p), int(node.q))
    if node.is_Float:
        return binary_value(node._mpf_, node._prec)
    constants = {sympy.E: E, sympy.pi: PI, sympy.true: TRUE, sympy.false: FALSE}
    if node not in constants:
        raise InputError(
            f"unsupported: sympy's {node}; values are real and finite, and the constants e and pi"
        )
    return constants[node]


def _from_operation(node: Any, args: list[Term]) -> Term:
    if node.is_Add:
        order = dict(zip(node.args, args, strict=True))
        # sympy's own print order evaluates numbers, so only move a leading minus out of the way.
        first = next((arg for arg in node.args if not _has_minus(arg)), node.args[0])
        rest = list(args)
        rest.remove(order[first])
        return make("add", order[first], *rest)
    if node.is_Mul:
        return make("mul", *args)
    if node.is_Pow:
        return make("sqrt", args[0]) if node.exp is sympy.S.Half else make("pow", *args)
    if node.is_Relational:
        return make(node.rel_op, *args)
    if isinstance(node, sympy.And | sympy.Or):
        return all_of(args) if isinstance(node, sympy.And) else any_of(args)
    if isinstance(node, sympy.Not):
        return negate(args[0])
    if isinstance(node, sympy.UnevaluatedExpr):
        return args[0]
    name = type(node).__name__
    function = "Gamma" if name == "gamma" else calls.function_named(name)
    is_users = isinstance(node, sympy.core.function.AppliedUndef) and name != "kl"
    if is_users and function is None:
        return application(f"{parse_name(name)}({','.join('#' * len(args))})", *args)
    if function is None or is_users or (name == "zeta" and len(args) > 1):
        raise InputError(f"unsupported: sympy's {name}")
    return calls.apply(function, args)


def _has_minus(expr: Any) -> bool:
    return bool(expr.as_coeff_Mul()[0] < 0)


def assumptions(expr: Any, sequences: bool = False) -> list[Term]:
    """What the symbols, sequences and functions in `expr` were declared to be, as hypotheses."""
    converter = _Converter(expr, sequences)
    facts = []
    free = expr.free_symbols - {base.label for base in expr.atoms(sympy.IndexedBase)}
    for each in sorted((s for s in free if isinstance(s, sympy.Symbol | sympy.Idx)), key=str):
        facts += _declared(each, _from_atom(each))
    for member in sorted(expr.atoms(sympy.Indexed, sympy.core.function.AppliedUndef), key=str):
        term = converter.convert(member)
        if (declared := _declared(member, term)) and term.op != "apply":
            facts += declared
        elif declared:
            facts += _wherever_used(all_of(declared), term, converter.convert(expr))
    return list(dict.fromkeys(facts))


def _wherever_used(fact: Term, member: Term, term: Term) -> Iterator[Term]:
    """A fact about a[i], over each range that i has where a[i] occurs in `term`."""
    if term is member:
        yield fact
    for place, part in enumerate(term.args):
        for found in _wherever_used(fact, member, part):
            if term.op in BINDERS and place == 0 and term.args[1].value in found.free:
                if term.op not in ("sum", "prod"):
                    raise InputError(f"unsupported: assumptions on {stem(member.args[0])} here; use `where`")
                found = make("forall", found, *term.args[1:])
            yield found


def _declared(source: Any, x: Term) -> list[Term]:
    if isinstance(source, sympy.Idx):
        ends = [(op, end) for op, end in ((">=", source.lower), ("<=", source.upper)) if end is not None]
        return [is_whole(x), *(rel(x, op, from_sympy(end)) for op, end in ends if not end.is_infinite)]
    if source.is_Symbol and source.is_real is None:
        # Only of a real symbol does sympy read negative=False as nonnegative.
        source = sympy.Symbol(str(source), **source.assumptions0, real=True)
    unsupported = [k for k in ("prime", "composite", "irrational", "imaginary") if getattr(source, f"is_{k}")]
    if unsupported or (source.is_rational and not source.is_integer):
        raise InputError(f"unsupported: the assumption that {source} is {(unsupported or ['rational'])[0]}")
    facts = [is_whole(x)] if source.is_integer else []
    if source.is_even or source.is_odd:
        facts.append(is_whole((x if source.is_even else x - 1) / 2))
    if source.is_noninteger:
        facts.append(negate(is_whole(x)))
    signs = [sign for name, sign in _SIGNS.items() if getattr(source, f"is_{name}")]
    return facts + [rel(x, "==" if source.is_zero else sign, 0) for sign in signs[:1]]
