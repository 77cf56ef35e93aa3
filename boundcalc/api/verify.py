"""`verify`: replays a certificate through the checker, with no search."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..kernel.ball import watched
from ..kernel.certificate import Certificate, Judgement
from ..kernel.checker import VERDICTS, replay
from ..kernel.claim import Claim
from ..kernel.errors import InputError, Rejected, UnknownRule, require
from ..kernel.migration import migrated
from ..kernel.sorts import sort_of
from ..kernel.terms import Term, application, make, subterms, var
from ..report.claims import as_problem, point, stated
from ..report.model import Block, Fields, Line, Paragraph, Report, Section, Styled, joined, status
from ..report.render.text import plain_line
from ..report.result import Result, Text
from ..report.verdicts import Rows, evidence, headline, proof_outline
from ..syntax import plain, read_back
from ..syntax.write.templates import is_opaque
from .inputs import read_seconds, read_text


def verify(certificate_or_path: Any, timeout: float = 60.0) -> Verification:
    """Replay a certificate, or a saved one. Read `.claim` as well as `.valid`: it is what was established.

    >>> from boundcalc import check
    >>> result = verify(check("exp(x) > 1", where="x > 0").certificate)
    >>> result.valid, result.verdict, result.claim
    (True, 'proved', 'exp(x) > 1 for x > 0')
    """
    certificate, seconds = _certificate(certificate_or_path), read_seconds(timeout)
    for judgement in certificate.judgements:
        _refuse_misleading_names(judgement)
    started = time.perf_counter()

    def watch() -> None:
        if time.perf_counter() - started > seconds:
            raise TimeoutError

    fault: Exception | None = None
    try:
        require(all(j.verdict in VERDICTS for j in certificate.judgements), "that is not a verdict")
        with watched(watch):
            certificate = migrated(certificate)
            replay(*certificate.judgements, afresh=True)
    except Rejected as rejection:
        fault = rejection
    except TimeoutError:
        fault = TimeoutError(f"the replay did not finish in {seconds:g} s; try a longer timeout")
    return Verification(certificate, fault, time.perf_counter() - started)


def _certificate(source: Any) -> Certificate:
    if isinstance(source, Result):
        source = getattr(source, "certificate", None)
    if source is None:
        raise InputError("there is no certificate: a result that is unknown has none")
    if not isinstance(source, Certificate):
        text = read_text(source)
        try:
            source = Certificate.loads(text)
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
    if not source.judgements:
        raise InputError("the certificate states no claim")
    certificate: Certificate = source
    return certificate


def _refuse_misleading_names(judgement: Judgement) -> None:
    """If a name read back as anything else, the printed claim would not be the checked one."""
    claim = judgement.claim
    parts = make("tuple", claim.statement, *claim.hypotheses, *judgement.point.values())
    nodes = list(subterms(parts, inside_binders=True))
    listed = claim.integers | claim.random | claim.vectors | claim.constants | judgement.point.keys()
    leaves = {node for node in nodes if node.op == "var"} | {var(n) for n in listed if not is_opaque(n)}
    # An application is tried on a variable, since its own arguments need not read back to the letter.
    templates = {node.args[0].value for node in nodes if node.op == "apply" and sort_of(node)}
    leaves |= {application(template, *[var("k")] * template.count("#")) for template in templates}
    for leaf in sorted(leaves, key=plain):
        if not _reads_back(leaf):
            raise InputError(
                f"this is not a whole boundcalc certificate: {plain(leaf)} reads as something else"
            )


def _reads_back(leaf: Term) -> bool:
    try:
        return read_back(plain(leaf)) is leaf
    except InputError:
        return False


@dataclass(frozen=True, repr=False, eq=False)
class Verification(Result):
    """True when the checker accepts the whole certificate. `verdict` is what it says of `claim`."""

    certificate: Certificate
    fault: Exception | None
    seconds: float

    @property
    def valid(self) -> bool:
        return self.fault is None

    @property
    def reason(self) -> str:
        """Why it is not valid."""
        return str(self.fault or "")

    @property
    def claims(self) -> list[tuple[str, str]]:
        """Each verdict that the certificate asserts, with its claim in plain syntax."""
        return [(judgement.verdict, _in_plain_syntax(judgement)) for judgement in self.certificate.judgements]

    @property
    def verdict(self) -> str:
        return self.certificate.judgements[0].verdict

    @property
    def claim(self) -> str:
        """The first claim. A threshold's certificate has further ones, in `claims`."""
        return _in_plain_syntax(self.certificate.judgements[0])

    def explain(self, format: str = "text") -> Text:
        """The argument in numbered lines, as "text", "latex" or "markdown"."""
        if not self.valid:
            raise InputError(f"this certificate proves nothing: {self.reason}")
        judgements = self.certificate.judgements
        blocks: list[Block] = [proof_outline(judgements[0])]
        if len(judgements) > 1:
            blocks = [Section(_headline(judgement), [proof_outline(judgement)]) for judgement in judgements]
        return Text(Report("", blocks), format)

    def reprove(self, timeout: float = 10.0) -> Verification:
        """Search afresh for each claim. The result has a new certificate, if each gets its old verdict."""
        from ..search import Budget, decide

        found: dict[int, Judgement] = {}  # by the identity of the old one

        def afresh(old: Judgement) -> Judgement:
            if id(old) in found:
                return found[id(old)]
            if old.inference.startswith("derivations."):  # the user's own argument
                new = replace(old, cites=tuple(map(afresh, old.cites)))
                return found.setdefault(id(old), new)
            outcome = decide(old.claim, Budget(read_seconds(timeout)))
            if outcome.judgement is None or outcome.verdict != old.verdict:
                kind = TimeoutError if outcome.judgement is None else Rejected
                raise kind(f"a new search gives {outcome.verdict} for {_in_plain_syntax(old)}")
            return found.setdefault(id(old), outcome.judgement)

        try:
            return verify(Certificate(tuple(map(afresh, self.certificate.judgements))))
        except (Rejected, TimeoutError) as fault:
            return Verification(self.certificate, fault, self.seconds)

    def __bool__(self) -> bool:
        return self.valid

    @property
    def exit_status(self) -> int:
        return 0 if self.valid else 3 if isinstance(self.fault, TimeoutError) else 1

    def report(self) -> Report:
        if self.valid:
            blocks: list[Block] = []
            for judgement in self.certificate.judgements:
                blocks.append(Paragraph(_headline(judgement)))
                if rows := _kinds(judgement.claim) + _evidence(judgement):
                    blocks.append(Fields(rows))
            return Report([status("VALID"), "  the certificate establishes"], blocks)
        rows = [("because", self.reason)]
        for judgement in self.certificate.judgements:
            rows += [(f"asserts {judgement.verdict}", stated(as_problem(judgement.claim)))]
            rows += _kinds(judgement.claim)
        if isinstance(self.fault, UnknownRule):
            ways: Line = [Styled("--reprove NEW.json", "code"), " or ", Styled(".reprove()", "code")]
            rows.append(("next", ["the rule may have been withdrawn; prove the claim again with ", ways]))
        word = "UNKNOWN" if isinstance(self.fault, TimeoutError) else "INVALID"
        return Report([status(word), "  the certificate establishes nothing"], [Fields(rows)])

    def record(self) -> Mapping[str, Any]:
        claims = [{"verdict": verdict, "claim": claim} for verdict, claim in self.claims]
        outcome = {"valid": self.valid, "reason": self.reason or None, "seconds": round(self.seconds, 4)}
        return {**outcome, **claims[0], "claims": claims}


def _headline(judgement: Judgement) -> Line:
    return headline(judgement.verdict, as_problem(judgement.claim))


def _kinds(claim: Claim) -> Rows:
    """The names that are random, vectors or constants, without which the claim would say something else."""
    kinds = {"random": claim.random, "vectors": claim.vectors, "constants": claim.constants}
    return [(kind, joined(map(_named, sorted(names)))) for kind, names in kinds.items() if names]


def _named(name: str) -> Line:
    return Styled(name, "code") if is_opaque(name) else var(name)


def _evidence(judgement: Judgement) -> Rows:
    if judgement.inference:
        from ..search.outcome import Outcome

        return evidence(as_problem(judgement.claim), Outcome(judgement.claim, judgement))
    has_witness = judgement.verdict in ("refuted", "undefined") and judgement.point
    return [("", ["at ", point(judgement.point)])] if has_witness else []


def _in_plain_syntax(judgement: Judgement) -> str:
    kinds = "".join(f"; {kind}: {plain_line(names)}" for kind, names in _kinds(judgement.claim))
    return plain_line(stated(as_problem(judgement.claim))).replace("  ", " ") + kinds
