"""Rules that turn counts into votes, and the objective that they lower."""

from collections.abc import Callable

import numpy as np

from .. import _kernels
from .._data.cells import Cells, Counts
from .._data.voters import Voters
from .._model.votes import Votes
from .._threads import threads_for

Rule = Callable[[Counts, Voters], Votes]


def threads_by_member(cells: Cells, n_members: int) -> int:
    return min(threads_for(4 * len(cells.rows)), n_members)


def _by_member(kernel: Callable[..., np.ndarray], counts: Counts, voters: Voters) -> np.ndarray:
    cells, sizes = counts
    n_threads = threads_by_member(cells, len(voters.weights))
    return kernel(*cells, voters.vocabulary.starts, len(sizes), n_threads)


def member_totals(counts: Counts, voters: Voters) -> np.ndarray:
    """totals[member, cluster]: the cluster's samples that the member labels."""
    return _by_member(_kernels.rules.member_totals, counts, voters)


def mode_cells(counts: Counts, voters: Voters) -> np.ndarray:
    """places[member, cluster]: the cell of the member's most common label there, or -1."""
    return _by_member(_kernels.rules.modes, counts, voters)


def shares(counts: Counts, voters: Voters) -> Votes:
    """A label's vote for a cluster is its share of the labels that its member gives there."""
    return Votes(counts.cells.with_values(_by_member(_kernels.rules.shares, counts, voters)))


def modes(counts: Counts, voters: Voters) -> Votes:
    """A label votes for the clusters in which it is its member's most common."""
    cells = counts.cells.with_values(_by_member(_kernels.rules.mark_modes, counts, voters))
    return Votes(cells.where(cells.values > 0))


def disagreement(counts: Counts, votes: Votes, voters: Voters) -> float:
    """The mean shortfall from 1 of the votes that samples get for their own cluster."""
    starts, weights = voters.vocabulary.starts, voters.weights
    n_threads = threads_by_member(counts.cells, len(weights))
    return 1 - _kernels.rules.agreement(*counts.cells, *votes.cells, starts, weights, n_threads)
