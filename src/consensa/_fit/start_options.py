"""The options that say where an iterative method starts, and when it stops."""

from typing import Any

from .._checks import positive_int
from .._data.cells import Counts
from .job import Job
from .tally import tally
from .workspace import Workspace


class Start:
    def __init__(self, init: Any, n_init: int | None, max_iter: int) -> None:
        if isinstance(init, str):
            raise TypeError(f"init must be labels of shape (n_samples,) or None, not {init!r}.")
        self.init = init
        self.n_init = None if n_init is None else positive_int(n_init, "n_init")
        self.max_iter = positive_int(max_iter, "max_iter")

    def own_k(self, space: Workspace) -> int | None:
        return None if self.init is None else max(1, len(space.numbered(self.init, "init")[1]))

    def counts(self, job: Job) -> Counts:
        """Count the given start; clusters that it lacks are empty."""
        labels, names = job.numbered(self.init, "init")
        if len(names) > job.k and job.k < len(job.coreset):
            raise ValueError(f"init has {len(names)} clusters, but n_clusters is {job.k}.")
        cells, sizes = tally(job.voters.source, labels, max(job.k, len(names))).counts
        return Counts(cells.where(cells.rows < job.k), sizes[: job.k])
