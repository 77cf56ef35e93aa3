"""Prove, refute and invert the bounds in learning-theory papers.

>>> import boundcalc as bc
>>> bc.check("log(1 + x) <= x", where="x > -1").verdict
'proved'

Each public name is imported on first use, so that a command loads only the libraries that it needs.
"""

from __future__ import annotations

from importlib import import_module
from types import FunctionType
from typing import TYPE_CHECKING, Any

from boundcalc.kernel.lock import exclusive, exclusive_methods

if TYPE_CHECKING:  # for editors, which do not run `__getattr__`
    from .api.audit import audit as audit
    from .api.batch.files import check_file as check_file
    from .api.best import best_constant as best_constant
    from .api.browse import show as show
    from .api.check import check as check
    from .api.compare import compare as compare
    from .api.derivation import Derivation as Derivation
    from .api.evaluate import characteristic_time as characteristic_time
    from .api.evaluate import evaluate as evaluate
    from .api.minimize import maximize as maximize
    from .api.minimize import minimize as minimize
    from .api.parse import parse as parse
    from .api.review import review as review
    from .api.schedule import check_schedule as check_schedule
    from .api.simulate import simulate as simulate
    from .api.solve import solve as solve
    from .api.sweep import sweep as sweep
    from .api.verify import verify as verify
    from .catalogue import Bound as Bound
    from .catalogue import Source as Source
    from .catalogue import catalog as catalog
    from .kernel.certificate import Certificate as Certificate
    from .kernel.errors import InputError as InputError
    from .syntax import Condition as Condition
    from .syntax import Formula as Formula

__version__ = "0.1.0"

_HOMES = {
    "Bound": "catalogue",
    "Certificate": "kernel.certificate",
    "Condition": "syntax",
    "Derivation": "api.derivation",
    "Formula": "syntax",
    "InputError": "kernel.errors",
    "Source": "catalogue",
    "audit": "api.audit",
    "best_constant": "api.best",
    "catalog": "catalogue",
    "characteristic_time": "api.evaluate",
    "check": "api.check",
    "check_schedule": "api.schedule",
    "check_file": "api.batch.files",
    "compare": "api.compare",
    "evaluate": "api.evaluate",
    "maximize": "api.minimize",
    "minimize": "api.minimize",
    "parse": "api.parse",
    "review": "api.review",
    "show": "api.browse",
    "simulate": "api.simulate",
    "solve": "api.solve",
    "sweep": "api.sweep",
    "verify": "api.verify",
}
__all__ = list(_HOMES)

_loaded: dict[str, Any] = {}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name not in _loaded:
        _load(name)
    return _loaded[name]


@exclusive
def _load(name: str) -> None:
    """Import a public name, and make it safe to use from several threads."""
    if name in _loaded:
        return
    value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    if isinstance(value, FunctionType):
        value = exclusive(value)
        value.__module__ = __name__  # where pickle finds it, as a process pool or Dask will ask
    else:
        exclusive_methods(value if isinstance(value, type) else type(value))
    _loaded[name] = value


def __dir__() -> list[str]:
    return [*_HOMES, *(name for name in globals() if name.startswith("__"))]
