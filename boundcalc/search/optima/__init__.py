"""Optima."""
