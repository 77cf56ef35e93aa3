"""Which shapes are tried, in which order, and how hard."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .shapes import DIMENSION, EMPTY, FRACTION, NEGATIVE, OUTCOMES, Wish


class Effort(NamedTuple):
    steps: int  # of descent
    samples: int


GLANCE, LOOK, SEARCH, DIG = Effort(0, 256), Effort(0, 1500), Effort(10, 1500), Effort(40, 3000)

_LENGTHS = (4, 5, 6, 8, 12, 16, 24, 32, 48, 64, 100)
_MOST_MIXTURES = 16


class Attempt(NamedTuple):
    wish: Wish
    variant: int
    effort: Effort


def opening(axes: Sequence[str], has_labels: bool) -> Iterator[Attempt]:
    """Most false claims fail at a random instance with all sizes 1, 2 or 3."""
    for variant, rank in [(0, 0), (0, 1), *([(1, 0), (1, 1)] if has_labels else []), (0, 2)]:
        yield Attempt(_all_at(axes, rank), variant, GLANCE)
    yield Attempt(staggered(axes, 1), 0, GLANCE)


def staggered(axes: Sequence[str], rank: int) -> Wish:
    """With lengths that differ, since an m in the place of an n does not show where they are equal."""
    shifts = dict(
        zip((axis for axis in axes if axis not in (OUTCOMES, DIMENSION)), itertools.cycle((0, -1, 1)))
    )
    return {axis: usual + shifts.get(axis, 0) for axis, usual in _all_at(axes, rank).items()}


def thorough(axes: Sequence[str], lengths: Sequence[str]) -> Iterator[Attempt]:
    """Small shapes with descent, the edge cases, long sequences; and then the small ones again, harder."""
    mixtures = sorted(
        itertools.product(range(3), repeat=min(len(axes), 4)), key=lambda r: (max(r, default=0), sum(r))
    )
    small = [dict(zip(axes, ranks, strict=False)) for ranks in mixtures[:_MOST_MIXTURES]]
    for rank in (EMPTY, NEGATIVE, FRACTION):
        for axis in axes:
            yield Attempt({axis: rank}, 0, GLANCE)
    for variant, rank in ((0, 0), (0, 1), (0, 2), (1, 1), (1, 2)):
        yield Attempt(_all_at(axes, rank), variant, SEARCH)
    yield from (Attempt(wish, 0, SEARCH) for wish in small)
    for length in _LENGTHS:
        for axis in axes:
            if axis in lengths or length <= _LENGTHS[2] or axis not in (OUTCOMES, DIMENSION):
                others = {name: 1 for name in axes if name not in lengths or length <= _LENGTHS[2]}
                yield Attempt({**others, axis: length - 1}, 0, SEARCH)
        if length <= _LENGTHS[3]:
            yield Attempt(_all_at(axes, length - 1), 0, SEARCH)
    for variant in range(4):
        yield from (Attempt(_all_at(axes, rank), variant, DIG) for rank in range(5))


def _all_at(axes: Sequence[str], rank: int) -> Wish:
    """A sequence of random vectors has many numbers, so outcomes and coordinates grow more slowly."""
    return {axis: min(rank, 2) if axis in (OUTCOMES, DIMENSION) and len(axes) > 1 else rank for axis in axes}
