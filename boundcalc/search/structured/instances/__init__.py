"""The search for a finite instance: a counterexample, or one that shows that the hypotheses can be met."""

from .certifying import admitted as admitted
from .hunt import Hunt as Hunt
from .hunt import seems_true as seems_true
