"""Linear and semidefinite programs with exact answers. Floats propose, and rational arithmetic confirms.

A vector is a mapping from any keys, such as monomials, to rationals. The solvers load on first use.
"""

from .linear import Vector, multipliers
from .semidefinite import Block, Decomposition, Square, decomposition, weighted_squares

__all__ = ["Block", "Decomposition", "Square", "Vector", "decomposition", "multipliers", "weighted_squares"]
