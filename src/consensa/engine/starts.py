"""Seeded starts, and the best of several runs on a digest."""

from collections.abc import Callable
from typing import Protocol, TypeVar

import numpy as np

from ..ensemble.digest import Digest
from .groups import settle
from .iterate import Fit, minimise
from .rules import Rule, modes, shares
from .tally import Sweep, count_block
from .tree import Tree

START_ROWS = 2048
# Objectives closer than this are tied, so that rounding does not choose between runs.
TIE = 1e-12
_MOST_STARTS, _MANY_CLUSTERS = 10, 32
_WORK_FOR_STARTS = 200_000_000
_OWN_VOTES = 6


class Scored(Protocol):
    objective: float


Run = TypeVar("Run", bound=Scored)


def start_size(n_samples: int) -> int:
    """Restarts on this many rows cost about as much as a sweep over all."""
    return min(max(START_ROWS, n_samples // 256), 16384)


def seeded_partition(digest: Digest, k: int, rng: np.random.Generator) -> np.ndarray:
    """Cut the rows into twice as many groups as needed, and merge the most alike.

    Seeding k groups directly nearly always misses some cluster once k is large.
    """
    groups, n_groups = digest.pairs.spread(rng.random(min(2 * k + 4, len(digest))))
    if k > _MANY_CLUSTERS and n_groups > k:
        # Among so many seeds, a noisy row's nearest is often a wrong one.
        groups, n_groups = settle(digest, groups, n_groups)
    if n_groups <= k:
        return groups
    cells, sizes = digest.block.count(groups, n_groups)
    values = cells.values * np.sqrt(digest.voters.cluster_weights)[cells.columns]
    values /= np.sqrt(np.bincount(cells.rows, values * values))[cells.rows] + 1e-100
    cosines = cells.with_values(values.astype(np.float32)).products(n_groups)
    return Tree.grow(np.negative(cosines, out=cosines), sizes).cut(k)[groups]


def best_of_starts(attempt: Callable[[int], Run], n_init: int | None, work: int = 0) -> Run:
    """Return the run of least objective.

    Without `n_init`, end once that objective recurs, and make fewer starts if each is much `work`.
    """
    best = attempt(0)
    for start in range(1, n_init or min(_MOST_STARTS, _WORK_FOR_STARTS // (work + 1))):
        fit = attempt(start)
        recurs = abs(fit.objective - best.objective) <= 1e-4 * abs(best.objective)
        if fit.objective < best.objective - TIE:
            best = fit
        if recurs and n_init is None:
            break
    return best


def fit_digest(
    digest: Digest,
    k: int,
    rule: Rule,
    rng: np.random.Generator,
    n_init: int | None = None,
    max_iter: int = 100,
) -> np.ndarray:
    """Return the digest's clusters under the best of several runs of a rule."""

    def descend(rule: Rule, start: Sweep) -> Fit:
        return minimise(digest.voters, rule, start, digest.block, max_iter)

    def attempt(_: int) -> Fit:
        fit = descend(rule, count_block(digest.block, seeded_partition(digest, k, rng), k, None))
        if rule is not shares or not _held_by_own_votes(digest, k, fit.objective):
            return fit
        # One row seldom makes a mode, so under that rule it is free to leave.
        freed = descend(shares, descend(modes, Sweep(fit.sweep.counts)).sweep)
        return freed if freed.objective < fit.objective - TIE else fit

    clusters = best_of_starts(attempt, n_init, k * digest.block.codes.size).sweep.clusters
    assert clusters is not None
    return clusters


def _held_by_own_votes(digest: Digest, k: int, objective: float) -> bool:
    """Whether a row's own part in its cluster's shares rivals what the members agree on."""
    by_chance = (digest.weights / digest.block.vocabulary.n_labels).sum() / digest.weights.sum()
    return bool(1 - objective - by_chance < _OWN_VOTES * k / digest.n_drawn)
