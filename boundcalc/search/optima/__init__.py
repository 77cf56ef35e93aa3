"""Optima: in closed form, between two numbers, or as part of a claim. `decide` takes such a claim."""

from .claims import decide

__all__ = ["decide"]
