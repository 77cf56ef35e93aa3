"""Finds proofs and counterexamples. It is heuristic and not trusted: the checker replays all it finds."""

from .budget import Budget
from .outcome import Outcome
from .routing import decide, prove, refute
from .shortening import shortened
from .verdicts import judge

__all__ = ["Budget", "Outcome", "decide", "judge", "prove", "refute", "shortened"]
