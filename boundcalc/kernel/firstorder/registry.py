"""The table of first-order rules, and the check that each argument is of the sort that its rule expects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..errors import UnknownRule, require
from ..terms import Term
from .sequent import Sequent, is_admitted

Rule = TypeVar("Rule", bound=Callable[..., list[Sequent]])

RULES: dict[str, tuple[Callable[..., list[Sequent]], tuple[str, ...]]] = {}


def rule(*sorts: str) -> Callable[[Rule], Rule]:
    def register(function: Rule) -> Rule:
        RULES[function.__name__] = function, sorts
        return function

    return register


def apply(name: str, sequent: Sequent, args: Sequence[Term]) -> list[Sequent]:
    """What is left to prove. A rule that adds a fact leaves the same goal last."""
    if name not in RULES:
        raise UnknownRule(f"there is no first-order rule {name!r} in this version")
    function, sorts = RULES[name]
    fitting = len(args) == len(sorts) and all(map(is_admitted, args, sorts))
    require(fitting, f"the arguments do not suit the rule {name}")
    return function(sequent, *args)
