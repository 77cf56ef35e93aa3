"""The catalogue, by id. A paper's module is imported when one of its bounds is first asked for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from importlib import import_module

from ..kernel.errors import InputError
from ..kernel.lock import exclusive_methods
from ..syntax import Definition
from .bound import Bound
from .paper import Paper

FAMILIES = ("rademacher", "bai", "tas", "ucb_delta", "ucb", "klucb", "ogd", "spo")


class UnknownId(InputError, KeyError):
    __str__ = InputError.__str__  # a KeyError would quote the message


def paper(family: str) -> Paper:
    if family not in FAMILIES:
        close = get_close_matches(str(family).partition(".")[0].lower(), FAMILIES, n=1)
        hint = f"Did you mean {close[0]}? " if close else ""
        raise UnknownId(f"there is no family {family!r}. {hint}The families are {', '.join(FAMILIES)}.")
    return _imported(family)


@cache
def _imported(family: str) -> Paper:
    found: Paper = import_module(f"{__package__}.papers.{family}").paper
    return found


@exclusive_methods
class Catalog(Mapping[str, Bound]):
    """The bounds of the papers, by id. They are attributes too, so that the REPL completes them.

    >>> print(catalog["ogd.regret"].formula)
    G^2/(2*H)*(1 + log(T))
    >>> catalog.ucb_delta.count_exact(d=10, Delta=0.1, delta=0.05)
    8247
    """

    def __getitem__(self, identifier: str) -> Bound:
        family, _, name = str(identifier).strip().partition(".")
        if family in FAMILIES and name in paper(family).bounds:
            return paper(family).bounds[name]
        close = [known for known in self if known.partition(".")[2] == (name or family)]
        kin = get_close_matches(name, paper(family).bounds, n=2, cutoff=0.65) if family in FAMILIES else []
        anywhere = get_close_matches(str(identifier).lower(), self, n=2, cutoff=0.8)
        close = [f"{family}.{known}" for known in kin] or anywhere or close
        hint = f"Did you mean {' or '.join(close)}? " if close else ""
        listing = f"boundcalc list {family}" if family in FAMILIES else "boundcalc list"
        raise UnknownId(f"the catalogue has no bound {identifier!r}. {hint}`{listing}` shows the ids.")

    def __iter__(self) -> Iterator[str]:
        return (bound.id for family in FAMILIES for bound in paper(family).bounds.values())

    def __len__(self) -> int:
        return sum(len(paper(family).bounds) for family in FAMILIES)

    def __getattr__(self, family: str) -> Paper:
        if family in FAMILIES:
            return paper(family)
        raise AttributeError(f"the catalogue has no family {family!r}", name=family, obj=self)

    def __dir__(self) -> list[str]:
        return [*FAMILIES, "get", "items", "keys", "values"]

    def _ipython_key_completions_(self) -> list[str]:
        return list(self)

    def __repr__(self) -> str:
        rows = [f"  {name:<12}{len(paper(name).bounds):>2}  {paper(name).title}" for name in FAMILIES]
        return "\n".join([f"{len(self)} bounds, such as catalog['ogd.regret'], in these families:", *rows])


catalog = Catalog()


def resolve(name: str) -> Definition | None:
    """What a name in a formula stands for, if it has the form of an id."""
    return catalog[name].definition if "." in name else None


def papers(family: str | None = None) -> list[Paper]:
    """One family's paper, or every one."""
    return [paper(name) for name in (FAMILIES if family is None else [family])]
