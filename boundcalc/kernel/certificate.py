"""The evidence for a verdict, and its JSON form. Reading one checks only its shape."""

from __future__ import annotations

import json
import os
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from flint import fmpq, fmpz

from .claim import Claim
from .errors import InputError
from .files import write_whole
from .rules.registry import is_formula, is_term
from .terms import BINDERS, Term, make, num, subterms, var

FORMAT, VERSION = "boundcalc certificate", 1
MAX_CHARACTERS, MAX_ROWS = 20_000_000, 200_000
MAX_TERM_SIZE, MAX_TERM_DEPTH = 2_000_000, 250

_NUMBER = re.compile("-?[0-9]+(/[1-9][0-9]*)?")
# x, eta_(t+1)
_NAME = re.compile(r"[^\W\d]\w*(?:(?<=_)\((?:[-+*/^,.\w ]|\([-+*/^,.\w ]*\))+\)\w*)*", re.ASCII)


class Step(NamedTuple):
    """A rule, its arguments, and a proof of each sequent that it leaves."""

    rule: str
    args: tuple[Term, ...] = ()
    children: tuple[Step, ...] = ()


EVIDENT = Step("evident")


@dataclass(frozen=True)
class Judgement:
    """A verdict on a claim. `point` is admissible: the witness, or for `proved` any such point.

    With no `inference`, the claim is scalar and `proof` uses the scalar rules. Otherwise that inference
    says what `evidence`, `cites` and `proof` must hold.
    """

    verdict: str
    claim: Claim
    point: dict[str, Term] = field(default_factory=dict)
    proof: tuple[Step, ...] | None = None
    inference: str = ""
    evidence: tuple[Term, ...] = ()
    cites: tuple[Judgement, ...] = ()


@dataclass(frozen=True, repr=False)
class Certificate:
    """One judgement, or the several that make up a threshold or a best constant.

    >>> import boundcalc as bc
    >>> text = bc.check("exp(x) >= 1 + x").certificate.dumps()
    >>> bc.verify(bc.Certificate.loads(text)).valid
    True
    """

    judgements: tuple[Judgement, ...]

    def __repr__(self) -> str:
        return f"<certificate: {', '.join(j.verdict for j in self.judgements)}>"

    def save(self, path: str | os.PathLike[str]) -> None:
        write_whole(path, self.dumps())

    def dumps(self) -> str:
        writer = _Writer()
        judgements = [writer.judgement(j) for j in self.judgements]
        tables = {"terms": writer.terms.rows, "steps": writer.steps.rows}
        content = {"format": FORMAT, "version": VERSION, "judgements": judgements, **tables}
        return json.dumps(content, separators=(",", ":")) + "\n"

    @staticmethod
    def loads(text: str) -> Certificate:
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"a certificate may have at most {MAX_CHARACTERS:,} characters")
        try:
            content = json.loads(text)
            _expect(content["format"] == FORMAT, "it is some other kind of file")
            if content["version"] != VERSION:
                raise InputError(
                    f"this certificate has format version {content['version']!r}: upgrade boundcalc"
                )
            _expect(len(content["terms"]) + len(content["steps"]) <= MAX_ROWS, "it is past the size limit")
            reader = _Reader(content["terms"], content["steps"])
            _expect(content["judgements"], "it holds no judgement")
            return Certificate(tuple(map(reader.judgement, content["judgements"])))
        except InputError:
            raise
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InputError(f"this is not a whole boundcalc certificate: {cause}") from error


def _expect(condition: object, complaint: str) -> None:
    if not condition:
        raise ValueError(complaint)


class _Table:
    """Rows that refer to earlier rows by position, so that what is shared is stored once."""

    def __init__(self) -> None:
        self.rows: list[Any] = []
        self.places: dict[Any, int] = {}

    def place(self, key: Any, row: Any) -> int:
        if key not in self.places:
            self.places[key] = len(self.rows)
            self.rows.append(row)
        return self.places[key]


class _Writer:
    def __init__(self) -> None:
        self.terms, self.steps = _Table(), _Table()

    def term(self, term: Term) -> int:
        places = self.terms.places
        for node in () if term in places else subterms(term, inside_binders=True):
            rest = [places[arg] for arg in node.args] if node.value is None else [str(node.value)]
            self.terms.place(node, [node.op, *rest])
        return places[term]

    def step(self, step: Step) -> int:
        row = (step.rule, tuple(map(self.term, step.args)), tuple(map(self.step, step.children)))
        return self.steps.place(row, row)

    def judgement(self, judgement: Judgement) -> dict[str, Any]:
        claim = judgement.claim
        return {
            "verdict": judgement.verdict,
            "statement": self.term(claim.statement),
            "hypotheses": [self.term(h) for h in claim.hypotheses],
            "integers": sorted(claim.integers),
            "point": {name: self.term(value) for name, value in judgement.point.items()},
            "proof": [self.step(step) for step in judgement.proof or ()],
        }


def _earlier(rows: list[Any], places: Any) -> tuple[Any, ...]:
    _expect(all(type(i) is int and 0 <= i < len(rows) for i in places), "a reference points nowhere")
    return tuple(rows[i] for i in places)


def _name(text: Any) -> str:
    # A name that reads as anything else would let the printed claim differ from the checked one.
    _expect(_NAME.fullmatch(text) and text not in ("e", "pi", "inf", "and", "or"), "a name is malformed")
    return str(text)


class _Reader:
    def __init__(self, terms: list[Any], steps: list[Any]) -> None:
        self.terms: list[Term] = []
        for op, *rest in terms:
            self.terms.append(self._term(op, rest))
        self.steps: list[Step] = []
        for rule, args, children in steps:
            self.steps.append(Step(str(rule), _earlier(self.terms, args), _earlier(self.steps, children)))

    def _term(self, op: str, rest: list[Any]) -> Term:
        if op == "var":
            return var(_name(*rest))
        if op == "num":
            _expect(len(rest) == 1 and _NUMBER.fullmatch(rest[0]), "a number is malformed")
            return num(fmpq(*map(fmpz, rest[0].split("/"))))
        _expect(op not in BINDERS or len(rest) == 4, "a sum is malformed")
        term = make(op, *_earlier(self.terms, rest))
        _expect(term.size <= MAX_TERM_SIZE and term.depth <= MAX_TERM_DEPTH, "a term is past the size limit")
        return term

    def judgement(self, row: dict[str, Any]) -> Judgement:
        statement, *hypotheses = _earlier(self.terms, [row["statement"], *row["hypotheses"]])
        point = dict(zip(map(_name, row["point"]), _earlier(self.terms, row["point"].values()), strict=True))
        _expect(all(map(is_formula, [statement, *hypotheses])), "its claim is malformed")
        _expect(all(map(is_term, point.values())), "its point is malformed")
        claim = Claim(statement, tuple(hypotheses), frozenset(map(_name, row["integers"])))
        return Judgement(str(row["verdict"]), claim, point, _earlier(self.steps, row["proof"]) or None)
