"""The table of rules, and the check that each argument is of the kind that its rule expects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..errors import UnknownRule, require
from ..operators import TERM
from ..sequent import Sequent
from ..sorts import scalar_sort
from ..terms import RELATIONS, Term

Rule = TypeVar("Rule", bound=Callable[..., list[Sequent]])
Kind = Callable[[Term], bool]
Arguments = tuple[Term, ...]
Readings = Callable[..., list[Arguments]]

RULES: dict[str, tuple[Callable[..., list[Sequent]], tuple[Kind, ...], Kind | None]] = {}
_READINGS: dict[str, Readings] = {}


def is_term(node: Term) -> bool:
    """Whether it is a well-formed term of the scalar theory."""
    return scalar_sort(node) == TERM


def is_variable(node: Term) -> bool:
    return node.op == "var" and is_term(node)


def is_relation(node: Term) -> bool:
    return node.op in RELATIONS and len(node.args) == 2 and all(map(is_term, node.args))


def is_formula(node: Term) -> bool:
    return all(map(is_formula, node.args)) if node.op in ("and", "or") else is_relation(node)


def is_definition(node: Term) -> bool:
    """`x == t`, for a variable x."""
    return is_relation(node) and node.op == "==" and is_variable(node.args[0])


def rule(*kinds: Kind, more: Kind | None = None, choices: Readings | None = None) -> Callable[[Rule], Rule]:
    """`choices` lists the optional arguments that could follow the required ones, the likeliest first."""

    def register(function: Rule) -> Rule:
        RULES[function.__name__] = function, kinds, more
        if choices:
            _READINGS[function.__name__] = choices
        return function

    return register


def apply(name: str, sequent: Sequent, args: Sequence[Term]) -> list[Sequent]:
    _check_arguments(name, args)
    return RULES[name][0](sequent, *args)


def leaves_a_choice(name: str, args: Sequence[Term]) -> bool:
    return name in _READINGS and len(args) == len(RULES[name][1])


def readings(name: str, sequent: Sequent, args: Sequence[Term]) -> list[Arguments]:
    """Each way to add the optional arguments that `args` leaves out, the likeliest first."""
    if not leaves_a_choice(name, args):
        return [tuple(args)]
    _check_arguments(name, args)
    return [(*args, *more) for more in _READINGS[name](sequent, *args)]


def completed(name: str, sequent: Sequent, args: Sequence[Term]) -> Arguments:
    """The arguments that a search should record. The checker never asks: it takes them from the step."""
    return readings(name, sequent, args)[0]


def _check_arguments(name: str, args: Sequence[Term]) -> None:
    if name not in RULES:
        raise UnknownRule(f"there is no rule {name!r} in this version")
    _, kinds, more = RULES[name]
    kinds += (more,) * (len(args) - len(kinds)) if more else ()
    fitting = len(args) == len(kinds) and all(kind(arg) for kind, arg in zip(kinds, args, strict=True))
    require(fitting, f"the arguments do not suit the rule {name}")
