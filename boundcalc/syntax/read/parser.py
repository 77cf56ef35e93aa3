"""Relations, chains, membership, `and` and `or`; and the entry points of the parser."""

from __future__ import annotations

from itertools import pairwise

from ...kernel.claim import is_whole
from ...kernel.errors import InputError
from ...kernel.terms import INF, ONE, RELATIONS, Term, all_of, any_of, make, rel
from ..limits import MAX_NESTING, within_limits
from ..write.plain import plain
from .cursor import UNREADABLE, Scope
from .sums import SumParser
from .tokens import APART, TOUCHING, Token

_FORMULAS = RELATIONS | {"and", "or", "forall", "converges"}
_NUMBER_SETS = {
    **dict.fromkeys(["N", "Nat", "naturals", "N_0"], "N"),
    **dict.fromkeys(["Z", "Int", "int", "integer", "integers", "Integers"], "Z"),
    **dict.fromkeys(["R", "real", "reals", "Reals"], "R"),
}
_ADJECTIVES = {"positive": ">", "nonnegative": ">=", "negative": "<", "nonzero": "!="}


def is_formula(term: Term) -> bool:
    return term.op in _FORMULAS


class Parser(SumParser):
    def whole(self) -> Term:
        """All the text, as a term or a formula."""
        return self.finished(self.formula())

    def claim(self) -> tuple[Term, list[Term]]:
        """A statement with the hypotheses written around it: `for all A: B`, `A ==> B`, or `B for A`."""
        hypotheses = []
        if self.accept("for"):
            hypotheses = self._items()
            if self.accept(":"):
                statement = self.formula()
            elif len(hypotheses) == 2:
                statement = hypotheses.pop()
            else:
                raise self.error("expected a colon between the hypotheses and the statement")
        else:
            statement = self.formula()
        while self.token.kind == "implies":
            hypotheses.append(statement)
            self.advance()
            statement = self.formula()
        while self.accept("for"):
            hypotheses.append(self.formula())
        return self.finished(statement), [within_limits(require_formula(h)) for h in hypotheses]

    def hypothesis(self) -> Term:
        self.accept("for")
        return self.whole()

    def finished(self, result: Term) -> Term:
        if self.at_operand() and self.token.gap == APART:
            raise self.error(
                "missing operator: a line break or wide space parts these; write * for a product"
            )
        if self.token.kind != "end":
            raise self.unexpected()
        return within_limits(result)

    def _relation(self, term: Term) -> Term:
        if not is_formula(term):
            if self.token.kind in UNREADABLE:
                raise self.unexpected()
            raise self.error("missing relation: <, <=, >, >=, == or != should come here")
        return term

    def formula(self) -> Term:
        items = self._items()
        return all_of(items) if is_formula(items[0]) else items[0]

    def _items(self) -> list[Term]:
        """Items parted by commas. In `a, b > 0` the relation applies to both."""
        if self.token.kind == "end":
            raise self.error("missing operand: the formula is empty")
        parts: list[Term] = []
        while True:
            first = self.token
            item = self._alternatives()
            if not is_formula(item) and not parts:
                return [item]
            if parts:
                self._refuse_shared_ends(parts[-1], self._relation(item), first)
            parts.append(item)
            parted = self.token.gap == APART and self.at_operand()
            if not (parted or self.accept(",")) or self.token.kind == "for":
                return parts
            self.accept("and")

    def _refuse_shared_ends(self, before: Term, after: Term, first: Token) -> None:
        """`0 < p, q < 1` may bound both names on both sides, or each on one."""
        after = after.args[0] if after.op == "and" and after.args else after
        if before.op[0] in "<>" and before.op[0] == after.op[0]:
            (low, one), (other, high) = before.args, after.args
            if one.op == other.op == "var" and len({low, one, other, high}) == 4:
                both = [all_of([make(before.op, low, x), make(after.op, x, high)]) for x in (one, other)]
                message = f"ambiguous: '{plain(all_of(both))}' or '{plain(before)} and {plain(after)}'"
                raise self.error(f"{message}; write the one that is meant", first, self.previous)

    def _alternatives(self) -> Term:
        parts = [self._conjunction()]
        while self.token.kind in ("or", "vee") or (self.token.kind == "|" and is_formula(parts[0])):
            self._relation(parts[0])
            self.advance()
            parts.append(self._relation(self._conjunction()))
        return any_of(parts)

    def _conjunction(self) -> Term:
        parts = [self._simple()]
        while self.token.kind in ("and", "wedge"):
            self._relation(parts[0])
            connective = self.advance()
            parts.append(self._relation(self._simple()))
            if connective.text == r"\wedge" and parts[-2].op[0] == parts[-1].op[0] and parts[-2].args[1].free:
                raise self.error(r"ambiguous: 'and', or a minimum; write \land or \min", connective)
        return all_of(parts) if len(parts) > 1 else parts[0]

    def _holds_formula(self) -> bool:
        """Whether the bracket that opens here holds relations rather than a term."""
        depth = 0
        while self.peek(depth).kind == "(" and depth <= MAX_NESTING:
            depth += 1
            if not {"rel", "in", "is", "and", "or"}.isdisjoint(self.ahead(depth)):
                return True
        return False

    def _simple(self) -> Term:
        if self._holds_formula():
            opening = self.advance()
            inner = self.nested(self.formula)
            self.close(opening)
            return inner
        first = self.token
        self.after_relation = False
        self.require_operand("the left side")
        if self.accept("-", "inf", "rel") and self.previous.text == "<":
            return self.chain([self.expression()], bounded=True)
        subjects = [self.expression()]
        while self.token.kind == "," and subjects[-1].op == "var":
            self.advance()
            subjects.append(self.expression())
        if len(subjects) > 1 and (subjects[-1].op != "var" or self.token.kind not in ("rel", "in", "is")):
            raise self.error(
                "a list of names needs one relation after it, as in a, b > 0", first, self.previous
            )
        if self.accept("in"):
            return all_of(self._membership(subjects))
        if self.accept("is"):
            return all_of(self._description(subjects))
        return self.chain(subjects)

    def chain(self, subjects: list[Term], bounded: bool = False) -> Term:
        signs: list[Token] = []
        sides: list[Term] = []
        while self.token.kind == "rel":
            sign = self.advance()
            if sign.text == "<" and (self.accept("inf") or self.accept("+", "inf")):
                bounded = True
                break
            if sign.gap == TOUCHING and self.spelt(sign) == "!=" and any(t.kind == "!" for t in self.tokens):
                raise self.error(
                    "ambiguous: 'not equal', or a factorial and '='; put a space before != or =", sign
                )
            self.require_operand(f"the right side of {sign.text}")
            self.after_relation = True
            signs.append(sign)
            sides.append(self.expression())
        if not signs:
            return all_of(rel(x, "==", x) for x in subjects) if bounded else subjects[0]
        directed = [sign for sign in signs if sign.text != "=="]
        for one, other in pairwise(directed):
            if one.text[0] != other.text[0] or one.text == "!=":
                raise self.error(
                    f"mixed chain: {one.text} with {other.text}; join them with 'and'", one, other
                )
        heads = [rel(subject, signs[0].text, sides[0]) for subject in subjects]
        links = [rel(a, sign.text, b) for sign, (a, b) in zip(signs[1:], pairwise(sides), strict=True)]
        return all_of(heads + links)

    def _description(self, subjects: list[Term]) -> list[Term]:
        """`n is a positive integer`."""
        facts: list[Term] = []
        while self.token.kind == "name":
            word = self.advance().text
            if word in _ADJECTIVES:
                facts += [rel(subject, _ADJECTIVES[word], 0) for subject in subjects]
            elif word in ("integer", "whole"):
                facts += map(is_whole, subjects)
            elif word not in ("a", "an"):
                raise self.error("expected 'positive', 'nonnegative' or 'an integer'", self.previous)
        if not facts:
            raise self.error("expected 'positive', 'nonnegative' or 'an integer'")
        return facts

    def _membership(self, subjects: list[Term]) -> list[Term]:
        opening = self.advance()
        if opening.kind == "set" or (opening.kind == "name" and opening.text in _NUMBER_SETS):
            return self._number_set(subjects, _NUMBER_SETS[opening.text])
        if opening.kind in ("{", "\\{"):
            return self._listed_set(subjects, opening)
        if opening.kind not in ("(", "["):
            raise self.error(
                "expected an interval such as (0, 1], a set such as {1, ..., n}, or N, Z or R", opening
            )
        low = self.limit()
        if opening.kind == "[" and low is not INF and self.accept("]"):  # [n] is {1, ..., n}
            return [fact for x in subjects for fact in (is_whole(x), rel(ONE, "<=", x), rel(x, "<=", low))]
        self.expect(",", "a comma between the ends of the interval")
        high = self.limit()
        if self.token.kind not in (")", "]"):
            raise self.error("unbalanced bracket: the interval is never closed", opening)
        closing = self.advance()
        if low is INF or high is -INF:
            raise self.error("the ends of the interval are the wrong way round", opening, closing)
        above, below = "<" if opening.kind == "(" else "<=", "<" if closing.kind == ")" else "<="
        facts = []
        for x in subjects:
            ends = [rel(low, above, x)] * (low is not -INF) + [rel(x, below, high)] * (high is not INF)
            if high is INF and ends:
                ends = [rel(x, above.replace("<", ">"), low)]
            facts += ends or [rel(x, "==", x)]
        return facts

    def _number_set(self, subjects: list[Term], letter: str) -> list[Term]:
        """Where conventions differ (N, R_+) zero is included, so that a proof holds under both."""
        bound = (">=", 0) if letter == "N" else None
        while self.token.kind in ("_", "^", "**", "+"):
            start = self.token
            if start.kind != "+":
                self.advance()
            braced = self.accept("{")
            mark = self.advance().text
            while braced and not self.accept("}") and self.token.kind != "end":
                mark += self.advance().text
            positive = mark in ("++", ">0") or (letter == "N" and mark in ("+", "*", "star"))
            if positive or mark == ">=1":
                bound = (">", 0) if letter == "R" and positive else (">=", 1)
            elif mark in ("+", "0", ">=0"):
                bound = (">=", 0)
            else:
                raise self.error("unsupported: this set; write its bounds as relations", start, self.previous)
        facts = [rel(x, "==", x) if letter == "R" else is_whole(x) for x in subjects]
        bounds = [rel(x, *bound) for x in subjects] if bound else []
        return bounds if letter == "R" and bounds else facts + bounds

    def _listed_set(self, subjects: list[Term], opening: Token) -> list[Term]:
        members: list[Term | None] = []
        while not members or self.accept(",") or "dots" in (self.token.kind, self.previous.kind):
            if members and members[-1] is None and self.token.kind in ("}", "\\}"):
                break
            members.append(None if self.accept("dots") else self.nested(self.expression))
        self.close(opening)
        listed = [member for member in members if member is not None]
        if len(listed) == len(members):
            return [any_of(rel(x, "==", member) for member in listed) for x in subjects]
        dots = members.index(None)
        start, end = listed[:dots], listed[dots:]
        counts = bool(start) and all(m.op == "num" and m.value.q == 1 for m in start)
        if not counts or len(end) > 1 or any(b.value - a.value != 1 for a, b in pairwise(start)):
            raise self.error(
                "unsupported: only a set that counts in ones, as {1, ..., n}", opening, self.previous
            )
        return [
            fact
            for x in subjects
            for fact in (is_whole(x), rel(start[0], "<=", x), *(rel(x, "<=", last) for last in end))
        ]


def parse_any(text: str, scope: Scope | None = None) -> Term:
    """Read a term or a formula.

    >>> plain(parse_any("√(2·ln(1/δ)/n) ≤ ε"))
    'sqrt(2*log(1/delta)/n) <= epsilon'
    """
    return Parser(text, scope).whole()


def parse_term(text: str, scope: Scope | None = None) -> Term:
    r"""Read an expression that has a value.

    >>> plain(parse_term(r"\frac{G^2}{2H}(1 + \log T)"))
    'G^2/(2*H)*(1 + log(T))'
    """
    return require_term(parse_any(text, scope))


def parse_formula(text: str, scope: Scope | None = None) -> Term:
    """Read a relation, a chain, or several joined by `and` and `or`.

    >>> plain(parse_formula("delta in (0, 1/2]"))
    '0 < delta <= 1/2'
    """
    return require_formula(parse_any(text, scope))


def require_term(term: Term) -> Term:
    if is_formula(term):
        raise InputError(f"expected a value, not the relation {plain(term)}")
    return term


def require_formula(term: Term) -> Term:
    if not is_formula(term):
        raise InputError(f"missing relation: {plain(term)} needs <, <=, >, >=, == or != and another side")
    return term
