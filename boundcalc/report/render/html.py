"""Lines of a report as HTML. Formulas become MathML, which needs no script and no network."""

from __future__ import annotations

import re
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from ... import syntax
from ...kernel.terms import Term
from ..model import Line, Math, parts

MAX_TYPESET = 5000  # characters of LaTeX

# Nothing else of the converter's output is kept, so that no text can become a link, a style or a script.
_ELEMENTS = re.compile(
    r"m(i|n|o|text|space|row|frac|sqrt|root|style|su[bp]|subsup|under|over|underover|table|tr|td)"
)
_ATTRIBUTES = re.compile(
    r"stretchy|fence|form|accent|linethickness|movablelimits|displaystyle|width|m(in|ax)size"
)
_FUNCTION = re.compile("[a-z]{2,}")
_VALUE = re.compile(r"[\w.-]{1,12}")


def html_line(line: Line) -> str:
    spans = []
    for part in parts(line):
        if isinstance(part, Term):
            spans.append(typeset(syntax.latex(part), syntax.plain(part)))
        elif isinstance(part, Math):
            spans.append(typeset(part.latex, part.plain))
        else:
            text = escape(part.text)
            spans.append(text if part.tone == "plain" else f'<span class="{part.tone}">{text}</span>')
    return "".join(spans)


def typeset(latex: str, plain: str, display: bool = False) -> str:
    """What cannot be typeset is shown as its `plain` text."""
    try:
        markup = "".join(map(_markup, convert_to_element(latex))) if len(latex) <= MAX_TYPESET else ""
    except Exception:  # the converter has an exception of its own for each kind of bad input
        markup = ""
    if not markup:
        return f"<code>{escape(plain)}</code>"
    style = ' displaystyle="true"' if display else ""
    return f'<math{style} aria-label="{escape(plain)}">{markup}</math>'


def _markup(element: Element) -> str:
    tag = element.tag if _ELEMENTS.fullmatch(element.tag) else "mrow"
    kept = {k: v for k, v in element.attrib.items() if _ATTRIBUTES.fullmatch(k) and _VALUE.fullmatch(v)}
    if element.get("mathvariant") == "normal":
        kept["mathvariant"] = "normal"
    if tag == "mi" and _FUNCTION.fullmatch(element.text or ""):
        tag, kept = "mo", {"lspace": "0.15em", "rspace": "0.15em"}  # browsers leave no gap in "8 log T"
    attributes = "".join(f' {name}="{value}"' for name, value in kept.items())
    return (
        f"<{tag}{attributes}>{escape(unescape(element.text or ''))}{''.join(map(_markup, element))}</{tag}>"
    )
