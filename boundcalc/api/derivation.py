"""`Derivation`: hypotheses, definitions and a chain of steps, each checked as it is added."""

from __future__ import annotations

import numbers
from os import PathLike
from pathlib import Path
from typing import Any

from ..kernel.errors import InputError
from ..paper.derivations.entries import Entry, Recurrence, last_side
from ..paper.derivations.prover import Prover
from ..paper.derivations.sources import Sources
from ..paper.derivations.steps import Argument
from ..paper.derivations.workings import Workings, Written
from ..syntax.elaborate.lets import assignments, listed
from ..syntax.read.tree import Node
from .derivation_steps import Step, Steps
from .inputs import read_seconds
from .problems import resolve


class Derivation(Steps):
    r"""A chain of steps under shared hypotheses. `steps` may be a list, LaTeX text or a .tex file.

    `timeout` is in seconds a step. The other arguments are as for `check`.

    >>> d = Derivation(where="x > 0")
    >>> d.step("log(1 + x) <= x").verdict
    'proved'
    >>> d.step("< exp(x)").verdict
    'proved'
    >>> d.conclusion
    PROVED  log(1 + x) < exp(x), by steps 1 and 2
    """

    def __init__(
        self,
        steps: Any = None,
        where: Any = None,
        integers: Any = None,
        let: Any = None,
        given: Any = None,
        timeout: float = 10.0,
        *,
        random: Any = None,
        vectors: Any = None,
        constants: Any = None,
    ) -> None:
        entries, self._sources = _entries(steps, Sources(), None)
        written = Written(
            entries,
            self._listed(where),
            self._listed(integers),
            self._assigned(let, "let"),
            self._assigned(given, "given"),
            *map(self._listed, (random, vectors, constants)),
        )
        self._adopt(Workings.of(written, Prover(read_seconds(timeout)), Step, resolve, not entries))

    def step(self, relation: Any) -> Step | Steps:
        """Add and check a relation, a chain or an `align` block. "<= c" goes on from the last side.

        >>> Derivation(where="0 <= x <= 1").step("x <= x^2").verdict
        'refuted'
        """
        entries, sources = _entries(relation, self._sources, last_side(self._workings.written.entries))
        if not entries:
            raise InputError("missing operand: the step is empty")
        added = self._add(entries)
        self._sources = sources
        return added.steps[0] if len(added.steps) == 1 else added if added.steps else self

    def induction(self, recurrence: Any, *, start: Any, rate: Any) -> Steps:
        """Check by induction that a recurrence and a start give a rate, which later steps may then use.

        `start` is a relation on the first member, or the number of the first round.

        >>> d = Derivation(where="G > 0")
        >>> recurrence = "a_(t+1) <= (1 - 2/t)*a_t + G^2/t^2"
        >>> d.induction(recurrence, start="a_2 <= G^2/2", rate="a_t <= G^2/t").verdict
        'proved'
        """
        is_round = isinstance(start, numbers.Integral) and not isinstance(start, bool)
        first = int(start) if is_round else self._sources.expanded(start)
        return self._add(
            (Recurrence(self._sources.expanded(recurrence), self._sources.expanded(rate), first),)
        )

    def assume(self, *hypotheses: Any, integers: Any = None) -> Derivation:
        """Add hypotheses to the whole derivation, and check its steps again.

        >>> Derivation("x <= x^2").assume("x >= 1").verdict
        'proved'
        """
        written = self._workings.written
        where = (*written.where, *(each for hypothesis in hypotheses for each in self._listed(hypothesis)))
        self._adopt(self._workings.rewritten(where=where, integers=written.integers + self._listed(integers)))
        return self

    def let(self, definitions: Any = None, /, **named: Any) -> Derivation:
        """Add definitions, as a mapping or by keyword, and check the steps again.

        >>> Derivation(where="n >= 1").let(eta="1/sqrt(n)").step("eta <= 1").verdict
        'proved'
        """
        more = self._assigned([*listed(definitions), named], "let")
        self._adopt(self._workings.rewritten(let=self._workings.written.let + more))
        return self

    def undo(self) -> Derivation:
        """Take back the last row or induction that was added.

        >>> len(Derivation(["x < x + 1", "< x"]).undo().steps)
        1
        """
        self._adopt(self._workings.shortened())
        return self

    def _listed(self, items: Any) -> tuple[Any, ...]:
        return tuple(map(self._sources.expanded, listed(items)))

    def _assigned(self, values: Any, what: str) -> tuple[tuple[Any, Any], ...]:
        expanded = self._sources.expanded
        return tuple((expanded(name), expanded(value)) for name, value in assignments(values, what))

    def _add(self, entries: tuple[Entry | Recurrence, ...]) -> Steps:
        before = len(self._ledger.steps)
        self._adopt(self._workings.extended(entries))
        return Steps(self._ledger, before)

    def _adopt(self, workings: Workings[Step]) -> None:
        self._workings = workings
        super().__init__(workings.ledger)

    def _argument(self) -> Argument:
        return Argument(self.steps, self.conclusions, self._ledger.echo(), self._sources.unchecked)


def _entries(steps: Any, sources: Sources, previous: Node | None) -> tuple[tuple[Entry, ...], Sources]:
    entries: list[Entry] = []
    for item in listed(steps):
        found, sources = sources.read(item, last_side(entries) if entries else previous)
        entries += found
    return tuple(entries), sources


def check_tex(path: str | PathLike[str], **arguments: Any) -> Derivation:
    """The derivation in a LaTeX file. The other arguments are those of `Derivation`."""
    try:
        derivation = Derivation(Path(path), **arguments)
    except InputError as error:
        raise InputError(f"{path}, {error}") if str(error).startswith("line ") else error from None
    if not derivation.steps:
        raise InputError(f"{path} holds no relation to check")
    return derivation
