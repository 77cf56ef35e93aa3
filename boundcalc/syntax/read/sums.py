r"""Sums, as `\sum_{k=1}^n`, `sum(term, k, 1, n)`, sympy's `Sum` or a Python generator."""

from __future__ import annotations

from ...kernel.terms import INF, ONE, ZERO, Term, make, total, var
from .applications import ApplicationParser
from .expressions import CONSTANTS

_CALL = "sum(term, k, lo, hi)"
_SIGMA = r"a range, as in \sum_{k=1}^{n}"


def _before(limit: Term) -> Term:
    """`limit - 1`, so that `range(1, n + 1)` ends at `n`."""
    return total(limit.args[:-1]) if limit.op == "add" and limit.args[-1] is ONE else limit - 1


class SumParser(ApplicationParser):
    def sigma(self) -> Term:
        high = self._upper_limit() if self.token.kind == "^" else None
        self.expect("_", _SIGMA)
        if self.token.kind not in ("{", "("):
            raise self.error(f"expected {_SIGMA}")
        opening = self.advance()
        index, low, stated = self._range()
        self.close(opening)
        if self.token.kind == "^" and high is None:
            high = self._upper_limit()
        if (high is None) == (stated is None) and stated is not INF:
            raise self.error(f"expected {_SIGMA}", opening, self.previous)
        self.require_operand("the terms of the sum")
        return self._sum(self.term(), index, low, high or stated or INF)

    def _upper_limit(self) -> Term:
        self.advance()
        if self.accept("inf") or self.accept("{", "inf", "}") or self.accept("{", "+", "inf", "}"):
            return INF
        if self.token.kind == "number" and len(self.token.text) > 1:
            raise self.error(f"ambiguous: LaTeX takes only the first digit of {self.token.text}; add braces")
        return self.argument("the upper limit")

    def _range(self) -> tuple[Term, Term, Term | None]:
        """`k=1`, `k >= 1`, `1 <= k <= n` or `k in [n]`: the index, its start, and its end if stated."""
        first = self.token
        parts, relations = [self.expression()], []
        if self.accept("in", "["):
            high = self.expression()
            self.expect("]", _SIGMA)
            return parts[0], ONE, high
        while self.token.kind == "rel":
            relations.append(self.advance().text)
            parts.append(self.expression())
        if relations == ["=="]:
            return parts[0], parts[1], None
        if relations == [">="]:
            return parts[0], parts[1], INF
        if relations in (["<=", "<="], ["<=", "<"]):
            return parts[1], parts[0], parts[2] if relations[1] == "<=" else _before(parts[2])
        raise self.error(f"expected {_SIGMA}", first, self.previous)

    def sum_call(self) -> Term:
        opening = self.advance()
        listed = self.token.kind == "[" and list(self.ahead()) == ["["] and self.accept("[")
        body = self.expression()
        if self.accept("for"):
            index, low, high = self._generator()
        else:
            self.expect(",", _CALL)
            bracketed = self.accept("(")
            index = var(self.name())
            self.expect(",", _CALL)
            low = self.limit()
            self.expect(",", _CALL)
            high = self.limit()
            if bracketed:
                self.expect(")", _CALL)
        if listed:
            self.expect("]", "]")
        self.close(opening)
        return self._sum(body, index, low, high)

    def _generator(self) -> tuple[Term, Term, Term]:
        form = "sum(term for k in range(lo, hi))"
        index = var(self.name())
        self.expect("in", form)
        if self.advance().text != "range" or self.token.kind != "(":
            raise self.error(f"expected {form}", self.previous)
        ends = self.arguments()
        if len(ends) > 2:
            raise self.error("unsupported: a range with a step", self.previous)
        return index, ends[0] if len(ends) == 2 else ZERO, _before(ends[-1])

    def _sum(self, body: Term, index: Term, low: Term, high: Term) -> Term:
        if index.op != "var" or index.value in CONSTANTS:
            raise self.error("the index of a sum must be a name other than e and pi", self.previous)
        if low in (INF, -INF) or high is -INF:
            raise self.error("unsupported: a sum may be infinite only at its upper end", self.previous)
        if index.value in low.free | high.free:
            raise self.error(
                f"ambiguous: {index.value} is both the index and a limit of the sum", self.previous
            )
        return make("sum", body, index, low, high)
