"""Claim files, and the worker processes that run their entries."""
