"""The latent class model: given its cluster, a sample's labels are independent."""

import numpy as np

from ..ensemble.voters import Voters
from ..model import Votes

_PRIOR_SAMPLES = 1.0


def member_totals(counts: np.ndarray, voters: Voters) -> np.ndarray:
    """For each cell of counts[cluster, base cluster], the sum over its member's cells."""
    vocabulary = voters.vocabulary
    return np.add.reduceat(counts, vocabulary.starts[:-1], axis=1).take(vocabulary.owners, axis=1)


def log_chances(counts: np.ndarray, voters: Voters) -> np.ndarray:
    """log P(label | cluster), smoothed by one sample spread as the member's labels are overall."""
    sizes = counts.sum(axis=0, keepdims=True) + 0.5
    chances = counts + _PRIOR_SAMPLES * sizes / member_totals(sizes, voters)
    chances /= member_totals(counts, voters) + _PRIOR_SAMPLES
    return np.log(chances, out=chances)


def log_votes(logs: np.ndarray, log_priors: np.ndarray | None = None) -> Votes:
    """Scale logarithms into a vote table, in place. A label's shift does not favour any cluster."""
    logs -= logs.min(axis=0)
    span = max(float(logs.max()), 1.0)
    logs /= span
    return Votes(
        logs, None if log_priors is None else (log_priors - log_priors.min()) / span, 1 / span
    )


def likelihoods(counts: np.ndarray, voters: Voters) -> Votes:
    """The rule under which each sample goes to its likeliest cluster."""
    # The member that labels most of a cluster tells its size best.
    sizes = np.add.reduceat(counts, voters.vocabulary.starts[:-1], axis=1).max(axis=1)
    return log_votes(log_chances(counts, voters), np.log(sizes + 1.0))
