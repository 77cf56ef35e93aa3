"""Claims about sequences, expectations and vectors: the provers and the hunt take turns."""

from .deciding import decide as decide
from .deciding import refute as refute
from .deciding import valid as valid
from .instances import seems_true as seems_true
