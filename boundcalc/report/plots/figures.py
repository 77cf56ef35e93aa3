"""Making and saving matplotlib figures, with no window and no global state."""

from __future__ import annotations

from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

from ...kernel.errors import InputError
from ...kernel.files import check_target, write_whole

FORMATS = (".png", ".pdf", ".svg")


def new_figure(width: float = 6.8, height: float = 4.6) -> Any:
    """A figure that displays itself in a notebook."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise InputError("plots need matplotlib: pip install matplotlib") from None
    figure: Any = Figure(figsize=(width, height), layout="constrained")
    figure._repr_png_ = lambda: _rendered(figure, "png", 100)
    return figure


def new_axes() -> Any:
    return new_figure().add_subplot()


def picture_format(path: str | PathLike[str]) -> str:
    """Checks the path, so that a caller can fail before the long work."""
    if (suffix := Path(path).suffix.lower()) not in FORMATS:
        raise InputError(f"cannot tell the format of {path}: end its name in {', '.join(FORMATS)}")
    check_target(path)
    return suffix[1:]


def save_figure(figure: Any, path: str | PathLike[str]) -> None:
    write_whole(path, _rendered(figure, picture_format(path), 150))


def literal(text: str) -> str:
    """Text that matplotlib will not read as mathematics."""
    return text.replace("$", r"\$")


def _rendered(figure: Any, format: str, dpi: int) -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format=format, dpi=dpi)
    return buffer.getvalue()
