"""A standard series is worded as an integral with an exact value is."""

from .integrals import evidence, outline

__all__ = ["evidence", "outline"]
