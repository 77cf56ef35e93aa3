"""All that the user has written in a derivation, read as one and checked."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple

from ...kernel.terms import TRUE
from ...syntax import Problem
from ...syntax.elaborate.expansion import Resolver
from ...syntax.elaborate.problem import read_together
from ...syntax.read.parser import require_formula
from .induction import induction
from .ledger import Ledger
from .prover import Prover
from .sources import Entry
from .steps import AnyStep


class Recurrence(NamedTuple):
    recurrence: Any
    rate: Any
    start: Any  # a relation, or the number of the first round


@dataclass(frozen=True)
class Written:
    """The entries, and the arguments that they share. Macros have been expanded."""

    entries: tuple[Entry | Recurrence, ...] = ()
    where: tuple[Any, ...] = ()
    integers: tuple[Any, ...] = ()
    let: tuple[tuple[Any, Any], ...] = ()
    given: tuple[tuple[Any, Any], ...] = ()
    random: tuple[Any, ...] = ()
    vectors: tuple[Any, ...] = ()
    constants: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Workings(Generic[AnyStep]):
    """It never changes, so bad input leaves a derivation as it was."""

    written: Written
    ledger: Ledger[AnyStep]
    resolve: Resolver

    @staticmethod
    def of(
        written: Written, prover: Prover, kind: type[AnyStep], resolve: Resolver, more_to_come: bool = True
    ) -> Workings[AnyStep]:
        entries = [entry for entry in written.entries if not _is_definition(entry)]
        setting, *problems = _read(written, _statements(entries), resolve, more_to_come)
        ledger = Ledger(prover, kind, setting)
        _check(ledger, entries, problems)
        return Workings(written, ledger, resolve)

    def rewritten(self, **changes: Any) -> Workings[AnyStep]:
        """Read and checked again from the start. The prover remembers the claims that stay the same."""
        written = replace(self.written, **changes)
        return Workings.of(written, self.ledger.prover, self.ledger.kind_of_step, self.resolve)

    def extended(self, entries: Sequence[Entry | Recurrence]) -> Workings[AnyStep]:
        return self.rewritten(entries=(*self.written.entries, *entries))


def _is_definition(entry: Entry | Recurrence) -> bool:
    return isinstance(entry, Entry) and entry.definition is not None


def _statements(entries: Iterable[Entry | Recurrence]) -> list[Any]:
    parts = (entry if isinstance(entry, Recurrence) else [entry.statement] for entry in entries)
    return [statement for part in parts for statement in part if type(statement) is not int]


def _read(written: Written, statements: list[Any], resolve: Resolver, more_to_come: bool) -> list[Problem]:
    """The setting by itself, then each statement. An entry `name := value` is a `let`."""
    defined = (entry.definition for entry in written.entries if isinstance(entry, Entry) and entry.definition)
    return read_together(
        [TRUE, *statements],
        require_formula,
        list(written.where),
        list(written.integers),
        [{name: value} for name, value in (*written.let, *defined)],
        [{name: value} for name, value in written.given],
        resolve,
        more_to_come,
        random=list(written.random) or None,
        vectors=list(written.vectors) or None,
        constants=list(written.constants) or None,
    )


def _check(ledger: Ledger[AnyStep], entries: Iterable[Entry | Recurrence], problems: list[Problem]) -> None:
    remaining = iter(problems)
    for entry in entries:
        if isinstance(entry, Recurrence):
            recurrence, rate = next(remaining), next(remaining)
            start = entry.start if type(entry.start) is int else next(remaining)
            ledger.add_induction(induction(recurrence, start, rate))
        else:
            ledger.add(entry, next(remaining))
