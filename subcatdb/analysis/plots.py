"""Creation and saving of Matplotlib figures."""

from pathlib import Path
from typing import Any, Literal

lazy from matplotlib.figure import Figure

from subcatdb.arguments import StrPath
from subcatdb.errors import InputError
from subcatdb.messages import Parameter, format_alternatives

PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def check_plot_path(path: StrPath, parameter_name: str) -> Path:
    """Return `path`, or raise an `InputError` that names `parameter_name` if it is unusable.

    Call this before the analysis, so that an invalid path does not discard its result.
    """
    path, parameter = Path(path), Parameter(parameter_name)
    if path.suffix.lower() not in PLOT_SUFFIXES:
        raise InputError(
            t"{parameter} must end in {format_alternatives(PLOT_SUFFIXES)}, got {path}"
        )
    if not path.parent.is_dir():
        raise InputError(t"Cannot write {parameter}: the directory {path.parent} does not exist.")
    return path


def create_figure(width_inches: float, height_inches: float, **figure_options: Any) -> Figure:
    """Return a figure of `width_inches` × `height_inches`, passing on `figure_options`."""
    # A figure created without pyplot needs no display and does not affect the caller's plots.
    return Figure(figsize=(width_inches, height_inches), **figure_options)


def save_figure(
    figure: Figure, path: StrPath, *, dpi: float | Literal["figure"] = "figure", crop: bool = False
) -> None:
    """Write `figure` to `path` at `dpi`. With `crop`, fit the page to the figure's content."""
    figure.savefig(path, dpi=dpi, bbox_inches="tight" if crop else None)
