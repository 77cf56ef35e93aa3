"""What a name and the brackets after it mean: a variable, a product, or a function with its arguments."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from itertools import pairwise

from ...kernel.errors import InputError
from ...kernel.terms import Term, make, product, var
from . import calls
from .expressions import BRACKETS, CONSTANTS, POWERS, STARTS, TermParser, signed
from .spelling import GREEK_NAMES, NAME_IT, OPERATORS, SHORT_GREEK
from .tokens import APART, TOUCHING, Token

_DECORATIONS = frozenset({"accent", "_", "prime", "mark", "star"})


class ApplicationParser(TermParser):
    def at_function(self) -> bool:
        kind, text = self.token.kind, calls.without_module(self.token.text)
        if kind != "name":
            return kind in ("function", "sqrt", "√", "sum")
        called = self.peek().kind in (*BRACKETS, "_") and (
            calls.function_named(text) or text in self.scope.functions
        )
        return text in OPERATORS or bool(called)

    def named(self) -> Term:
        first = self.token
        word = calls.without_module(first.text) if "." in first.text else first.text
        follows = self.peek().kind
        applied = follows in STARTS or follows in ("_", "|", *POWERS)
        if first.kind == "function" or (word in OPERATORS and applied and word not in self.scope.functions):
            self.advance()
            return self._operator(word, first)
        if follows == "_" and (word == "sum" or (word == "Sigma" and self.peek(4).text == "==")):
            self.advance()
            return self.nested(self.sigma, self.in_bars)
        name = self.name()
        name = calls.without_module(name) if "." in name else name
        if name == "inf":
            raise self.error("unsupported: infinity stands only at the end of a sum or an interval", first)
        if self.token.kind not in BRACKETS or self.token.gap == APART:
            if word != first.text and name not in CONSTANTS:
                raise self.error(f"unsupported: {first.text}; the constants are e and pi", first)
            return self.variable(name)
        if name in self.scope.functions or ("." in name and not calls.function_named(name)):
            return make("call", var(name), *self.arguments(keywords=True))
        if function := calls.function_named(name):
            return self._call(function, name, first)
        return self._before_bracket(name, first)

    def _call(self, function: str, name: str, first: Token) -> Term:
        if function == "sum":
            return self.nested(self.sum_call)
        args = self.arguments(divergence=function == "kl")
        if name in calls.LETTERS and args[0].op == "add":
            message = (
                f"ambiguous: {name} is a variable here, and also a function; write {name}*(...) or rename it"
            )
            self.scope.applied.setdefault(name, self.error(message, first, self.previous))
        return self._applied(function, args, first)

    @abstractmethod
    def sum_call(self) -> Term: ...

    def _applied(self, function: str, args: list[Term], first: Token) -> Term:
        try:
            return calls.apply(function, args)
        except InputError as error:
            raise self.error(str(error), first, self.previous) from None

    def _before_bracket(self, name: str, first: Token) -> Term:
        """`x(1 - x)` is a product and `f(x)` is not."""
        if name in ("E", "P", "Pr", "Var") and (self.token.kind == "[" or len(name) > 1):
            raise self.error(f"unsupported: an expectation or probability; {NAME_IT}", first)
        kinds = list(self.ahead(1))
        # Without its accents, marks and subscripts, is there a lone symbol in the bracket?
        bare = [k for before, k in pairwise(["", *kinds]) if k not in _DECORATIONS and before != "_"]
        is_lone = bare in (["name"], ["number"], ["phrase"], ["{"], ["name", "^"], ["name", "^", "*"], [])
        stem = name.split("_")[0].rstrip("0123456789")
        is_word = len(stem) > 1 and stem not in GREEK_NAMES and stem not in SHORT_GREEK
        if is_lone or is_word or name in (*calls.ASYMPTOTIC, "psi") or {",", "rel", "norm"} & set(kinds):
            raise self.error(calls.unknown_function(name), first, self.previous)
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name not in self.scope.multiplied:
            self.scope.multiplied[name] = self.error(calls.unknown_function(name), first, self.previous)
        return var(name)

    def arguments(self, keywords: bool = False, divergence: bool = False) -> list[Term]:
        opening = self.advance()
        if self.token.kind == "[" and list(self.ahead()) == ["["]:  # max([a, b])
            args = self.nested(self.arguments)
        else:
            args = [self._one_argument(keywords, divergence)]
            while self.accept(",") or (divergence and (self.accept("norm") or self.accept("|", "|"))):
                args.append(self._one_argument(keywords, False))
        self.close(opening)
        return args

    def _one_argument(self, keywords: bool, before_bars: bool) -> Term:
        self.require_operand("an argument")
        value = self.nested(self.expression, before_bars)
        if keywords and value.op == "var" and self.token.text == "==":
            self.advance()
            return make("keyword", value, self.nested(self.expression))
        return value

    def _operator(self, word: str, first: Token) -> Term:
        r"""A function that may have a base and a power, and may lack brackets: `\log_2^2 n`."""
        if word == "lg":
            raise self.error("ambiguous: lg is log2 or log10; write the one that is meant", first)
        function = calls.function_named(word) or word
        base: list[Term] = []
        exponent = None
        while self.token.kind in ("_", *POWERS):
            mark = self.advance()
            if mark.kind == "_" and function == "log" and not base:
                whole_number = self.token.kind == "number" and (not self.latex or self.token.text == "10")
                base = [self.number() if whole_number else self.argument("the base of the logarithm")]
            elif mark.kind == "_":
                raise self.error(f"unsupported: {word} over a set or range; {NAME_IT}", first, mark)
            elif exponent is not None or {self.token.kind, self.peek().kind} & {"-", "+", "*"} or (
                self.token.kind == "{" and self.peek().kind == "("
            ):  # fmt: skip
                raise self.error(
                    f"ambiguous: a power of {word}, its inverse or an iterate", first, self.token
                )
            else:
                plain_number = self.token.kind == "number" and not self.latex
                exponent = self.number() if plain_number else self.argument("the exponent")

        def apply(*args: Term) -> Term:
            value = self._applied(function, [*args, *base], first)
            return value if exponent is None else value**exponent

        self.require_operand(f"the argument of {word}")
        if self.token.kind not in (*BRACKETS, "{"):
            return self.nested(lambda: self._unbracketed(apply, first), self.in_bars)
        braced = self.token.kind == "{" and self.peek().kind != "("
        args = self.arguments()
        if function not in ("min", "max") and len(args) == 1:
            if self.latex and self.accept("^"):
                power = self.exponent(True)
                raise self.ambiguous(first, apply(*args) ** power, apply(args[0] ** power))
            if self.latex and self.accept("!"):
                raise self.ambiguous(first, make("factorial", apply(*args)), apply(make("factorial", *args)))
            if braced and self.token.kind == "name" and self.token.gap == TOUCHING and not args[0].free:
                factor = self.power()
                raise self.ambiguous(first, apply(*args) * factor, apply(args[0] * factor))
        return apply(*args)

    def _unbracketed(self, apply: Callable[..., Term], first: Token) -> Term:
        signs = self.signs()
        factors = [self.power()]
        while self.at_operand() and self.token.gap < APART:
            kind, after_number = self.token.kind, len(factors) == 1 and factors[0].op == "num"
            if self.at_function() and not (after_number and kind in ("sqrt", "√")):
                break
            factor = self.next_factor(factors[-1])
            if kind in ("sqrt", "√", "frac", "binom") or (kind in BRACKETS and not after_number):
                raise self.ambiguous(
                    first, apply(product([*factors, factor])), apply(product(factors)) * factor
                )
            factors.append(factor)
        value = signed(product(factors), signs)
        if self.accept("/"):
            bottom = self.power()
            raise self.ambiguous(first, apply(value / bottom), apply(value) / bottom)
        if signs and self.token.kind in ("+", "-"):
            raise self.error("ambiguous: how far the function reaches; add brackets", first, self.token)
        return apply(value)
