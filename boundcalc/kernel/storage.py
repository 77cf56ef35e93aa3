"""Certificates as JSON, which docs/formats.md describes. Reading one checks only its shape."""

from __future__ import annotations

import json
import re
from typing import Any

from flint import fmpq, fmpz

from .claim import Claim
from .errors import InputError
from .judgements import Judgement, Step, with_citations
from .operators import BINDERS, FORMULA
from .sorts import sort_of
from .terms import Term, make, num, subterms, symbol, var

FORMAT = "boundcalc certificate"
MAX_CHARACTERS, MAX_ROWS = 20_000_000, 200_000
MAX_TERM_SIZE, MAX_TERM_DEPTH = 2_000_000, 250

_KINDS = ("random", "vectors", "constants")
_NUMBER = re.compile("-?[0-9]+(/[1-9][0-9]*)?")
# x, eta_(t+1), a'
_NAME = re.compile(r"[^\W\d][\w']*(?:(?<=_)\((?:[-+*/^,.\w ]|\([-+*/^,.\w ]*\))+\)[\w']*)*", re.ASCII)


def dump(asserted: tuple[Judgement, ...], version: int) -> str:
    writer = _Writer()
    for judgement in with_citations(asserted):
        writer.add(judgement)
    content = {
        "format": FORMAT,
        "version": version,
        "asserts": [writer.places[id(judgement)] for judgement in asserted],
        "judgements": writer.judgements.rows,
        "terms": writer.terms.rows,
        "steps": writer.steps.rows,
    }
    return json.dumps(content, separators=(",", ":")) + "\n"


def load(text: str, latest: int) -> tuple[tuple[Judgement, ...], int]:
    """The asserted judgements, and the version of the format."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a certificate may have at most {MAX_CHARACTERS:,} characters")
    try:
        content = json.loads(text)
        _expect(content["format"] == FORMAT, "it is some other kind of file")
        version = content["version"]
        if version not in range(1, latest + 1):
            raise InputError(f"this certificate has format version {version!r}: upgrade boundcalc")
        rows = sum(len(content[table]) for table in ("judgements", "terms", "steps"))
        _expect(rows <= MAX_ROWS, "it is past the size limit")
        reader = _Reader(content["terms"], content["steps"], content["judgements"])
        places = content.get("asserts", range(len(reader.judgements))) if version == 1 else content["asserts"]
        asserted = _earlier(reader.judgements, places)
        _expect(asserted, "it holds no judgement")
        return asserted, int(version)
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
        self.terms, self.steps, self.judgements = _Table(), _Table(), _Table()
        self.places: dict[int, int] = {}  # of each judgement and step, by identity

    def term(self, term: Term) -> int:
        places = self.terms.places
        for node in () if term in places else subterms(term, inside_binders=True):
            rest = [places[arg] for arg in node.args] if node.value is None else [str(node.value)]
            self.terms.place(node, [node.op, *rest])
        return places[term]

    def step(self, root: Step) -> int:
        waiting = [root]
        while waiting:
            step = waiting[-1]
            if unplaced := [child for child in step.children if id(child) not in self.places]:
                waiting += reversed(unplaced)
                continue
            children = tuple(self.places[id(child)] for child in step.children)
            row = (step.rule, tuple(map(self.term, step.args)), children)
            self.places[id(waiting.pop())] = self.steps.place(row, row)
        return self.places[id(root)]

    def add(self, judgement: Judgement) -> None:
        """Its citations have been added."""
        claim = judgement.claim
        row = {
            "verdict": judgement.verdict,
            "statement": self.term(claim.statement),
            "hypotheses": [self.term(h) for h in claim.hypotheses],
            "integers": sorted(claim.integers),
            "point": {name: self.term(value) for name, value in judgement.point.items()},
            "proof": [self.step(step) for step in judgement.proof or ()],
        }
        optional = {
            **{kind: sorted(getattr(claim, kind)) for kind in _KINDS},
            "inference": judgement.inference,
            "evidence": [self.term(term) for term in judgement.evidence],
            "cites": [self.places[id(cited)] for cited in judgement.cites],
        }
        row |= {key: value for key, value in optional.items() if value}
        self.places[id(judgement)] = self.judgements.place(json.dumps(row), row)


def _earlier(rows: list[Any], places: Any) -> tuple[Any, ...]:
    _expect(all(type(i) is int and 0 <= i < len(rows) for i in places), "a reference points nowhere")
    return tuple(rows[i] for i in places)


def _name(text: Any) -> str:
    # A name that reads as anything else would let the printed claim differ from the checked one.
    _expect(_NAME.fullmatch(text) and text not in ("e", "pi", "inf", "and", "or"), "a name is malformed")
    return str(text)


def _name_or_template(text: Any) -> str:
    return str(text) if text.startswith("`") and sort_of(symbol(text)) else _name(text)


def _names(texts: Any) -> frozenset[str]:
    _expect(type(texts) is list, "a list of names is malformed")
    return frozenset(map(_name_or_template, texts))


class _Reader:
    def __init__(self, terms: list[Any], steps: list[Any], judgements: list[Any]) -> None:
        self.terms: list[Term] = []
        for op, *rest in terms:
            self.terms.append(self._term(op, rest))
        self.steps: list[Step] = []
        for rule, args, children in steps:
            self.steps.append(Step(str(rule), _earlier(self.terms, args), _earlier(self.steps, children)))
        self.judgements: list[Judgement] = []
        for row in judgements:
            self.judgements.append(self._judgement(row))

    def _term(self, op: str, rest: list[Any]) -> Term:
        if op == "var":
            return var(_name(*rest))
        if op == "num":
            _expect(len(rest) == 1 and _NUMBER.fullmatch(rest[0]), "a number is malformed")
            return num(fmpq(*map(fmpz, rest[0].split("/"))))
        _expect(op not in BINDERS or len(rest) == 4, "a binder is malformed")
        term = symbol(*rest) if op == "symbol" else make(op, *_earlier(self.terms, rest))
        _expect(term.size <= MAX_TERM_SIZE and term.depth <= MAX_TERM_DEPTH, "a term is past the size limit")
        sort_of(term)  # row by row, so that the check never recurses
        return term

    def _judgement(self, row: dict[str, Any]) -> Judgement:
        statement, *hypotheses = _earlier(self.terms, [row["statement"], *row["hypotheses"]])
        point = dict(zip(map(_name, row["point"]), _earlier(self.terms, row["point"].values()), strict=True))
        evidence = _earlier(self.terms, row.get("evidence", ()))
        _expect(all(sort_of(part) == FORMULA for part in (statement, *hypotheses)), "its claim is malformed")
        _expect(all(map(sort_of, point.values())), "its point is malformed")
        _expect(all(map(sort_of, evidence)), "its evidence is malformed")
        kinds = (_names(row.get(kind, [])) for kind in _KINDS)
        return Judgement(
            str(row["verdict"]),
            Claim(statement, tuple(hypotheses), _names(row["integers"]), *kinds),
            point,
            _earlier(self.steps, row["proof"]) or None,
            str(row.get("inference", "")),
            evidence,
            _earlier(self.judgements, row.get("cites", ())),
        )
