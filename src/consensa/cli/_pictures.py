"""The pictures that `--plot` writes."""

from collections.abc import Callable
from pathlib import Path

from .._checks import require
from ._writing import destination

PICTURES = (".png", ".svg", ".pdf")


def check_plot(path: str | None) -> None:
    if path is not None:
        require("matplotlib", "plot")
        if not path.lower().endswith(PICTURES):
            raise ValueError(f"--plot must end in {', '.join(PICTURES)}.")


def write_picture(path: str, *panels: Callable[..., object]) -> None:
    """Each panel is a function that draws on its keyword `ax`."""
    from matplotlib.figure import Figure

    # A bare figure needs no display.
    figure = Figure(figsize=(6 * len(panels), 5), layout="constrained")
    for place, panel in enumerate(panels):
        panel(ax=figure.add_subplot(1, len(panels), place + 1))
    with destination(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:].lower(), dpi=150)
