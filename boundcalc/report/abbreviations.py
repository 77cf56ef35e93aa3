"""A long formula with names for its repeated parts, as a paper would print it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from ..kernel.terms import BINDERS, Term, fresh, replace, subterms
from .claims import equation, listing
from .model import Line

_SHORTEST_PART, _SHORTEST_FORMULA = 7, 24  # nodes; anything shorter reads better in full
_MOST_NAMES = 2


def abbreviated(term: Term, taken: Iterable[str]) -> tuple[Term, Line]:
    """The term with a name for each long part that it repeats, and the words that define those.

    In a*(max(1, log(a/b)) + log(2*max(1, log(a/b)))) the name L stands for max(1, log(a/b)).
    """
    names, definitions = {*taken, *term.free}, list[Line]()
    while term.size >= _SHORTEST_FORMULA and len(definitions) < _MOST_NAMES:
        savings = {
            part: (count - 1) * part.size
            for part, count in _occurrences(term).items()
            if part.size >= _SHORTEST_PART
        }
        part = max(savings, key=savings.__getitem__, default=None)
        if part is None or not savings[part]:
            break
        name = fresh("L" if any(node.op == "log" for node in subterms(part)) else "A", names)
        names.add(name.value)
        term = replace(term, {part: name})
        definitions.append(equation(name, part))
    return term, listing(definitions) if definitions else ""


def _occurrences(term: Term) -> Counter[Term]:
    counts = Counter([term])
    for node in reversed(list(subterms(term))):
        for arg in () if node.op in BINDERS else node.args:
            counts[arg] += counts[node]
    return counts
