"""`Derivation`: hypotheses, definitions and a chain of steps, each checked as it is added."""

from __future__ import annotations

import numbers
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ..kernel.errors import InputError
from ..kernel.terms import TRUE
from ..syntax import Problem
from ..syntax.elaborate.lets import assignments, listed
from ..syntax.elaborate.problem import read_together
from ..syntax.read.chains import Row, read_rows
from ..syntax.read.macros import Macros
from ..syntax.read.parser import require_formula
from .derivation_induction import induction
from .derivation_pass import Pass
from .derivation_prover import Prover
from .derivation_steps import Step, Steps
from .inputs import read_seconds, read_text
from .problems import resolve


class _Recurrence(NamedTuple):
    recurrence: Any
    rate: Any
    start: Any


@dataclass(frozen=True)
class _Source:
    """All that the user has written. It is read again whole at each change, so that the guards see it all."""

    entries: tuple[Any, ...] = ()  # rows, sympy relations and recurrences
    where: tuple[Any, ...] = ()
    integers: tuple[Any, ...] = ()
    let: tuple[tuple[Any, Any], ...] = ()
    given: tuple[tuple[Any, Any], ...] = ()


def _with_definitions_apart(source: _Source) -> _Source:
    """A row `name := value` is a `let`, not a step."""
    found = {
        entry: pair for entry in source.entries if isinstance(entry, Row) and (pair := entry.definition())
    }
    entries = tuple(entry for entry in source.entries if not (isinstance(entry, Row) and entry in found))
    return replace(source, entries=entries, let=(*source.let, *found.values()))


class Derivation(Steps):
    r"""A chain of steps under shared hypotheses. `steps` may be a list, LaTeX text or a .tex file.

    `where`, `integers`, `let` and `given` are as for `check`, and `timeout` is in seconds a step.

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
    ) -> None:
        super().__init__()
        self._prover, self._macros = Prover(read_seconds(timeout)), Macros()
        lets, values = tuple(assignments(let, "let")), tuple(assignments(given, "given"))
        source = _Source(self._entries(steps), tuple(listed(where)), tuple(listed(integers)), lets, values)
        self._update(source, more_to_come=not source.entries)

    def step(self, relation: Any) -> Step | Steps:
        """Add and check a relation, a chain or an `align` block. "<= c" goes on from the last side.

        >>> Derivation(where="0 <= x <= 1").step("x <= x^2").verdict
        'refuted'
        """
        entries = self._entries(relation)
        if not entries:
            raise InputError("missing operand: the step is empty")
        added = self._add(entries)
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
        parts = [Row(self._expanded(x)) if isinstance(x, str) else x for x in (recurrence, rate, start)]
        return self._add((_Recurrence(parts[0], parts[1], int(start) if is_round else parts[2]),))

    def assume(self, *hypotheses: Any, integers: Any = None) -> Derivation:
        """Add hypotheses to the whole derivation, and check its steps again.

        >>> Derivation("x <= x^2").assume("x >= 1").verdict
        'proved'
        """
        source = self._source
        where = (*source.where, *(each for hypothesis in hypotheses for each in listed(hypothesis)))
        self._update(replace(source, where=where, integers=(*source.integers, *listed(integers))))
        return self

    def let(self, definitions: Any = None, /, **named: Any) -> Derivation:
        """Add definitions, as a mapping or by keyword, and check the steps again.

        >>> Derivation(where="n >= 1").let(eta="1/sqrt(n)").step("eta <= 1").verdict
        'proved'
        """
        self._update(
            replace(self._source, let=(*self._source.let, *assignments([*listed(definitions), named], "let")))
        )
        return self

    def undo(self) -> Derivation:
        """Take back the last row or induction that was added.

        >>> len(Derivation(["x < x + 1", "< x"]).undo().steps)
        1
        """
        self._update(replace(self._source, entries=self._source.entries[:-1]))
        return self

    def _entries(self, steps: Any) -> tuple[Any, ...]:
        entries: list[Any] = []
        for item in listed(steps):
            if isinstance(item, PathLike) or (isinstance(item, str) and item.lower().endswith(".tex")):
                item = _text_of(item)
            if not isinstance(item, str):
                entries.append(item)
                continue
            rows = read_rows(item, self._macros)
            entries += rows if "\n" in item.strip() else [row._replace(line=None) for row in rows]
        return tuple(entries)

    def _expanded(self, text: Any) -> Any:
        return self._macros.expand(text) if isinstance(text, str) else text

    def _add(self, entries: tuple[Any, ...]) -> Steps:
        before = len(self.steps)
        self._update(replace(self._source, entries=self._source.entries + entries))
        return Steps(self.steps[before:], [c for c in self.conclusions if c.steps[0].number > before])

    def _update(self, source: _Source, more_to_come: bool = True) -> None:
        """Nothing changes unless all of `source` can be read and checked."""
        written, source = source, _with_definitions_apart(source)
        problems = self._read(source, more_to_come)
        checked = Pass(self._prover)
        remaining = iter(problems[1:])
        for entry in source.entries:
            if isinstance(entry, _Recurrence):
                recurrence, rate = next(remaining), next(remaining)
                start = entry.start if isinstance(entry.start, int) else next(remaining)
                checked.induction(induction(recurrence, start, rate))
            else:
                checked.row(entry if isinstance(entry, Row) else Row(""), next(remaining))
        checked.end_chain()
        self._source, self.setting = written, problems[0]
        self.steps, self.conclusions = checked.steps, checked.conclusions

    def _read(self, source: _Source, more_to_come: bool) -> list[Problem]:
        """The setting by itself, then each statement."""
        statements = [
            part
            for entry in source.entries
            for part in (entry if isinstance(entry, _Recurrence) else [entry])
            if not (isinstance(entry, _Recurrence) and type(part) is int)
        ]
        where = list(map(self._expanded, source.where))
        let = [{self._expanded(name): self._expanded(value)} for name, value in source.let]
        given = [{self._expanded(name): value} for name, value in source.given]
        integers = list(map(self._expanded, source.integers))
        return read_together(
            [TRUE, *statements], require_formula, where, integers, let, given, resolve, more_to_come
        )


def _text_of(path: str | PathLike[str]) -> str:
    # A file has lost no backslash, so its tabs and line breaks must not look as if it had.
    # The closing braces mark even `a < b` as LaTeX.
    return "".join(f" {line}\n" for line in read_text(path).expandtabs().split("\n")) + "{}"


def check_tex(path: str | PathLike[str], **arguments: Any) -> Derivation:
    """The derivation in a LaTeX file. The other arguments are those of `Derivation`."""
    try:
        derivation = Derivation(Path(path), **arguments)
    except InputError as error:
        raise InputError(f"{path}, {error}") if str(error).startswith("line ") else error from None
    if not derivation.steps:
        raise InputError(f"{path} holds no relation to check")
    return derivation
