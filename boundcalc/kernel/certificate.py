"""The evidence for a verdict. `storage` gives it its JSON form."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .claim import Claim
from .files import write_whole
from .terms import Term

VERSION = 2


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
    cites: tuple[Judgement, ...] = field(default=(), repr=False)


def with_citations(
    judgements: Sequence[Judgement], skip: Callable[[Judgement], bool] = lambda _: False
) -> Iterator[Judgement]:
    """These and all that they cite, each once, and after its own citations. `skip` prunes citations."""
    seen: set[int] = set()
    waiting = [(judgement, False) for judgement in reversed(judgements)]
    while waiting:
        judgement, is_ready = waiting.pop()
        if is_ready:
            yield judgement
        elif id(judgement) not in seen:
            seen.add(id(judgement))
            waiting.append((judgement, True))
            waiting += [(cited, False) for cited in reversed(judgement.cites) if not skip(cited)]


@dataclass(frozen=True, repr=False)
class Certificate:
    """One judgement, or the several that make up a threshold or a best constant.

    >>> import boundcalc as bc
    >>> text = bc.check("exp(x) >= 1 + x").certificate.dumps()
    >>> bc.verify(bc.Certificate.loads(text)).valid
    True
    """

    judgements: tuple[Judgement, ...]
    version: int = VERSION  # of its format; `verify` migrates an earlier one

    def __repr__(self) -> str:
        return f"<certificate: {', '.join(j.verdict for j in self.judgements)}>"

    def save(self, path: str | os.PathLike[str]) -> None:
        write_whole(path, self.dumps())

    def dumps(self) -> str:
        from .storage import dump

        return dump(self)

    @staticmethod
    def loads(text: str) -> Certificate:
        from .storage import load

        return load(text)
