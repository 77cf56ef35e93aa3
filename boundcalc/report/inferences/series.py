"""Series are worded along with integrals."""

from .integrals import evidence, outline

__all__ = ["evidence", "outline"]
