"""Moved to `search.algebra`."""

from ..search.algebra import Unsupported, expression, written

__all__ = ["Unsupported", "expression", "written"]
