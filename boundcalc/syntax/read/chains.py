"""Chains of relations: the rows of an `align` block, and steps that go on from the one before."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...kernel.errors import InputError
from .layout import DISPLAYS, argument_at, unbraced, without_comments
from .macros import Macros
from .source import refuse_eaten_backslash
from .tokens import is_latex, tokenize
from .tree import Node, Source

_DISPLAY = re.compile(
    rf"\\begin\{{({DISPLAYS})\}}(?:\{{\d+\}})?(?P<a>.*?)\\end\{{\1\}}|(?<!\\)\\\[(?P<b>.*?)\\\]|\$\$(?P<c>.*?)\$\$",
    re.DOTALL,
)
_STRUCTURE = re.compile(r"\\\\\*?(?:\[[-0-9. ]+[a-z]{2}\])?|\\[A-Za-z]+\*?|\\.|&\s*&|[{}]")
_TEXT = frozenset(
    rf"\{name}"
    for name in ("text", "textrm", "textit", "textnormal", "textup", "mbox", "because", "eqref", "ref")
)
_DEFINES = (":=", "≔", "≜", r"\coloneqq", r"\triangleq")
_SET_OFF = re.compile(r"(?:\\q?quad|&\s*&)(?:\s|\\q?quad|&|\\[,; ]|\\left|\\[bB]igg?l?|[([])*$")
_GIVES_A_REASON = re.compile(
    r"^[([]|\b(?:by|since|as|because|for|if|when|whenever|where|with|using|from|provided|given|assuming)\b",
    re.IGNORECASE,
)
_DRAWS_A_CONCLUSION = re.compile(r"(?:and|or|so|hence|thus|therefore|then|whence|i\.e)\b", re.IGNORECASE)
_A_RELATION = re.compile(r"[<>=≤≥]|\\[lg]eq?(?:slant)?(?![A-Za-z])")
_OTHER_DISPLAY = re.compile(
    r"\\begin\{((?!subequations)[A-Za-z]*(?:[Ee]q|math|align|gather|cases)[A-Za-z]*\*?)\}"
)
_CARRIES_ON = re.compile(r"(?:[\s&~]|\\q?quad|\\[,;: ])*(?:[-+*/=<>]|\\(?:cdot|times|[lg]eq?)(?![A-Za-z]))")


class Row(NamedTuple):
    """One relation or chain, which may begin with its sign."""

    text: str
    latex: bool = False
    line: int | None = None  # in the text that it came from
    label: str = ""  # its \tag or \label
    remark: str = ""

    def definition(self) -> tuple[str, str] | None:
        """The two sides, if the row is `name := value`."""
        signs = [token for token in self._tokens() if token.kind == "rel" and token.text != "in"]
        if len(signs) != 1 or self.text[signs[0].start : signs[0].end] not in _DEFINES or self.goes_on():
            return None
        name, value = self.text[: signs[0].start].strip("& "), self.text[signs[0].end :].strip("& .,")
        return name, f"${value}$" if self.latex else value

    def error(self, message: object) -> InputError:
        return InputError(f"line {self.line}: {message}" if self.line else message)

    def _tokens(self) -> list[Node]:
        return tokenize(Source(self.text, self.latex or is_latex(self.text)))[0]

    def goes_on(self) -> bool:
        """Whether it begins with its sign."""
        return any(token.kind == "rel" for token in self._tokens()[:1])


def read_rows(text: str, macros: Macros) -> list[Row]:
    """The rows of each display in `text` or, if it has none, of the text itself. Learns its macros."""
    refuse_eaten_backslash(text)
    if not is_latex(text):
        return _joined(Row(part.strip(), line=n) for n, part in enumerate(text.splitlines(), 1))
    text = macros.learn(without_comments(text.replace("\r\n", "\n")))
    displays = list(_DISPLAY.finditer(text))
    spans = [match.span(match.lastgroup or 0) for match in displays]
    if displays and (other := _OTHER_DISPLAY.search(_DISPLAY.sub("", text))):
        raise InputError(f"unsupported: the {other[1]} environment, whose steps would be skipped; use align")
    multline = {match.start("a") for match in displays if (match[1] or "").startswith("multline")}
    if not spans and "\\begin{document}" in text:
        raise InputError(
            r"there is no display to check: put the steps in an align environment or in \[ ... \]"
        )
    rows: list[Row] = []
    line, counted = 1, 0
    for start, end in spans or [(0, len(text))]:
        display = []
        for first, last in _row_spans(text, start, end):
            visible = last - len(text[first:last].lstrip())
            line, counted = line + text.count("\n", counted, visible), visible
            display.append(_row(text[visible:last], line, macros.at(visible)))
        rows += _joined(display, one_formula=start in multline)
    return rows


def _row_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    for match in _outermost(text, start, end):
        if match[0].startswith("\\\\"):
            yield start, match.start()
            start = match.end()
    yield start, end


def _outermost(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The commands that stand outside all braces."""
    depth = 0
    for match in _STRUCTURE.finditer(text, start, end):
        depth += (match[0] == "{") - (match[0] == "}")
        if depth == 0:
            yield match


