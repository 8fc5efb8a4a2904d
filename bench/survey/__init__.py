"""Every public function over many shapes of input, ranked to show the slow corners."""

import csv
import os
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ..timing import milliseconds, print_table, seconds, times_faster
from . import calls
from .inputs import FEATURES, FORMS, SHAPES

_N_SHOWN = 10
_LARGE = 50_000
_MOST_FOR_TEXT = 10_000_000


class Cell(NamedTuple):
    function: str
    input: str
    size: int
    seconds: float
    peer: str
    peer_seconds: float

    def row(self) -> list[str]:
        ratio = f"{times_faster(self.peer_seconds / self.seconds)} {self.peer}" if self.peer else ""
        per_value = f"{1e9 * self.seconds / self.size:,.0f}"
        return [self.function, self.input, milliseconds(self.seconds), per_value, ratio]


def on_shape(data: Any, k: int, folder: Path) -> Iterator[calls.Job]:
    return chain(
        calls.methods(data, k),
        calls.results(data, k, folder),
        calls.scores(data),
        calls.pairs_of_samples(data, k),
        calls.outer_layer(data, k),
        calls.commands(data, k, folder) if data.size <= _MOST_FOR_TEXT else (),
    )


def on_form(data: Any, k: int, folder: Path) -> Iterator[calls.Job]:
    """Once the labels are encoded, the form makes no difference."""
    return chain(
        calls.methods(data, k, ["auto"]), calls.results(data, k, folder), calls.scores(data)
    )


def _timed(name: str, jobs: Iterable[calls.Job]) -> Iterator[Cell]:
    peer_times: dict[str, float] = {}
    for job in jobs:
        fresh = {
            peer: seconds(call, 0.02) for peer, call in job.peers.items() if peer not in peer_times
        }
        peer_times |= fresh
        peer = min(job.peers, key=peer_times.__getitem__, default="")
        try:
            taken = seconds(job.call, 0.02, rest=0.15 if fresh else 0)
        except (ValueError, MemoryError) as error:
            # A method may refuse input past its stated limit.
            print(f"\n{job.name} refuses {name}: {error}")
            continue
        yield Cell(job.name, name, job.size, taken, peer.partition(":")[0], peer_times.get(peer, 0))


def cells(folder: Path) -> Iterator[Cell]:
    for inputs, jobs_on in [(SHAPES, on_shape), (FORMS, on_form), (FEATURES, calls.of_features)]:
        for name, make in inputs.items():
            yield from _timed(name, jobs_on(*make(), folder))


def report() -> None:
    """All cells also go to the CSV file $CONSENSA_SURVEY, if that is set."""
    with warnings.catch_warnings(action="ignore"), tempfile.TemporaryDirectory() as folder:
        found = list(cells(Path(folder)))
    if path := os.environ.get("CONSENSA_SURVEY"):
        with open(path, "w", newline="") as file:
            csv.writer(file).writerows([Cell._fields, *found])
    large = [cell for cell in found if cell.size >= _LARGE]
    rivalled = [cell for cell in found if cell.peer]
    lost = [cell for cell in rivalled if cell.peer_seconds < cell.seconds]
    header = ["Function", "Input", "ms", "ns a value", "Against the best peer"]
    print_table(
        f"Survey: the worst by time a value, of {len(large)} cells of {_LARGE:,} values or more",
        header,
        map(Cell.row, sorted(large, key=lambda cell: cell.size / cell.seconds)[:_N_SHOWN]),
    )
    rivalled.sort(key=lambda cell: cell.peer_seconds / cell.seconds)
    print_table(
        f"Survey: the worst by ratio; {len(lost)} of {len(rivalled)} lose, of {len(found)} in all",
        header,
        map(Cell.row, rivalled[: max(_N_SHOWN, len(lost))]),
    )
