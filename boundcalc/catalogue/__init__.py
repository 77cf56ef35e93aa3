"""Bounds with executable side conditions, and the catalogue of those in seven papers."""

from .bound import Bound
from .registry import catalog, resolve
from .source import Source

__all__ = ["Bound", "Source", "catalog", "resolve"]
