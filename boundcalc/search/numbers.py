"""Moved to `numerics.short`."""

from ..numerics.short import dyadic, exact_term, exactly, roundings, simplest

__all__ = ["dyadic", "exact_term", "exactly", "roundings", "simplest"]
