"""The results of a claim file, set against what its entries expect."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches
from typing import Any, Literal, overload

from ...kernel.errors import InputError, Undefined
from ...kernel.ground import holds
from ...kernel.lock import exclusive
from ...kernel.terms import Term, any_of, make, num, rel
from ...report.model import Block, Line, Paragraph, Report, Section, Styled, Table, joined, status
from ...report.result import Result
from ...syntax import read_value
from .entries import Entry

Standing = Literal["met", "contradicted", "open", "bad"]
_EXIT_STATUS: dict[Standing, int] = {"bad": 2, "contradicted": 1, "open": 3, "met": 0}  # worst first
INTERRUPTED = 130


@dataclass(frozen=True, repr=False, eq=False)
class EntryResult(Result):
    """One entry. It has the fields of `result`, which is what `check` or `solve` returned.

    Where there is no result, `failure` says why, and the verdict or status is "error" for bad input and
    "unknown" otherwise.
    """

    entry: Entry
    result: Any = None
    standing: Standing = "open"
    failure: str = ""
    seconds: float = 0.0

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def expect(self) -> str:
        return self.entry.expect

    @property
    def answer(self) -> str:
        """The verdict of a claim, or the status of an inversion."""
        if self.result is None:
            return "error" if self.standing == "bad" else "unknown"
        return str(self.result.verdict if self.entry.kind == "claim" else self.result.status)

    verdict = status = answer

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if self.result is None and name in ("witness", "value", "certificate"):
            return None
        return getattr(self.result, name)

    def __bool__(self) -> bool:
        return _truth(self.exit_status, self.name)

    @property
    def exit_status(self) -> int:
        return _EXIT_STATUS[self.standing]

    def report(self) -> Report:
        return Report("", [self.section()])

    def write_up(self) -> Report:
        return Report("", [self.section(for_paper=True)])

    def section(self, *, for_paper: bool = False) -> Section:
        title = self.name if self.standing in ("met", "bad") else f"{self.name} (expected {self.expect})"
        if self.result is None:
            first, *rest = self.failure.splitlines()
            lines: list[Line] = [[status(self.answer.upper()), "  ", first], *map(_verbatim, rest)]
            return Section(title, [Paragraph(line) for line in lines])
        inner = self.result.write_up() if for_paper else self.result.report()
        return Section(title, [Paragraph(inner.title), *inner.blocks])

    def record(self) -> Mapping[str, Any]:
        if self.result is not None:
            fields = self.result.record()
        else:
            word, evidence = ("verdict", "witness") if self.entry.kind == "claim" else ("status", "value")
            why = "error" if self.standing == "bad" else "reason"
            fields = {"name": None, word: self.answer, evidence: None, why: self.failure}
        ours = {"name": self.name, "seconds": round(self.seconds, 4), "expect": self.expect}
        return {**fields, **ours, "standing": self.standing}


@dataclass(frozen=True, repr=False, eq=False)
class FileResult(Result, Sequence[EntryResult]):
    """A result for each entry, by position or by name. True when each entry meets its `expect`."""

    source: str
    entries: tuple[EntryResult, ...]
    seconds: float
    interrupted: bool = False

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, key: int | str) -> EntryResult: ...
    @overload
    def __getitem__(self, key: slice) -> Sequence[EntryResult]: ...
    def __getitem__(self, key: int | str | slice) -> EntryResult | Sequence[EntryResult]:
        if not isinstance(key, str):
            return self.entries[key]
        named = [entry for entry in self.entries if entry.name == key]
        if len(named) == 1:
            return named[0]
        close = get_close_matches(key, [entry.name for entry in self.entries], n=1)
        hint = f"; did you mean {close[0]!r}?" if close and not named else ""
        raise KeyError(f"{len(named)} entries are named {key!r}{hint}")

    def __bool__(self) -> bool:
        return _truth(self.exit_status, self.source)

    @property
    def exit_status(self) -> int:
        standings = {entry.standing for entry in self.entries}
        return INTERRUPTED if self.interrupted else next(c for s, c in _EXIT_STATUS.items() if s in standings)

    def report(self) -> Report:
        rows = [[entry.name, status(entry.answer), _note(entry), f"{entry.seconds:.2f}"] for entry in self]
        blocks: list[Block] = [Table(["entry", "answer", "", "seconds"], rows, "lllr")]
        blocks += [e.section() for e in self if e.standing != "met" and e.failure != "interrupted"]
        return Report(self.source, [*blocks, Paragraph(self._summary())])

    def write_up(self) -> Report:
        return Report([self.source, ": ", self._summary()], [entry.section(for_paper=True) for entry in self])

    def _summary(self) -> Line:
        counts = Counter(entry.standing for entry in self)
        words: dict[Standing, str] = {"contradicted": "contradicted", "open": "unknown", "bad": "not read"}
        pieces: list[Line] = [f"{counts['met']} of {len(self)} as expected"]
        pieces += [Styled(f"{counts[s]} {word}", "warn") for s, word in words.items() if counts[s]]
        return [joined(pieces), ", interrupted" * self.interrupted, f" in {self.seconds:.1f} s"]

    def record(self) -> Mapping[str, Any]:
        return {"file": self.source, "entries": self.records()}

    def records(self) -> Sequence[Mapping[str, Any]]:
        return [entry.record() for entry in self]


@exclusive
def standing(entry: Entry, result: Any) -> Standing:
    """Whether the result is what the entry expects."""
    answer = EntryResult(entry, result).answer
    if answer == entry.expect:
        return "met"
    if answer == "unknown":
        return "open"
    if answer != "solved" or entry.expect in ("none", "unknown"):
        return "contradicted"
    agrees = _agrees(result.value, entry.expect, entry.question.get("digits", 15))
    return "open" if agrees is None else "met" if agrees else "contradicted"


def _agrees(value: Any, expect: str, digits: int) -> bool | None:
    """A count must be equal. A real value must agree in the last digit of the shorter of the two."""
    found = str(value)
    if value is not None and ("inf" in found or expect.lstrip("+-") == "inf"):
        return found.lstrip("+") == expect.lstrip("+")
    try:
        if value is None or (expected := read_value(expect)).free:
            raise InputError("only a number can be compared, so give a value for each other variable")
        if isinstance(value, int):
            return holds(rel(num(value), "==", expected))
        gap = make("abs", read_value(found) - expected)
        own = num(10) ** (Decimal(found).adjusted() + 1 - int(digits)) if value else num(0)
        return holds(any_of([rel(gap, "<", make("max", own, _last_place(expect))), rel(gap, "==", 0)]))
    except (InputError, Undefined) as error:
        raise InputError(f"cannot compare with expect = {expect!r}: {error}") from None


def _last_place(text: str) -> Term:
    """A unit in the last decimal written, or 0 for an integer or a formula."""
    try:
        number = Decimal(text)
    except InvalidOperation:
        return num(0)
    return num(10) ** int(number.as_tuple().exponent) if "." in text else num(0)


def _truth(exit_status: int, subject: str) -> bool:
    if exit_status in (_EXIT_STATUS["open"], INTERRUPTED):
        raise TypeError(f"{subject} is not settled, so it has no truth value")
    return exit_status == 0


def _note(entry: EntryResult) -> Line:
    notes: list[Line] = []
    if entry.answer == "solved" and entry.value is not None:
        text = str(entry.value)
        notes.append(text if len(text) <= 24 else f"{text[:10]}...{text[-10:]}")
    if entry.standing == "contradicted":
        notes.append(Styled("unexpected", "bad"))
    return joined(notes)


def _verbatim(text: str) -> Line:
    return Styled(text, "code") if text.startswith(" ") else text
