"""The rules for unknown sequences, and for sums, products, extrema and quantifiers over an index.

A proof ends in scalar proofs, in which each term that the scalar rules do not know is a variable.
docs/rules-sequences.md states every rule.
"""

from . import laws, logic
from .registry import apply
from .sequent import Scope, Sequent, obligations

__all__ = ["Scope", "Sequent", "apply", "laws", "logic", "obligations"]
