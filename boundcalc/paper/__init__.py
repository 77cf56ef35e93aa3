"""Whole arguments: derivations, and the review of a LaTeX document."""
