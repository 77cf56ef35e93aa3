"""What to try on a goal. Nothing here is trusted: a bad move only wastes time."""

from .forced import fallbacks, forced_move
from .opening import first_moves, looks_false

__all__ = ["fallbacks", "first_moves", "forced_move", "looks_false"]
