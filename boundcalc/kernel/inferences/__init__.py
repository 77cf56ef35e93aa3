"""Judgements that rest on other judgements, or on more than the scalar rules.

The inference `orders.constant` is the function `constant` in the module `orders` here. It gets a judgement
whose citations the checker has accepted, and raises `Rejected` unless they and its evidence establish it.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pkgutil import iter_modules

from ..certificate import Judgement
from ..errors import UnknownRule

Inference = Callable[[Judgement], None]

INFERENCES: dict[str, Inference] = {}


def inference(function: Inference) -> Inference:
    INFERENCES[f"{function.__module__.rpartition('.')[2]}.{function.__name__}"] = function
    return function


def look_up(name: str) -> Inference:
    """Its module is loaded on first use, so that a scalar claim does not pay for the others."""
    family = name.partition(".")[0]
    if name not in INFERENCES and any(module.name == family for module in iter_modules(__path__)):
        import_module(f"{__name__}.{family}")
    if name not in INFERENCES:
        raise UnknownRule(f"there is no inference {name!r} in this version")
    return INFERENCES[name]
