"""The latent class model: given its cluster, a sample's labels are independent."""

import math
from typing import NamedTuple

import numpy as np

from .. import _kernels
from .._data.cells import Cells, Counts
from .._data.voters import Voters
from .._model.votes import Votes
from .rules import member_totals, mode_cells, threads_by_member


class LogChances(NamedTuple):
    """log P(label | cluster) is gains[cluster, label] + floors[member, cluster] + log rates[label].

    Only the labels that occur in a cluster gain, so the table stays sparse.
    """

    gains: Cells
    floors: np.ndarray
    rates: np.ndarray

    def votes(self, log_priors: np.ndarray | None = None) -> Votes:
        """What is the same for all clusters favours none, and is left out."""
        floors = self.floors - self.floors.min(axis=1, keepdims=True)
        # A round span keeps one table's scores comparable with the next one's.
        highest = floors.max() + self.gains.values.max(initial=0)
        unit = 2.0 ** -math.ceil(math.log2(max(highest, 16)))
        bias = None if log_priors is None else (log_priors - log_priors.min()) * unit
        return Votes(self.gains.with_values(self.gains.values * unit), floors * unit, bias, unit)


def _smoothed(
    cells: Cells, rates: np.ndarray, amounts: np.ndarray, totals: np.ndarray, voters: Voters
) -> LogChances:
    """Add amounts[member, cluster] of samples to the counts, spread over the labels by `rates`."""
    gains = _kernels.latent.log_gains(*cells, voters.vocabulary.owners, rates, amounts)
    return LogChances(Cells(*gains), np.log(amounts / totals), rates)


def log_chances(counts: Counts, voters: Voters, prior: float = 1) -> LogChances:
    """Smoothed by a pseudo-count `prior` a cluster, spread as the member's labels are overall."""
    vocabulary, totals = voters.vocabulary, member_totals(counts, voters)
    cells = counts.cells.with_values(counts.cells.values.astype(np.float64))
    rates = np.bincount(cells.columns, cells.values, len(vocabulary)) + prior / 2
    rates /= np.add.reduceat(rates, vocabulary.starts[:-1])[vocabulary.owners]
    return _smoothed(cells, rates, np.full(totals.shape, float(prior)), totals + prior, voters)


def likelihoods(counts: Counts, voters: Voters, prior: float = 1) -> Votes:
    """The rule under which each sample goes to its likeliest cluster.

    The chance ups and downs of stray labels would pass for evidence, so they are pulled toward
    even noise (James and Stein 1961). `prior` is the pseudo-count.
    """
    totals = member_totals(counts, voters)
    kept, rates, noise = _kernels.latent.denoise(
        *counts.cells, voters.vocabulary.starts, voters.weights, totals, mode_cells(counts, voters),
        prior, threads_by_member(counts.cells, len(totals)),
    )  # fmt: skip
    chances = _smoothed(
        counts.cells.with_values(kept), rates, noise + prior, totals + prior, voters
    )
    return chances.votes(np.log(counts.sizes / prior + 1))
