"""The proof steps that ship with the catalogue, as a claim file."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

PAPERS = Path(__file__).with_name("papers.toml")


class StepNotes(NamedTuple):
    """What a reader should know of a step. None of it reaches the prover."""

    source: str
    is_literal: bool  # the printed text read literally, which is expected to fail
    is_mutant: bool  # changed on purpose, so its failure says nothing against the paper


@cache
def step_notes() -> dict[str, StepNotes]:
    tables = tomllib.loads(PAPERS.read_text("utf-8"))
    return {
        step["name"]: StepNotes(
            step["source"], *(tag in step.get("tags", ()) for tag in ("erratum", "mutant"))
        )
        for step in tables["claim"] + tables["inversion"]
    }
