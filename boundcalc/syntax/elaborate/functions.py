r"""The known functions: their arguments, and how far one reaches without brackets, as in `\log_2^2 n`."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.errors import InputError
from ...kernel.terms import ONE, Term, make, product, var
from ..numerals import negative
from ..read import calls
from ..read.spelling import NAME_IT, OPERATORS
from ..read.tree import TOUCHING, Node, cells_of, core_of, is_group, items_of, peeled, unbraced
from . import probability
from .arithmetic import next_factor
from .arrays import MATRIX, function_of_array, kind_of, multiplied
from .powers import raised
from .scope import Row, Scope, not_understood
from .symbols import name_of

BRACKETS = ("()", "[]", "\\{\\}")


def at_function(row: Row) -> bool:
    core = core_of(row.item)
    if core.kind != "name":
        return core.kind in ("function", "sqrt", "√", "big", "operator") or probability.is_operator(core)
    word = calls.without_module(core.text)
    is_called = row.item.kind == "_" or is_group(core_of(row.peek()), *BRACKETS)
    return word in OPERATORS or (
        is_called and bool(calls.function_named(word) or word in row.scope.functions)
    )


def cells(bracket: Node, divergence: bool = False) -> tuple[Node, ...]:
    """The arguments in a bracket, which may be a Python list."""
    inside = bracket.children[0]
    while is_group(inside, "[]") or (is_group(inside, "()", "\\{\\}") and inside.children[0].kind == "list"):
        inside = inside.children[0]
    if divergence and inside.kind == "conditioned" and inside.joints[0].text == r"\|":
        return inside.parts
    found = inside.parts if inside.kind == "semicolons" else cells_of(inside)
    for cell in found:
        if cell.kind == "empty":
            raise cell.error("missing operand: an argument")
    return found


def keyword_or_term(cell: Node, scope: Scope) -> Term:
    if (
        cell.kind == "chain"
        and [sign.text for sign in cell.joints] == ["=="]
        and (name := name_of(cell.parts[0]))
    ):
        return make("keyword", var(name), scope.term(cell.parts[1]))
    return scope.term(cell)


def applied(function: str, args: list[Term], first: Node, row: Row) -> Term:
    if row.scope.has_arrays and any(kind_of(arg, row.scope) == MATRIX for arg in args):
        return function_of_array(function, args, MATRIX, row.scope)
    try:
        return calls.apply(function, args)
    except InputError as error:
        raise first.error(str(error), row.previous) from None


def read_function(row: Row) -> Term:
    """A function that may have a base and a power, and may lack brackets."""
    scope, first = row.scope, row.advance()
    core, marks = peeled(first)
    word = calls.without_module(core.text)
    if word == "lg" and not scope.paper:
        raise first.error("ambiguous: lg is log2 or log10; write the one that is meant")
    function = calls.function_named(word) or word
    if word == "lg":
        function = ("log2", "log10")[scope.choose("lg")]
    if calls.function_named(function) is None:
        raise not_understood(first, f"unsupported: {word} with nothing under it; {NAME_IT}")
    base, exponent = _scripts(function, marks, scope)
    if word == "log" and not base:
        function = scope.notation.logarithm

    def apply(*args: Term) -> Term:
        value = applied(function, [*args, *base], first, row)
        return value if exponent is None else value**exponent

    row.require_operand(f"the argument of {word}")
    bracket, after = peeled(row.item)
    if not is_group(bracket, *BRACKETS, "{}"):
        scope.enter(first)
        value = _unbracketed(row, apply, first)
        scope.nesting -= 1
        return value
    row.advance()
    args = [scope.readers.term(cell, scope) for cell in cells(bracket)]
    if function in ("min", "max") or len(args) != 1:
        return raised(row, apply(*args), after)
    if after and first.source.latex and after[0].kind in ("^", "!"):
        return scope.either(
            first, row.previous, raised(row, apply(*args), after), apply(raised(row, args[0], after))
        )
    is_braced = bracket.text == "{}" and not is_group(items_of(bracket.children[0])[0], "()")
    if is_braced and not args[0].free and core_of(row.item).kind == "name" and row.item.gap == TOUCHING:
        factor = row.factor()
        return scope.either(first, row.previous, apply(*args) * factor, apply(args[0] * factor))
    return raised(row, apply(*args), after)


def _scripts(function: str, marks: list[Node], scope: Scope) -> tuple[list[Term], Term | None]:
    """The base of a logarithm, and the power of any function."""
    base: list[Term] = []
    exponent = None
    for mark in marks:
        script = mark.children[-1]
        if mark.kind == "_" and function == "log" and not base:
            if (
                script.kind == "number"
                and script.source.latex
                and script.text != "10"
                and len(script.text) > 1
            ):
                raise script.error(
                    f"ambiguous: LaTeX takes only the first digit of {script.text}; add braces"
                )
            base = [scope.term(script)]
        elif mark.kind not in ("^", "**"):
            raise not_understood(mark, f"unsupported: this form of {function}; {NAME_IT}")
        elif exponent is not None or _marks_no_power(unbraced(script), script.kind == "group"):
            raise not_understood(mark, f"ambiguous: a power of {function}, its inverse or an iterate")
        else:
            exponent = scope.term(script)
    return base, exponent


def _marks_no_power(script: Node, is_bracketed: bool) -> bool:
    first = items_of(script)[0]
    if script.kind == "number" and script.source.latex and not is_bracketed:
        return len(script.text) > 1
    if first.kind == "-":  # only the power -1 marks an inverse
        return [item.text for item in items_of(script)[1:]] in ([], ["1"])
    return first.kind in ("+", "*") or (is_group(first, "()") and script.source.latex)


def _unbracketed(row: Row, apply: Callable[..., Term], first: Node) -> Term:
    scope, signs = row.scope, row.signs()
    factors = [row.factor()]
    while row.at_operand():
        core = core_of(row.item)
        after_number = len(factors) == 1 and factors[0].op == "num"
        if at_function(row) and not (after_number and core.kind in ("sqrt", "√")):
            break
        factor = next_factor(row, factors[-1])
        inside, outside = apply(product([*factors, factor])), apply(product(factors)) * factor
        if core.kind in ("sqrt", "√", "frac", "binom") or (is_group(core, *BRACKETS) and not after_number):
            return scope.either(
                first,
                row.previous,
                *((outside, inside) if scope.paper and not after_number else (inside, outside)),
            )
        if (
            scope.paper
            and not after_number
            and scope.choose(("reach", first.text, factors[0])) != (factors[0].op == "div")
        ):
            return outside
        factors.append(factor)
    value = multiplied(factors, scope)
    value = negative(value) if signs % 2 else value
    if row.item.kind == "/":
        row.advance()
        bottom = row.factor()
        readings = apply(value / bottom), apply(value) / bottom
        if scope.paper and value is ONE:
            return readings[0]  # nobody takes the logarithm of 1
        return scope.either(
            first, row.previous, *(readings[::-1] if scope.paper and value.op != "num" else readings)
        )
    if signs and row.item.kind in ("+", "-"):
        raise first.error("ambiguous: how far the function reaches; add brackets", row.item)
    return apply(value)
