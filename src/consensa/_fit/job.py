"""One call of a method: its ensemble, its k and its coreset."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .._data.cells import Counts
from .._data.coreset import Coreset
from .._data.sources import Resident
from .._data.voters import Voters
from .._model.model import Model, Overrides
from .._model.votes import Votes
from .likelihood import likelihoods
from .loop import Fit
from .options import Options
from .sweep import refilled, sweep
from .tally import Sweep
from .workspace import Workspace


class Method(NamedTuple):
    """What `run` needs to know of a method."""

    name: str
    fit: Callable[["Job"], Fit]
    # The most rows of its coreset, which may depend on the number of samples.
    coreset_size: Callable[[int], int] | int
    # The k that its own arguments imply, if any, where none is asked for.
    own_k: Callable[[Workspace], int | None] | None = None
    # Its fit for more clusters than a table of clusters by clusters can hold, if it has one.
    fit_many: Callable[["Job"], Fit] | None = None
    # Whether its fit settles k and the coreset for itself, from `Job.n_clusters`.
    finds_k: bool = False


@dataclass(frozen=True, eq=False)
class Job(Workspace):
    """One call of one method.

    `asked` is the caller's `n_clusters` or else the chosen k; `k` is that, lowered to what the data
    can give. A refit is `coreset_only`: it labels no other rows.
    """

    method: Method
    options: Options
    n_clusters: int | None
    asked: int
    k: int
    coreset: Coreset
    coreset_only: bool = False

    @property
    def rows(self) -> Voters:
        """What a sweep goes over: all samples, or their distinct rows if those are far fewer."""
        are_few = self.coreset.exact and 2 * len(self.coreset) < self.ensemble.n_samples
        if are_few or self.coreset_only:
            return replace(self.voters, source=Resident(self.coreset.sample))
        return self.voters

    def vote(self, votes: Votes, before: Sweep | None = None) -> tuple[Model, Sweep]:
        """Label all rows by one table."""
        source, model = self.rows.source, Model(self.k, self.voters.weights, votes)
        return refilled(source, model, sweep(source, model, before), self.coreset.sample)

    def likeliest(self, counts: Counts, prior: float = 1) -> np.ndarray:
        """Carry clusters, given by their counts, over to the coreset's rows."""
        votes = likelihoods(counts, self.voters, prior)
        return Model(len(counts.sizes), self.voters.weights, votes).clusters(self.coreset.sample)

    def overridden(self, clusters: np.ndarray, k: int, votes: Votes) -> Model:
        """A model that labels the coreset's rows as given, and all others by the table."""
        sample = self.coreset.sample
        model = Model(k, self.voters.weights, votes)
        others = np.flatnonzero(model.clusters(sample) != clusters)
        overrides = Overrides(sample.codes[others], clusters[others]) if len(others) else None
        return replace(model, overrides=overrides)
