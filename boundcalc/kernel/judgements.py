"""A verdict on a claim, with its evidence."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .claim import Claim
from .terms import Term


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
