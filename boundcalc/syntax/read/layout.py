"""LaTeX that changes how a formula looks and not what it means."""

from __future__ import annotations

import re

from ..limits import MAX_NESTING
from .source import error_at

DISPLAYS = (
    r"(?:equation|displaymath|math|align|aligned|alignat|flalign|eqnarray|gather|gathered|multline|split)\*?"
)
SIZES = r"\\(?:left|right|mleft|mright|middle|[bB]igg?[lrm]?)(?![A-Za-z])"

_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_ARGUMENT = re.compile(r"\s*(\{|\\[A-Za-z]+|\S)")
_COMMENT = re.compile(r"\\[\\%]|(?<!\d)(?!(?<=\d )%\s*\Z)%.*")  # 5% is left for the parser to refuse
_DECORATION = re.compile(
    r"\\(label|tag\*?|[hv]space\*?|[hv]?phantom|color|textcolor|overset|underset|stackrel|underbrace|overbrace"
    r"|lefteqn|MoveEqLeft)"
    r"(?![A-Za-z])"
)
_BRACE_LABEL = re.compile(r"\s*[_^]")


def argument_at(text: str, position: int) -> tuple[int, int]:
    """The span of the TeX argument that starts at or after `position`, with its braces."""
    first = _ARGUMENT.match(text, position)
    if first is None:
        raise error_at(text, position, position, "missing operand: an argument should follow")
    if first[1] != "{":
        return first.span(1)
    depth = 0
    for brace in _BRACE.finditer(text, first.start(1)):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return first.start(1), brace.end()
    raise error_at(text, *first.span(1), "unbalanced bracket: { is never closed")


def unbraced(argument: str) -> str:
    return argument[1:-1] if argument.startswith("{") else argument


def without_comments(text: str) -> str:
    """Blank out comments, so that every other character keeps its place."""
    return _COMMENT.sub(lambda match: " " * len(match[0]) if match[0][0] == "%" else match[0], text)


def without_decoration(text: str) -> str:
    """Blank out labels, colours and notes above or below a symbol."""
    characters = list(text)
    done = 0
    inside: list[int] = []  # the ends of the decorated groups that are still open
    for match in _DECORATION.finditer(text):
        if match.start() < done:
            continue
        inside = [end for end in inside if end > match.start()]
        if len(inside) >= MAX_NESTING:
            raise error_at(text, *match.span(), f"too deep: braces may nest {MAX_NESTING} levels")
        start, end = match.span() if match[1] == "MoveEqLeft" else argument_at(text, match.end())
        done = end
        if match[1].endswith("brace"):
            done = match.end()
            if label := _BRACE_LABEL.match(text, end):
                stop = argument_at(text, label.end())[1]
                characters[end:stop] = " " * (stop - end)
        elif match[1] in ("overset", "underset", "stackrel", "lefteqn"):
            done = match.end() if match[1] == "lefteqn" else end
            start, end = argument_at(text, done)
            if text[start] == "{":
                characters[start] = characters[end - 1] = " "
        inside.append(end)
        characters[match.start() : done] = " " * (done - match.start())
    return "".join(characters)
