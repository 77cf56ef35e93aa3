"""Results as JSON, one object a line. A number that a double cannot hold becomes a string."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from typing import Any

from flint import fmpz

from ... import syntax
from ...kernel.terms import Term

_LARGEST_EXACT = 2**53


def json_line(record: Mapping[str, Any]) -> str:
    return json.dumps(_jsonable(record), allow_nan=False)


def _jsonable(value: Any) -> Any:
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, int):
        return value if abs(value) <= _LARGEST_EXACT else str(fmpz(value))  # str(int) refuses long ones
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, Term):
        return syntax.plain(value)
    if isinstance(value, Mapping):
        return {str(key): _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if hasattr(value, "tolist"):  # numpy arrays and scalars
        return _jsonable(value.tolist())
    return str(value)
