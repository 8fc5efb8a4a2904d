"""What the cuts into equal parts work on."""

from typing import Any

import numpy as np

from .. import _tuning
from .._data.vocabulary import starts_of
from .groups import settled_groups
from .job import Job
from .loop import Fit, model_of, scored
from .rules import shares
from .tally import Sweep, tally


class Pieces:
    """All samples in light pieces of similar rows. Equal rows are parted too, for equal parts."""

    def __init__(self, job: Job, k: int) -> None:
        coreset, self.job = job.coreset, job
        groups, n_groups = settled_groups(coreset, k, job.rng())
        votes = shares(coreset.sample.count(groups, n_groups), job.voters)
        model = job.overridden(groups, n_groups, votes)
        owners = np.asarray(job.voters.source.collect(model.clusters, np.int32))
        self.samples = np.argsort(owners, kind="stable")[np.count_nonzero(owners < 0) :]
        sizes = np.bincount(owners[self.samples], minlength=n_groups)
        n_pieces = -(-sizes // max(1, len(self.samples) // max(_tuning.PIECES, 10 * k)))
        self.groups = np.arange(n_groups).repeat(n_pieces)
        places = np.arange(len(self.groups)) - starts_of(n_pieces)[self.groups]
        self.sizes = (sizes[self.groups] + places) // n_pieces[self.groups]
        self.rows_groups, self.counts = groups, coreset.block.count(groups, n_groups)
        self.n_base = len(coreset.block.vocabulary)

    def table(self) -> Any:
        """The samples of each piece in each base cluster, were it typical of its group."""
        from scipy.sparse import csr_array

        (rows, columns, counts), sizes = self.counts
        profiles = csr_array((counts / sizes[rows], (rows, columns)), (len(sizes), self.n_base))
        return (profiles[self.groups] * self.sizes[:, None]).tocsr()

    def fit(self, parts: np.ndarray) -> Fit:
        voters = self.job.voters
        used, parts = np.unique(parts, return_inverse=True)
        clusters = np.full(voters.source.n_samples, -1, np.int32)
        clusters[self.samples] = parts.repeat(self.sizes)
        done = Sweep(tally(voters.source, clusters, len(used)).counts, clusters=clusters)
        return scored(model_of(shares, done.counts, voters), done, shares, voters)
