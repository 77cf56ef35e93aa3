"""All that the user has written in a derivation, read as one and checked."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple

from ...kernel.errors import InputError
from ...kernel.terms import TRUE, subterms
from ...syntax import Problem, require_formula
from ...syntax.elaborate.expansion import Resolver
from ...syntax.elaborate.problem import read_together
from ...syntax.elaborate.statements import nests
from ...syntax.read.tree import Node, walk
from .entries import Entry, Recurrence
from .induction import induction
from .ledger import Ledger
from .prover import Prover
from .steps import AnyStep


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


class _Read(NamedTuple):
    statement: Any
    problem: Problem


@dataclass(frozen=True)
class Workings(Generic[AnyStep]):
    """It never changes, so bad input leaves a derivation as it was.

    A new step must be read together with the old ones: `c_1` is refused beside `c1`, and a sum over t makes
    an earlier `a_t` a member of a sequence. Only `landmarks` are read again for that: the statements that
    brought in a name, a range or a theory. If any of them now reads otherwise, everything is read again.
    """

    written: Written
    ledger: Ledger[AnyStep]
    resolve: Resolver
    landmarks: tuple[_Read, ...] = ()
    spellings: frozenset[Hashable] = frozenset()  # of the landmarks

    @staticmethod
    def of(
        written: Written, prover: Prover, kind: type[AnyStep], resolve: Resolver, more_to_come: bool = True
    ) -> Workings[AnyStep]:
        entries = [entry for entry in written.entries if not _is_definition(entry)]
        try:
            setting, *problems = _read(written, _statements(entries), resolve, more_to_come)
        except InputError as error:
            raise _located(error, written, resolve) from None
        return Workings(written, Ledger(prover, kind, setting), resolve)._checked(entries, problems)

    def rewritten(self, **changes: Any) -> Workings[AnyStep]:
        """Read and checked again from the start. The prover remembers the claims that stay the same."""
        written = replace(self.written, **changes)
        return Workings.of(written, self.ledger.prover, self.ledger.kind_of_step, self.resolve)

    def extended(self, entries: Sequence[Entry | Recurrence]) -> Workings[AnyStep]:
        written = replace(self.written, entries=(*self.written.entries, *entries))
        if not any(map(_is_definition, entries)) and (problems := self._read_alongside(entries)):
            return replace(self, written=written)._checked(entries, problems)
        return self.rewritten(entries=written.entries)

    def shortened(self) -> Workings[AnyStep]:
        """Without the last row or induction."""
        entries = list(self.written.entries)
        while entries and isinstance(last := entries.pop(), Entry) and last.shares_a_row:
            continue
        return self.rewritten(entries=tuple(entries))

    def _read_alongside(self, entries: Sequence[Entry | Recurrence]) -> list[Problem] | None:
        """The new problems, unless they are refused or change how the old ones read."""
        statements = [*(landmark.statement for landmark in self.landmarks), *_statements(entries)]
        try:
            problems = _read(self.written, statements, self.resolve)
        except InputError:
            return None
        old = [self.ledger.setting, *(landmark.problem for landmark in self.landmarks)]
        is_settled = all(a.claim == b.claim for a, b in zip(old, problems, strict=False))
        return problems[len(old) :] if is_settled else None

    def _checked(self, entries: Sequence[Entry | Recurrence], problems: list[Problem]) -> Workings[AnyStep]:
        ledger, remaining = self.ledger.copy(), iter(problems)
        for entry in entries:
            if isinstance(entry, Recurrence):
                recurrence, rate = next(remaining), next(remaining)
                start = entry.start if type(entry.start) is int else next(remaining)
                ledger.add_induction(induction(recurrence, start, rate, ledger.setting))
            else:
                ledger.add(entry, next(remaining))
        landmarks, known = list(self.landmarks), set(self.spellings)
        for read in map(_Read, _statements(entries), problems):
            if not (spellings := _spellings(read)) <= known or not _is_elementary(read.problem):
                landmarks.append(read)
                known |= spellings
        return replace(self, ledger=ledger, landmarks=tuple(landmarks), spellings=frozenset(known))


def _is_definition(entry: Entry | Recurrence) -> bool:
    return isinstance(entry, Entry) and entry.definition is not None


def _statements(entries: Iterable[Entry | Recurrence]) -> list[Any]:
    parts = (entry if isinstance(entry, Recurrence) else [entry.statement] for entry in entries)
    return [statement for part in parts for statement in part if type(statement) is not int]


def _spellings(read: _Read) -> set[Hashable]:
    """Its names as they are written, its applications, and the ranges of its indices."""
    nodes = walk(read.statement) if isinstance(read.statement, Node) else ()
    term = read.problem.term
    return {
        *term.free,
        *read.problem.claim.variables,
        *(node.spelt for node in nodes if node.kind in ("name", "accent", "_")),
        *(node for node in subterms(term, inside_binders=True) if node.op == "apply"),
        *(tuple((b.op, *b.args[1:]) for b in nest) for own in nests([term]).values() for nest in own),
    }


def _is_elementary(problem: Problem) -> bool:
    """What is random or a vector follows from all the statements, and not from their names alone."""
    return problem.claim.theories <= {"sequences"}


def _read(
    written: Written, statements: list[Any], resolve: Resolver, more_to_come: bool = True
) -> list[Problem]:
    """The setting by itself, then each statement. An entry `name := value` is a `let`."""
    defined = (entry.definition for entry in written.entries if isinstance(entry, Entry) and entry.definition)
    return read_together(
        [TRUE, *statements],
        require_formula,
        written.where,
        written.integers,
        [{name: value} for name, value in (*written.let, *defined)],
        [{name: value} for name, value in written.given],
        resolve,
        more_to_come,
        random=written.random,
        vectors=written.vectors,
        constants=written.constants,
    )


def _located(error: InputError, written: Written, resolve: Resolver) -> InputError:
    """The error with the line of the entry that causes it: the first with which the reading fails so."""

    entries = written.entries

    def fails_by(count: int) -> bool:
        steps = (entry for entry in entries[:count] if not _is_definition(entry))
        try:
            _read(replace(written, entries=entries[:count]), _statements(steps), resolve)
        except InputError as other:
            return str(other) == str(error)
        return False

    count = bisect_left(range(len(entries) + 1), True, key=fails_by)
    culprit = entries[count - 1] if 0 < count <= len(entries) else None
    return culprit.error(error) if isinstance(culprit, Entry) else error
