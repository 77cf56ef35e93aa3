"""Terms as a person would write them: `-1/2*x*y^(-1)` becomes `-x/(2*y)`, with the same value and domain."""

from __future__ import annotations

from ...kernel.terms import BINDERS, HALF, ONE, E, Term, fold, make, num, product
from ..numerals import decimal_spelling, quotient


def tidied(term: Term) -> Term:
    return fold(term, _visit)


def _visit(node: Term, args: list[Term]) -> Term:
    if node.op in BINDERS:
        return make(node.op, *map(tidied, node.args))
    if node.op == "num":
        return -num(-node.value) if node.value < 0 else node
    if node.op == "pow":
        return _power(*args)
    if node.op == "mul":
        return _product(node.args, args)
    if node.op == "div":
        return _quotient(node.args[0], *args)
    if node.op == "add" and args[0].op == "add":
        return make("add", *args[0].args, *args[1:])
    return make(node.op, *args) if args else node


def _quotient(written: Term, top: Term, bottom: Term) -> Term:
    if top.op == "neg":
        return -_quotient(written, top.args[0], bottom)
    if top.op == "div" and written.op == "mul":
        return top.args[0] / _product((top.args[1], bottom), [top.args[1], bottom])
    return quotient(top, bottom)


def _power(base: Term, exponent: Term) -> Term:
    if exponent is ONE:
        return base
    if base is E:
        return make("exp", exponent)
    if exponent.op == "neg" and exponent.args[0].op == "num" and exponent.args[0].value > 0:
        return quotient(ONE, _power(base, exponent.args[0]))
    return make("sqrt", base) if exponent is HALF else base**exponent


def _product(written: tuple[Term, ...], factors: list[Term]) -> Term:
    top: list[Term] = []
    bottom: list[Term] = []
    negated = False
    for before, factor in zip(written, factors, strict=True):
        while factor.op == "neg":
            negated, factor = not negated, factor.args[0]
        if before.op == "pow" and factor.op == "div" and factor.args[0] is ONE:
            bottom += [factor.args[1]] * (factor.args[1] is not ONE)
        elif factor.op == "num" and decimal_spelling(factor.value) is None:
            top += [num(factor.value.p)] * (factor.value.p != 1)
            bottom.insert(0, num(factor.value.q))
        elif factor.op == "mul":
            top += factor.args
        elif factor is not ONE:
            top.append(factor)
    result = product(top)
    if bottom:
        result = quotient(result, _product(tuple(bottom), bottom) if bottom[1:] else bottom[0])
    return -result if negated else result
