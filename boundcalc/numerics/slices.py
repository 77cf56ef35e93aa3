"""A claim along one variable, with the others fixed, over a range that is worth looking at."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..kernel.claim import Claim
from ..kernel.terms import all_of
from .mended import Mender

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

MENDING_SECONDS = 3.0  # for one curve or region, at the points that doubles spoil
_POINTS = 600
_LOG_FROM_RATIO = 200
_PLAINLY_NEAR = 30  # an end of the admissible range is shown if it widens the view by at most this factor


def regions(claim: Claim, values: Mapping[str, Any]) -> tuple[Mask, Mask]:
    """Where the hypotheses hold, and where in that region the statement is false or has no value.

    A point that is too close to call is never counted as failing.
    """
    shape = np.broadcast_shapes(*map(np.shape, values.values()))
    arrays = {name: np.broadcast_to(np.asarray(value, float), shape) for name, value in values.items()}
    mender = Mender(MENDING_SECONDS)
    admissible = np.broadcast_to(mender.truth(all_of(claim.hypotheses), arrays)[0], shape)
    true, unknown = mender.truth(claim.statement, arrays, admissible)
    return admissible, admissible & ~true & ~unknown


def window(claim: Claim, point: Mapping[str, float], name: str) -> Floats:
    """Values of `name` that take in the point and the ends of the failure around it."""
    centre, whole = point[name], name in claim.integers
    size = abs(centre) or 1.0
    steps = size * np.geomspace(1e-9, 1e6, 3000)
    probes = np.concatenate([centre - steps, centre + steps, centre * np.geomspace(1e-9, 1, 600), [0]])
    probes = np.unique(np.round(probes) if whole else probes)
    probes = probes[np.isfinite(probes)]
    admissible, failing = regions(claim, {**point, name: probes})
    if not admissible.any() or np.ptp(probes[admissible]) < 1e-12 * size:
        return np.array([centre])
    first, last = probes[admissible][[0, -1]]

    holding = probes[admissible & ~failing]
    nearest = [*holding[holding < centre][-1:], *holding[holding > centre][:1]]
    low, high = min([centre, *nearest]), max([centre, *nearest])
    room = (high - low if high - low > 1e-6 * size else size) + 4 * whole
    low = first if low - first <= _PLAINLY_NEAR * room else low - room
    high = last if last - high <= _PLAINLY_NEAR * room else high + room
    return _spaced(float(low), float(high), centre, whole)


def window_around(claim: Claim, marks: Sequence[float]) -> Floats:
    """Admissible values of the claim's one variable, well to each side of the marks if there are any."""
    (name,) = claim.variables
    whole, marks = name in claim.integers, [mark for mark in marks if abs(mark) < 1e300]
    if marks and min(marks) > 0:
        values = np.geomspace(min(marks) / _PLAINLY_NEAR, max(marks) * _PLAINLY_NEAR, _POINTS)
    elif marks:
        room = max(map(abs, marks)) or 1 + 9 * whole
        values = np.linspace(min(marks) - room, max(marks) + room, _POINTS)
    else:
        sizes = np.geomspace(1, 1e300, 3001)
        values = np.stack([sizes, 1 / sizes, -sizes, -1 / sizes], axis=1).ravel()  # those near 1 come first
    values = np.round(values) if whole else values
    values = values[regions(claim, {name: values})[0]]
    if not values.size:
        return values
    if not marks:
        return window(claim, {name: values[0]}, name)
    is_wide = 0 < values[0] < values[-1] / _PLAINLY_NEAR
    values = (np.geomspace if is_wide else np.linspace)(values[0], values[-1], _POINTS)
    return np.unique(np.round(values)) if whole else values


def _spaced(low: float, high: float, least_shown: float, whole: bool) -> Floats:
    if low >= 0 and 0 < least_shown < high / _LOG_FROM_RATIO:
        values = np.geomspace(max(low, least_shown / _LOG_FROM_RATIO), high, _POINTS)
    else:
        # Not quite to the ends, where a side often blows up.
        values = np.linspace(low, high, 2 * _POINTS + 1)[1::2]
    return np.unique(np.round(values)) if whole else values
