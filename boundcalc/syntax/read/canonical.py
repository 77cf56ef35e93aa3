"""One LaTeX spelling for each surface tree, whatever its spacing, sizes and optional braces were."""

from __future__ import annotations

import re
from collections.abc import Callable

from .spelling import DRAWN, GREEK_NAMES, OPERATORS
from .tree import SCRIPTS, Node, unbraced

_FENCES = {
    "||": (r"\lvert ", r"\rvert "), "‖‖": (r"\lVert ", r"\rVert "), "⟨⟩": (r"\langle ", r"\rangle "),
    "⌊⌋": (r"\lfloor ", r"\rfloor "), "⌈⌉": (r"\lceil ", r"\rceil "), "\\{\\}": (r"\{", r"\}"),
}  # fmt: skip
_TOKENS = {
    "<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "lesssim": r"\lesssim", "gtrsim": r"\gtrsim",
    "asymp": r"\asymp", "in": r"\in", "to": r"\to", "and": r"\land", "or": r"\lor", "for": r"\forall",
    "exists": r"\exists", "implies": r"\implies", "iff": r"\iff", "inf": r"\infty", "dots": r"\dots",
    "star": "*", "prime": "'", "percent": r"\%", "√": r"\surd", "over": r"\over", "choose": r"\choose",
}  # fmt: skip
_COMMANDS = (OPERATORS - {"log2", "log10", "asin", "acos", "atan"}) | set(
    "min max sup inf lim limsup liminf sum prod int Pr arg det dim ker deg gcd".split()  # noqa: SIM905
)
_UNSAFE = re.compile(r"[^ -~]|[#`]")

# Gives the text for a node and the node after it, or None to have it spelt as usual.
Override = Callable[[Node, Node | None], str | None]


def canonical(node: Node, override: Override | None = None, following: Node | None = None) -> str:
    r"""The spelling by which opaque terms are compared. A broken tree has none, and raises its error.

    >>> from boundcalc.syntax.read.parser import parse
    >>> print(canonical(parse(r"\operatorname{tr}\left( A^2_i \,B\right)")))
    \operatorname{tr} (A_{i}^{2} B)
    """
    if override and (text := override(node, following)) is not None:
        return text
    kind, children = node.kind, node.children
    if kind == "broken":
        raise node.error(node.text)
    if not children:
        return _token(node)

    def spelt(part: Node) -> str:
        return canonical(unbraced(part), override)

    if kind in SCRIPTS:
        base, script = children
        if kind == "_" and base.kind == "^":
            return canonical(
                base._replace(
                    children=(node._replace(children=(base.children[0], script)), base.children[1])
                ),
                override,
                following,
            )
        return f"{canonical(base, override, following)}{'_' if kind == '_' else '^'}{{{spelt(script)}}}"
    if kind in ("!", "prime", "percent"):
        return canonical(children[0], override, following) + _TOKENS.get(kind, kind)
    if kind == "group":
        if node.text == "{}" and unbraced(node).kind in ("name", "number", "accent"):
            return canonical(unbraced(node), override, following)
        left, right = _FENCES.get(node.text) or (node.text[0], node.text[1])
        return f"{left}{spelt(children[0])}{right}".strip()
    if kind == "accent":
        return spelt(children[0]) if node.text == "it" else rf"\{DRAWN[node.text]}{{{spelt(children[0])}}}"
    if kind == "sqrt":
        return rf"\sqrt{''.join(map(spelt, children[1:]))}{{{spelt(children[0])}}}"
    if kind in ("frac", "binom"):
        return rf"\{kind}{{{spelt(children[0])}}}{{{spelt(children[1])}}}"
    if kind == "table":
        rows = "; ".join(r" \quad ".join(map(spelt, row.children)) for row in children)
        return rf"\operatorname{{{node.text}}}[{rows}]"
    if kind == "rel":
        return _token(node)
    pairs = zip(children, [*children[1:], None], strict=True)
    return " ".join(filter(None, (canonical(child, override, after) for child, after in pairs))).replace(
        " ,", ","
    )


def _token(node: Node) -> str:
    kind, text = node.kind, node.text
    if kind in ("name", "word"):
        return f"\\{text}" if text in GREEK_NAMES else text if len(text) == 1 else _worded("mathrm", text)
    if kind in ("function", "operator") and text.isalnum():
        return f"\\{text}" if text in _COMMANDS else _worded("operatorname", text)
    if kind in ("text", "refused", "quoted") or text in ("if", "where", "is", "integer", "impliedby"):
        return _worded("text", text if kind == "text" else node.spelt)
    return _escaped(_TOKENS.get(text, text))


def _worded(command: str, words: str) -> str:
    bare = re.sub(r"[\\{}$^]", "", words).replace("_", r"\_")
    return rf"\{command}{{{_escaped(bare)}}}"


def _escaped(text: str) -> str:
    """A hole, a backquote or a character beyond ASCII becomes its number, so that no two are merged."""
    return _UNSAFE.sub(lambda match: f"U{ord(match[0]):X}", text.replace("\\#", "#"))
