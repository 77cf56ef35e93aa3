r"""Names of variables: `\hat\mu_{i,t}` is `mu_hat_i_t`, and `a_{t+1}` is `a_(t+1)`."""

from __future__ import annotations

import re
from functools import lru_cache

from ..read.spelling import GREEK_NAMES, MARKS, SHORT_GREEK

_PART = re.compile(r"\([^()]*\)|[^_()]+")
_PIECE = re.compile("[A-Za-z]+|[0-9]+")
_ABBREVIATIONS = "min max inf sup opt mix eff gap avg tot err est emp ref low old new out reg var log lin"
_SHORT_WORDS = {*GREEK_NAMES, *SHORT_GREEK, *MARKS, *_ABBREVIATIONS.split()}
_RUN_OF_INDICES = re.compile(r"..|(?!min)[ijklmnst]+")  # N_{it} is N_{i,t}; Delta_min has no index


def name_parts(name: str) -> tuple[str, list[str], list[str]]:
    """The stem, marks and subscripts of a name."""
    stem, *rest = _PART.findall(name)
    return stem, [part for part in rest if part in MARKS], [part for part in rest if part not in MARKS]


def marked(name: str, mark: str) -> str:
    stem, marks, subscripts = name_parts(name)
    return "_".join([stem, *marks, mark, *subscripts])


def is_word(name: str) -> bool:
    """Whether a name is a word, such as Reg, and no letter with its marks, digits and subscripts."""
    stem = name.split("_")[0].rstrip("0123456789")
    return len(stem) > 1 and stem not in GREEK_NAMES and stem not in SHORT_GREEK


def indices(name: str) -> set[str]:
    """The names that occur in the subscripts of a name."""
    words = re.findall(r"[A-Za-z]+", " ".join(name_parts(name)[2]))
    letters = (word for word in words if word not in GREEK_NAMES and _RUN_OF_INDICES.fullmatch(word))
    return set(words).union(*letters)


def may_vary(name: str, index: str) -> bool:
    """Whether a reader might take a name for a member of a sequence over this index.

    >>> [may_vary(name, "t") for name in ("a_t", "N_sat", "xt", "x_opt", "eps_stat")]
    [True, True, True, False, False]
    """
    stem, _, rest = name.partition("_")
    pieces = set(_PIECE.findall(rest))
    runs = (piece for piece in pieces if len(piece) <= 3 and piece not in _SHORT_WORDS)
    if set(_PIECE.findall(index)) <= pieces.union(indices(name), *runs):
        return True
    head = stem.removesuffix(twin_key(index))
    return head != stem and stem not in _SHORT_WORDS and (len(head) == 1 or head in GREEK_NAMES)


@lru_cache(maxsize=1 << 10)
def twin_key(name: str) -> str:
    """The same for two spellings that a reader would take for one name.

    >>> twin_key("c_1") == twin_key("c1"), twin_key("eps") == twin_key("epsilon")
    (True, True)
    """
    stem, marks, subscripts = name_parts(name)
    if stem in MARKS and subscripts:
        stem, marks, subscripts = subscripts[0], [stem, *marks], subscripts[1:]
    letters = stem.rstrip("0123456789")
    return "".join([SHORT_GREEK.get(letters, letters), stem[len(letters) :], *marks, *subscripts])
