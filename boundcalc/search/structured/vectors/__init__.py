"""Proofs about vectors that need no coordinates: by the Gram matrix, the laws of norms, and potentials."""

from .proving import proofs as proofs
