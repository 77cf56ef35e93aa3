r"""The surface tree: what was written, with its place in the text and with no meaning given to it.

Arithmetic stays a flat `row`, as it is in TeX, because how far `\sum` reaches is a matter of meaning.

| Kind                            | Text               | Children                          |
|---------------------------------|--------------------|-----------------------------------|
| a token: `name`, `number`, `+`  | its one spelling   |                                   |
| `row`                           |                    | operands and signs, left to right |
| `group`                         | its two brackets   | what is inside                    |
| `^`, `**`, `_`                  |                    | the base and the script           |
| `!`, `prime`, `percent`         |                    | the base                          |
| `accent`                        | the accent or font | what is under it                  |
| `frac`, `binom`, `sqrt`         |                    | the arguments; a degree is second |
| `table`                         | its environment    | `cells`, one for each row         |
| one of `LEVELS`                 |                    | parts, with a token between each  |
| `empty`                         |                    |                                   |
| `broken`                        | what is wrong      |                                   |
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...kernel.errors import InputError
from .source import error_at

# What may stand before a token.
TOUCHING, SPACED, APART, NEW_COLUMN, NEW_ROW = range(5)

# The tokens that part a formula, loosest first, and the node that each makes.
LEVELS = {
    "over": "ratio", "choose": "choice", "for": "quantified", ":": "colons", ";": "semicolons",
    "mid": "conditioned", "implies": "implication", ",": "list", "or": "disjunction", "and": "conjunction",
    "rel": "chain",
}  # fmt: skip
FORMULAS = frozenset({"quantified", "implication", "disjunction", "conjunction", "chain"})
FORMULA_CALLS = frozenset({"forall", "asymp", "occurs", "fails"})
SCRIPTS = frozenset({"^", "**", "_"})
POSTFIX = SCRIPTS | {"!", "prime", "percent"}
SIGNS = frozenset({"+", "-", "*", "/", "//", "wedge", "vee", "binary", "star"})


class Source(NamedTuple):
    text: str
    latex: bool


class Node(NamedTuple):
    kind: str
    text: str
    start: int
    end: int
    gap: int
    source: Source
    children: tuple[Node, ...] = ()

    def __repr__(self) -> str:
        return f"{self.kind}<{self.spelt}>"

    @property
    def spelt(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def parts(self) -> tuple[Node, ...]:
        """For one of `LEVELS`, the children without the tokens between them."""
        return self.children[::2]

    @property
    def joints(self) -> tuple[Node, ...]:
        return self.children[1::2]

    def error(self, message: str, last: Node | None = None) -> InputError:
        return error_at(self.source.text, self.start, (last or self).end, message)


def spanning(kind: str, children: Sequence[Node], text: str = "") -> Node:
    first = children[0]
    return Node(kind, text, first.start, children[-1].end, first.gap, first.source, tuple(children))


def empty_at(position: int, source: Source) -> Node:
    return Node("empty", "", position, position, SPACED, source)


def row_of(items: Sequence[Node]) -> Node:
    return items[0] if len(items) == 1 else spanning("row", items)


def items_of(node: Node) -> tuple[Node, ...]:
    return node.children if node.kind == "row" else (node,)


def cells_of(node: Node) -> tuple[Node, ...]:
    """What the commas part."""
    return node.parts if node.kind == "list" else (node,)


def is_group(node: Node, *brackets: str) -> bool:
    return node.kind == "group" and node.text in brackets


def unbraced(node: Node) -> Node:
    while node.kind == "group" and node.text == "{}":
        node = node.children[0]
    return node


def core_of(node: Node) -> Node:
    while node.kind in POSTFIX and node.children:
        node = node.children[0]
    return node


def peeled(node: Node) -> tuple[Node, list[Node]]:
    """An operand without its scripts and primes, and the nodes that add those, innermost first."""
    marks = []
    while node.kind in POSTFIX and node.children:
        marks.append(node)
        node = node.children[0]
    return node, marks[::-1]


def walk(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def names_in(node: Node) -> set[str]:
    return {part.text for part in walk(node) if part.kind == "name"}


def holds_formula(node: Node) -> bool:
    """Whether there are relations here, perhaps in a list or in round brackets."""
    if node.kind in ("list", "semicolons", "conditioned", "colons"):
        return any(map(holds_formula, node.parts))
    if node.kind == "row":
        return (
            node.children[0].kind == "name"
            and node.children[0].text in FORMULA_CALLS
            and len(node.children) == 2
            and is_group(node.children[1], "()")
        )
    return node.kind in FORMULAS or (is_group(node, "()") and holds_formula(node.children[0]))
