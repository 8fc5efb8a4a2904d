"""Seeded starts, and the best of several runs on a coreset."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import _tuning
from .._data.cells import Counts
from .._data.coreset import Coreset
from .._solvers.restarts import Run, best_of
from .agglomeration import majority_clusters
from .groups import settle
from .job import Job
from .loop import Fit, converge
from .rescue import with_rare_clusters
from .rules import Rule, modes, shares
from .specks import cut_bulk, likeness_tree
from .tally import Sweep, count_block


def start_size(n_samples: int) -> int:
    """Restarts on this many rows cost about as much as a sweep over all."""
    return min(max(_tuning.START_ROWS, n_samples // 256), 16384)


class Seeded(NamedTuple):
    """`is_plain` if the seeds fell into just k kinds, so that other seeds would too."""

    clusters: np.ndarray
    is_plain: bool = False


def seeded_partition(coreset: Coreset, k: int, rng: np.random.Generator) -> Seeded:
    """Cut the rows into twice as many groups as needed, and merge the most alike.

    Seeding k groups directly nearly always misses some cluster once k is large.
    """
    n_seeds = min(2 * k + 4, len(coreset))
    groups, n_groups = coreset.pairs.spread(rng.random(n_seeds))
    if k > _tuning.SETTLE_SEEDS_ABOVE and n_groups > k:
        # Among so many seeds, a noisy row's nearest is often a wrong one.
        groups, n_groups = settle(coreset, groups, n_groups)
    if n_groups <= k:
        return Seeded(groups)
    if n_groups > _tuning.MOST_SEEDS_IN_MATRIX:
        merged, _ = majority_clusters(
            coreset.block, coreset.weights, k=k, start=groups, exact=False
        )
        return Seeded(merged)
    cells, sizes = coreset.block.count(groups, n_groups)
    # To share a large base cluster says less than to share a small one.
    cells = cells.with_values(cells.values / np.sqrt(coreset.sizes)[cells.columns])
    tree = likeness_tree(Counts(cells, sizes), coreset.voters)
    gap = tree.heights[n_groups - k] - tree.heights[n_groups - k - 1] if k > 1 else 1
    return Seeded(tree.cut(k)[groups], bool(gap >= _tuning.PLAIN_GAP))


def best_of_starts(attempt: Callable[[int], Run], n_init: int | None, work: int = 0) -> Run:
    """Without `n_init`, end once the best recurs, and make fewer starts if each is much `work`."""
    most = n_init or min(_tuning.MOST_STARTS, _tuning.WORK_FOR_STARTS // (work + 1))
    return best_of(attempt, most, None if n_init else 2)


def fit_coreset(
    coreset: Coreset,
    k: int,
    rule: Rule,
    rng: np.random.Generator,
    n_init: int | None = None,
    max_iter: int = 100,
) -> np.ndarray:
    """Return the coreset's clusters under the best of several runs of a rule."""
    return cut_bulk(
        coreset, k, lambda part, n_parts: best_run(part, n_parts, rule, rng, n_init, max_iter)
    )


def start_counts(job: Job, rule: Rule, n_init: int | None, max_iter: int) -> Counts:
    """The counts from which a rule's sweeps over all rows begin."""
    clusters = fit_coreset(job.coreset, job.k, rule, job.rng(), n_init, max_iter)
    rescued = with_rare_clusters(job, clusters)
    return job.coreset.sample.count(clusters, job.k) if rescued is None else rescued[1]


def best_run(
    coreset: Coreset,
    k: int,
    rule: Rule,
    rng: np.random.Generator,
    n_init: int | None = None,
    max_iter: int = 100,
) -> np.ndarray:
    """As `fit_coreset`, for a coreset without specks."""

    def descend(rule: Rule, start: Sweep) -> Fit:
        return converge(coreset.voters, rule, start, coreset.block, max_iter)

    def attempt(number: int) -> Fit:
        seeded = seeded_partition(coreset, k, rng) if number else first
        fit = descend(rule, count_block(coreset.block, seeded.clusters, k, None))
        if rule is not shares or not _held_by_own_votes(coreset, k, fit.objective):
            return fit
        # One row seldom makes a mode, so under that rule it is free to leave.
        freed = descend(shares, descend(modes, Sweep(fit.sweep.counts)).sweep)
        return freed if freed.objective < fit.objective - _tuning.TIE else fit

    first = seeded_partition(coreset, k, rng)
    n_init = n_init or (1 if first.is_plain else None)
    clusters = best_of_starts(attempt, n_init, k * coreset.block.codes.size).sweep.clusters
    assert clusters is not None
    return clusters


def _held_by_own_votes(coreset: Coreset, k: int, objective: float) -> bool:
    """Whether a row's own part in its cluster's shares rivals what the members agree on."""
    by_chance = (coreset.weights / coreset.block.vocabulary.n_labels).sum() / coreset.weights.sum()
    return bool(1 - objective - by_chance < _tuning.OWN_VOTES * k / coreset.n_drawn)
