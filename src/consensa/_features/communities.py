"""Leiden communities, through igraph."""

import random
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from .. import _tuning
from .._checks import require

# igraph has one random generator for the whole process.
_LOCK = threading.Lock()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """igraph 1.0 can abort the process if it is interrupted."""
    handler, caught = signal.getsignal(signal.SIGINT), []
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, lambda *arguments: caught.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if caught:
            handler(*caught[0])


class Network:
    """A graph of symmetric CSR weights, made ready once for many runs."""

    def __init__(self, weights: Any) -> None:
        cells = weights.tocoo()
        upper = cells.row < cells.col
        ends = zip(cells.row[upper].tolist(), cells.col[upper].tolist(), strict=True)
        self.graph = require("igraph", "graph").Graph(weights.shape[0], list(ends))
        values = cells.data[upper]
        self.weights = None if (values == values[:1]).all() else values.tolist()

    def leiden(self, resolution: float = 1.0, seed: int = 0, n_iterations: int = 2) -> np.ndarray:
        """One run that maximises modularity. Return each node's community, as int32."""
        if not self.graph.ecount():
            return np.arange(self.graph.vcount(), dtype=np.int32)
        igraph = require("igraph", "graph")
        with _LOCK, _ctrl_c_held_back():
            igraph.set_random_number_generator(random.Random(seed))
            try:
                found = self.graph.community_leiden(
                    "modularity", self.weights, resolution, n_iterations=n_iterations
                )
            finally:
                igraph.set_random_number_generator(random)
        return np.array(found.membership, np.int32)


def leiden_runs(whole: Any, resolutions: Any) -> list[Callable[..., np.ndarray]]:
    """One clusterer a resolution, for these weights or a part of them."""
    values = np.ravel(_tuning.LEIDEN_RESOLUTIONS if resolutions is None else resolutions)
    if values.dtype.kind not in "iuf" or not len(values) or not all(0 < x < np.inf for x in values):
        raise ValueError(f"resolutions must be positive numbers, not {resolutions!r}.")
    shared = Network(whole)

    def run(weights: Any, seed: int, resolution: float) -> np.ndarray:
        network = shared if weights is whole else Network(weights)
        # A second pass would double the time, and make the members more alike.
        return network.leiden(resolution, seed, n_iterations=1)

    return [partial(run, resolution=value) for value in values.tolist()]
