"""The inputs that the sections share."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
FILES = [ROOT / "boundcalc/catalogue/papers.toml", ROOT / "tests/corpus/literature.toml"]
PEERS = ("z3", "sympy", "cvc5", "codac")
OTHER = "other checkout"
WARM_UP = {"statement": "warm^2 + 1 > warm", "where": ["0 <= warm <= 7"]}  # unlike any claim that is timed

_ARGUMENTS = ("statement", "unknown", "where", "integers", "let", "given", "find")


def read(path, kind):
    return tomllib.loads(path.read_text("utf-8"), parse_float=str).get(kind, [])


def entries(options, kind):
    """For each chosen entry, the start of its row and the question, which is all that a tool sees."""
    found = [(path, entry) for path in options.files for entry in read(path, kind)]
    for path, entry in found[:: options.every]:
        if re.search(options.only, entry["name"]):
            row = {
                "file": path.name,
                "case": entry["name"],
                "expect": entry["expect"],
                "limit": options.limit,
            }
            yield row, {key: entry[key] for key in _ARGUMENTS if key in entry}


def chosen(options, cases):
    """Those of the tuples whose first item, a name, is asked for."""
    return (case for case in cases if re.search(options.only, case[0]))
