"""The entries in plain text: one to a line, unless a side is broken over several."""

from __future__ import annotations

from collections.abc import Iterator

from ...kernel.errors import InputError
from ...syntax.read.parser import arranged, read_items
from ...syntax.read.source import refuse_damaged
from ...syntax.read.tokens import tokenize
from ...syntax.read.tree import Node, Source, empty_at
from .entries import Entry, placed_at


def entries_in_lines(text: str, previous: Node | None) -> Iterator[Entry]:
    """`previous` is the side from which a first line that begins with its sign goes on."""
    for number, line in _joined(text):
        entry = Entry(None, line=number if "\n" in text.strip() else None)
        try:
            entry = _read(entry, line, previous)
        except InputError as error:
            raise entry.error(error) from None
        previous = entry.right
        yield entry


def _read(entry: Entry, text: str, previous: Node | None) -> Entry:
    refuse_damaged(text)
    source = Source(text, False)
    items = read_items(tokenize(source)[0])
    goes_on = bool(items) and items[0].kind == "rel"
    if goes_on and previous is None:
        raise items[0].error("missing operand: the left side, since no step before has a right side")
    tree = arranged([previous, *items] if goes_on and previous else items, empty_at(0, source))
    chain = tree.parts[0] if tree.kind == "quantified" else tree
    chain = chain.parts[-1] if chain.kind in ("conjunction", "list") else chain
    if tree.kind == "chain" and not goes_on and [sign.text for sign in tree.joints] == [":="]:
        entry = entry._replace(definition=(tree.parts[0].spelt, tree.parts[1].spelt))
    right = chain.parts[-1] if chain.kind == "chain" else None
    return entry._replace(
        statement=placed_at(tree, items[0]) if goes_on else tree, right=right, goes_on=goes_on
    )


def _joined(text: str) -> list[tuple[int, str]]:
    """Each formula, with the number of the line that has its first sign."""
    formulas: list[tuple[int, str]] = []
    has_sign = is_whole = False  # of the last formula
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        kinds = [token.kind for token in tokenize(Source(line, False))[0]]
        if not kinds:
            continue
        relates = "rel" in kinds
        if formulas and (not is_whole or not relates or kinds[0] in ("+", "*")):
            first, before = formulas.pop()
            formulas.append((number if relates and not has_sign else first, f"{before}\n {line}"))
            has_sign = has_sign or relates
        else:
            formulas.append((number, line))
            has_sign = relates
        is_whole = has_sign and kinds[-1] not in ("+", "-", "*", "/", "rel")
    return formulas
