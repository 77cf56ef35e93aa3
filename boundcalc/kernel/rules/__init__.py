"""The rules of proof. Each takes a sequent and its arguments, and returns sequents that together imply it."""

from importlib import import_module
from pkgutil import iter_modules

from .registry import RULES, apply, completed

for _module in iter_modules(__path__):  # each registers its rules
    import_module(f"{__name__}.{_module.name}")

__all__ = ["RULES", "apply", "completed"]
