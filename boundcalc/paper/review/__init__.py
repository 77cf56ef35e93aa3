"""Reviewing a paper: its outline, the facts in scope at each step, and each step's standing."""
