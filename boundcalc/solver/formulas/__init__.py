"""Thresholds as formulas in the parameters."""
