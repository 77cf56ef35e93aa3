"""Each module here words the inferences of the module of the same name in `kernel.inferences`.

It has `evidence(problem, outcome)`, the rows under a verdict, and `outline(judgement)`, the argument.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from ...kernel.certificate import Judgement
    from ...search import Outcome
    from ...syntax import Problem
    from ..model import Items, Line


class Wording(Protocol):
    def evidence(self, problem: Problem, outcome: Outcome) -> list[tuple[str, Line]]: ...

    def outline(self, judgement: Judgement) -> Items: ...


def wording(judgement: Judgement) -> Wording:
    return cast(Wording, import_module(f"{__name__}.{judgement.inference.partition('.')[0]}"))
