"""The latent class model: given its cluster, a sample's labels are independent."""

import math

import numpy as np

from ..ensemble.voters import Voters
from ..model import Votes
from .iterate import modes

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
    # A round span keeps one table's scores comparable with the next one's.
    span = 2.0 ** math.ceil(math.log2(max(logs.max(), 16)))
    logs /= span
    return Votes(
        logs, None if log_priors is None else (log_priors - log_priors.min()) / span, 1 / span
    )


def _denoised(counts: np.ndarray, voters: Voters) -> np.ndarray:
    """Pull the counts of stray labels toward even noise, as far as they look like it.

    Their chance ups and downs would otherwise pass for evidence (James and Stein 1961).
    """
    stray = 1 - modes(counts, voters).table
    strays = counts * stray
    totals = member_totals(strays, voters) * stray
    rates = stray * (strays.sum(axis=0) + 0.5) / (totals.sum(axis=0) + 1)
    rates /= np.maximum(member_totals(rates, voters), 1e-300)
    gaps = strays - totals * rates
    observed = (np.square(gaps) * voters.cluster_weights).sum()
    by_chance = (totals * rates * (1 - rates) * voters.cluster_weights).sum()
    return counts - gaps * (round(min(by_chance / observed, 1), 2) if observed else 0)


def likelihoods(counts: np.ndarray, voters: Voters) -> Votes:
    """The rule under which each sample goes to its likeliest cluster."""
    # The member that labels most of a cluster tells its size best.
    sizes = np.add.reduceat(counts, voters.vocabulary.starts[:-1], axis=1).max(axis=1)
    return log_votes(log_chances(_denoised(counts, voters), voters), np.log(sizes + 1.0))
