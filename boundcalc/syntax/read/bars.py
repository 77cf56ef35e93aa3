"""Which vertical bars pair up as `|x|` or a norm, and which only part two things, as in `P(A | B)`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .tree import LEVELS, SCRIPTS, SIGNS, TOUCHING, Node, holds_formula

BARS = ("|", "‖")
_NEEDS_OPERAND = SIGNS | SCRIPTS | {*LEVELS, "function", "√"}
_MOST_BARS = 40  # among more, no bar is tried as a separator: each try reads them all


def pair_bars(units: Sequence[Node]) -> dict[int, int]:
    """The place of the bar that closes each opening one, among what stands directly in one bracket.

    Every bar is paired if that can be done. Otherwise one is left out, or two that touch, as in `KL(p||q)`.
    """
    places = [place for place, unit in enumerate(units) if unit.kind in BARS]
    for left_out in _separators(units, places):
        pairs, is_complete = _paired(units, left_out)
        if is_complete:
            return pairs
    return _paired(units, ())[0]


def _separators(units: Sequence[Node], places: list[int]) -> Iterator[tuple[int, ...]]:
    yield ()
    if len(places) <= _MOST_BARS:
        between = [place for place in places if place and not _awaits_operand(units, place, ())]
        yield from ((place,) for place in between)
        yield from ((p, p + 1) for p in between if p + 1 in places and units[p + 1].gap == TOUCHING)


def _awaits_operand(units: Sequence[Node], place: int, still_open: Sequence[int]) -> bool:
    if place == 0 or (still_open and still_open[-1] == place - 1):
        return True
    is_script = place > 1 and units[place - 2].kind in SCRIPTS  # the star of |x^*|
    return units[place - 1].kind in _NEEDS_OPERAND and not (is_script and units[place - 1].kind in SIGNS)


def _paired(units: Sequence[Node], left_out: tuple[int, ...]) -> tuple[dict[int, int], bool]:
    pairs: dict[int, int] = {}
    still_open: list[int] = []
    is_complete = True
    for place, unit in enumerate(units):
        if unit.kind in ("rel", "for", "and", "or") or (not unit.source.latex and _is_clause(units, place)):
            is_complete = is_complete and not still_open
            still_open.clear()
        if unit.kind not in BARS or place in left_out:
            continue
        can_close = bool(still_open) and units[still_open[-1]].kind == unit.kind and unit.text != "opens"
        is_dot = place > 0 and units[place - 1].text == r"\cdot" and still_open[-1:] == [place - 2]
        if can_close and (unit.text == "closes" or is_dot or not _awaits_operand(units, place, still_open)):
            pairs[still_open.pop()] = place
        elif unit.text == "closes":
            is_complete = False
        else:
            still_open.append(place)
    return pairs, is_complete and not still_open


def _is_clause(units: Sequence[Node], place: int) -> bool:
    """A bracket in `(a > 0) | (b > 0) | (c > 0)`, where the bars are Python's `or`."""
    is_argument = place > 0 and units[place - 1].kind in ("name", "group")
    return units[place].kind == "group" and not is_argument and holds_formula(units[place])
