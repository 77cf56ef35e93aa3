"""What to try on a goal. Nothing here is trusted: a bad tactic only wastes time."""

from .opening import first_tactics, looks_false
from .safe import fallbacks, safe_tactic

__all__ = ["fallbacks", "first_tactics", "safe_tactic", "looks_false"]
