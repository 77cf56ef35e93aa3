"""The proof steps that ship with the catalogue, as claim files."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

PAPERS = Path(__file__).with_name("papers.toml")  # the scalar steps
STEP_FILES = PAPERS, PAPERS.with_name("arguments.toml")


class StepNotes(NamedTuple):
    """What a reader should know of a step. None of it reaches the prover."""

    source: str
    is_literal: bool  # the printed text read literally, which is expected to fail
    is_mutant: bool  # changed on purpose, so its failure says nothing against the paper
    is_long: bool  # a whole argument, which gets the work of several steps


@cache
def step_notes() -> dict[str, StepNotes]:
    files = [tomllib.loads(path.read_text("utf-8")) for path in STEP_FILES]
    return {
        step["name"]: StepNotes(
            step["source"], *(tag in step.get("tags", ()) for tag in ("erratum", "mutant", "long"))
        )
        for tables in files
        for step in tables["claim"] + tables.get("inversion", [])
    }
