"""What to say about a token that has no meaning where it stands."""

from __future__ import annotations

from difflib import get_close_matches

from ...kernel.errors import InputError
from ..read.spelling import COMPARISONS, DEFINING, GREEK_NAMES, NAME_IT, SYMBOLS
from ..read.tree import Node
from .scope import not_understood

_COMMANDS = GREEK_NAMES | {"ln"}
_MESSAGES = {
    "dots": "unsupported: dots; write a sum as sum(term, k, lo, hi)",
    "inf": "unsupported: infinity stands only at the end of a range, or in '< inf' for 'is finite'",
    "for": "unexpected '{}': hypotheses go in `where`",
    "text": "unsupported: the remark '{}' inside a formula; remove it",
    "table": "unsupported: this environment; only cases has a value",
    **dict.fromkeys(
        ["binary", "big", "symbol", "operator", "accent"],
        "unsupported: {} has no value as a formula in real numbers; " + NAME_IT,
    ),
}


def unexpected(node: Node) -> InputError:
    kind, spelt = node.kind, node.spelt
    if kind == "broken":
        return node.error(node.text)
    if kind in ("empty", "end"):
        return node.error("missing operand: a number, a name or a bracket should come here")
    if kind == "word":
        name = spelt if spelt in _COMMANDS else f"mathrm{{{spelt}}}"
        return node.error(
            f"ambiguous: the name \\{name}, or the product {'*'.join(spelt)} as LaTeX prints it"
        )
    if node.text in (r"\pm", r"\mp", "∓"):
        return node.error(f"ambiguous: {spelt} stands for two formulas; check each sign by itself")
    if kind == "refused":
        return not_understood(node, node.text)
    if kind == "command":
        return not_understood(node, _unknown_command(node.text))
    if kind == "rel" and node.text not in COMPARISONS | DEFINING | {"in", "is", "to"}:
        return not_understood(
            node, f"not an exact relation: {spelt}; state it with an explicit constant, as in a <= C*b"
        )
    message = _MESSAGES.get(kind, "unexpected '{}'")
    return not_understood(node, message.replace("{}", node.text if kind == "text" else spelt[:60]))


def _unknown_command(command: str) -> str:
    if command in SYMBOLS:
        return f"unsupported: {command} as an accent; use one such as \\hat or \\bar"
    close = get_close_matches(command[:40], [s for s in SYMBOLS if s.startswith("\\")], n=1, cutoff=0.8)
    hint = f"did you mean {close[0]}?" if close else "if it is a macro, write out what it stands for"
    return f"unknown command: {command}; {hint}"
