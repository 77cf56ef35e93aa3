r"""Names of variables: `\hat\mu_{i,t}` is `mu_hat_i_t`, and `a_{t+1}` is `a_(t+1)`."""

from __future__ import annotations

import re
from functools import lru_cache

from ..limits import MAX_NAME, MAX_NESTING
from ..read.cursor import Cursor
from ..read.spelling import CLOSERS, CLOSING, GREEK_NAMES, MARKS, SHORT_GREEK
from ..read.tokens import TOUCHING, Token

_SUBSCRIPT_WORDS = frozenset({"name", "word", "function", "number", "inf", "star", "prime", "in"})
_PART = re.compile(r"\([^()]*\)|[^_()]+")
_PIECE = re.compile("[A-Za-z]+|[0-9]+")
_ABBREVIATIONS = "min max inf sup opt mix eff gap avg tot err est emp ref low old new out reg var log lin"
_SHORT_WORDS = {*GREEK_NAMES, *SHORT_GREEK, *MARKS, *_ABBREVIATIONS.split()}
_RUN_OF_INDICES = re.compile(r"..|(?!min)[ijklmnst]+")  # N_{it} is N_{i,t}; Delta_min has no index


def name_parts(name: str) -> tuple[str, list[str], list[str]]:
    """The stem, marks and subscripts of a name."""
    stem, *rest = _PART.findall(name)
    return stem, [part for part in rest if part in MARKS], [part for part in rest if part not in MARKS]


def marked(name: str, mark: str) -> str:
    stem, marks, subscripts = name_parts(name)
    return "_".join([stem, *marks, mark, *subscripts])


def indices(name: str) -> set[str]:
    """The names that occur in the subscripts of a name."""
    words = re.findall(r"[A-Za-z]+", " ".join(name_parts(name)[2]))
    letters = (word for word in words if word not in GREEK_NAMES and _RUN_OF_INDICES.fullmatch(word))
    return set(words).union(*letters)


def may_vary(name: str, index: str) -> bool:
    """Whether a reader might take a name for a member of a sequence over this index.

    >>> [may_vary(name, "t") for name in ("a_t", "N_sat", "xt", "x_opt", "eps_stat")]
    [True, True, True, False, False]
    """
    stem, _, rest = name.partition("_")
    pieces = set(_PIECE.findall(rest))
    runs = (piece for piece in pieces if len(piece) <= 3 and piece not in _SHORT_WORDS)
    if set(_PIECE.findall(index)) <= pieces.union(indices(name), *runs):
        return True
    head = stem.removesuffix(twin_key(index))
    return head != stem and stem not in _SHORT_WORDS and (len(head) == 1 or head in GREEK_NAMES)


@lru_cache(maxsize=1 << 10)
def twin_key(name: str) -> str:
    """The same for two spellings that a reader would take for one name.

    >>> twin_key("c_1") == twin_key("c1"), twin_key("eps") == twin_key("epsilon")
    (True, True)
    """
    stem, marks, subscripts = name_parts(name)
    if stem in MARKS and subscripts:
        stem, marks, subscripts = subscripts[0], [stem, *marks], subscripts[1:]
    letters = stem.rstrip("0123456789")
    return "".join([SHORT_GREEK.get(letters, letters), stem[len(letters) :], *marks, *subscripts])


class NameReader(Cursor):
    def name(self) -> str:
        """A letter or word with its accents, stars, primes and subscripts."""
        marks, braces = [], 0
        while self.token.kind in ("accent", "{"):
            braces += self.token.kind == "{"
            if (token := self.advance()).kind == "accent":
                marks.append(token.text)
        name = self.expect("name", "one letter under the accent" if marks else "a name").text
        if braces + len(marks) > MAX_NESTING:
            raise self.error(f"too deep: accents may nest {MAX_NESTING} levels")
        for _ in range(braces):
            name = self.decorated(name)
            self.expect("}", "one letter under the accent")
        for mark in reversed(marks):
            name = marked(name, mark)
        return self.decorated(name)

    def decorated(self, name: str) -> str:
        while True:
            if len(name) > MAX_NAME:
                raise self.error(f"too long: a name may have {MAX_NAME} characters", self.previous)
            if self.token.kind in ("prime", "mark"):
                name = marked(name, self.advance().text)
            elif self.token.kind == "_":
                self.advance()
                name = f"{name}_{self.subscript(name)}"
            elif self.token.kind == "^" and (mark := self._raised_mark()):
                name = marked(name, mark)
            else:
                return name

    def _raised_mark(self) -> str:
        for kind, mark in (("*", "star"), ("star", "star"), ("prime", "prime")):
            if self.accept("^", kind) or self.accept("^", "{", kind, "}"):
                return mark
        return ""

    def subscript(self, name: str) -> str:
        first = self.token
        if first.kind in ("{", "("):
            inside = self._group()
        elif first.kind == "number" and self.latex and len(first.text) > 1:
            raise self.error(
                f"ambiguous: {name}_{{{first.text}}}, or only the first digit as LaTeX prints it"
            )
        else:
            inside = [self.advance()]
        if [token.kind for token in inside] in (["+"], ["-"]):
            raise self.error(
                f"ambiguous: a name, or a part of {name}; write {name}_plus, or ({name})_+",
                first,
            )
        parts = [""]
        for place, token in enumerate(inside):
            starred = token.kind == "^" and any(
                t.kind in ("*", "star") for t in inside[place + 1 : place + 3]
            )
            if token.kind in (",", "_") or starred:
                parts.append("")
            elif token.kind == "prime" and parts[-1]:
                parts.append("prime")
            elif token.kind == "name" and parts[-1][-1:].isalpha() and {token.text, parts[-1]} & GREEK_NAMES:
                parts[-1] += f"*{token.text}"
            elif token.kind in _SUBSCRIPT_WORDS or token.kind in ("+", "-", "/", "*"):
                parts[-1] += "star" if token.kind == "*" and not parts[-1] else token.text
            elif token.kind not in ("{", "}"):
                raise self.error(f"unsupported: this subscript of {name}; use a plainer name", token)
        if not all(parts):
            raise self.error(f"missing operand: the subscript of {name}", first)
        return "_".join(part if part.isalnum() else f"({part})" for part in parts)

    def _group(self) -> list[Token]:
        opening, inside, depth = self.advance(), [], 0
        while self.token.kind != "end" and (depth or self.token.kind not in CLOSERS):
            depth += (self.token.kind in CLOSING) - (self.token.kind in CLOSERS)
            inside.append(self.advance())
        self.close(opening)
        return inside

    def first_digit(self) -> str:
        r"""Take one digit off a number, as TeX does for `\frac12`."""
        token = self.token
        if len(token.text) == 1:
            return self.advance().text
        if not token.text.isdigit():
            raise self.error(f"ambiguous: LaTeX takes only the first digit of {token.text}; put it in braces")
        self.token = self.tokens[self.place] = Token(
            "number", token.text[1:], token.start + 1, token.end, TOUCHING
        )
        return token.text[0]
