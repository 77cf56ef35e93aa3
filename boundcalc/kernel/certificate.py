"""The judgements that a result asserts. `storage` gives them their JSON form."""

from __future__ import annotations

import os
from dataclasses import dataclass

from .files import write_whole
from .judgements import EVIDENT as EVIDENT
from .judgements import Judgement as Judgement
from .judgements import Step as Step
from .judgements import with_citations as with_citations

VERSION = 2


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

        return dump(self.judgements, self.version)

    @staticmethod
    def loads(text: str) -> Certificate:
        from .storage import load

        return Certificate(*load(text, VERSION))
