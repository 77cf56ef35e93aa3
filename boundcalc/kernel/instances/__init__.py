"""Finite instances: values for the sequences, distributions, vectors and sets of a claim."""