def _row(source: str, line: int, macros: Macros) -> Row:
    try:
        text = " ".join(macros.expand(source).split())
        labels: dict[str, str] = {}
        for match in reversed(list(re.finditer(r"\\(tag|label|(?:short)?intertext)(?![A-Za-z])\*?", text))):
            start, end = argument_at(text, match.end())
            labels[match[1]] = unbraced(text[start:end])
            text = f"{text[: match.start()]} {text[end:]}"
        text, remark = _without_remark(text)
    except InputError as error:
        raise InputError(f"line {line}: {error}") from None
    return Row(text.strip(), True, line, _words(labels.get("tag") or labels.get("label", "")), remark)


def _without_remark(text: str) -> tuple[str, str]:
    r"""Words are a remark if they are several, bracketed or set off; `\text{Reg}` is a name."""
    for match in _outermost(text, 0, len(text)):
        if match[0] not in _TEXT:
            continue
        start, end = (match.end(),) * 2 if match[0] == r"\because" else argument_at(text, match.end())
        words, before = unbraced(text[start:end]).strip(), text[: match.start()]
        set_off = _SET_OFF.search(before[-80:])
        head = before[: len(before) - len(set_off[0])] if set_off else before
        is_name = re.fullmatch(r"\w+|[.,;]", words) and match[0].startswith((r"\text", r"\mbox"))
        if words in ("and", "or") or (is_name and not (set_off and head.strip("& "))):
            continue
        if _CARRIES_ON.match(text, end):
            rest, more = _without_remark(f"{before} {text[end:]}")
            return rest, f"{_words(words)} {more}".strip()
        remark = _words(text[len(head) :])
        if _may_be_a_step(words or match[0], text[end:]) and not (set_off and re.search(r"[([]", set_off[0])):
            advice = "put it in brackets, or in a row of its own"
            raise InputError(f"ambiguous: '{remark}' may be a remark or a further step; {advice}")
        return head, remark
    return text, ""


def _may_be_a_step(words: str, following: str) -> bool:
    if _DRAWS_A_CONCLUSION.match(words):
        return bool(_A_RELATION.search(words + following))
    return bool(_A_RELATION.search(following) and not _GIVES_A_REASON.search(words))


def _words(latex: str) -> str:
    bare = re.sub(
        r"\\(?:text[a-z]*|mbox|q?quad|nonumber|notag|left|right)(?![A-Za-z])|\\[,; ]|(?<!\\)[&~]", " ", latex
    )
    words = re.sub(r"(?<![A-Za-z_^}])\{([^{}]*)\}", r"\1", bare)
    words = re.sub(r"\\([&%#_$])|\$", r"\1", words)
    return re.sub(r"^\( ?([^()]*?) ?\)$", r"\1", " ".join(words.split()).strip(" .,"))


def _joined(rows: Iterable[Row], one_formula: bool = False) -> list[Row]:
    """Put together the rows over which one side has been broken."""
    joined: list[Row] = []
    has_sign = is_whole = False  # of the last joined row
    for row in rows:
        try:
            tokens = tokenize(Source(row.text, row.latex))[0]
        except InputError as error:
            raise row.error(error) from None
        relates = _relates(tokens)
        # A leading minus after the alignment mark carries on the row above. Before it, it starts a side.
        is_indented = bool(tokens) and (tokens[0].kind != "-" or "&" in row.text[: tokens[0].start])
        carries_on = (is_indented or (one_formula and bool(tokens))) and tokens[0].kind in ("+", "-", "*")
        if joined and (not is_whole or not relates or carries_on):
            last = joined.pop()
            row = row._replace(
                text=f"{last.text} & {row.text}" if row.latex else f"{last.text}\n {row.text}",
                line=row.line if relates and not has_sign else last.line,
                label=last.label or row.label,
                remark=f"{last.remark} {row.remark}".strip(),
            )
        elif tokens:
            has_sign = False
        else:
            continue
        joined.append(row)
        has_sign = has_sign or relates
        if tokens:
            is_whole = has_sign and tokens[-1].kind not in ("+", "-", "*", "rel")
    return joined


def _relates(tokens: list[Node]) -> bool:
    depth = 0
    for token in tokens:
        depth += (token.kind == "{") - (token.kind == "}")
        if depth == 0 and token.kind == "rel":
            return True
    return False
