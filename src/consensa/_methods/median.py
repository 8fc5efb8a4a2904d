"""The median partition: the labelling of least mean loss to the members.

Rule: move one row at a time to the cluster where it adds least to the loss.
Steps: from several starts, or for many clusters from the majority linkage, descend, rebuild some
clusters, and descend again; extend the best.
"""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .. import _kernels, _tuning
from .._checks import TooLarge, one_of, positive_int
from .._data.block import has_gaps
from .._data.coreset import Coreset
from .._data.vocabulary import starts_of
from .._fit.cuts import extend_cut
from .._fit.job import Job, Method
from .._fit.loop import Fit, model_of
from .._fit.many_clusters import are_many, extend_many, linked
from .._fit.options import Options
from .._fit.rules import shares
from .._fit.run import run
from .._fit.start_options import Start
from .._fit.starts import Seeded, seeded_partition
from .._fit.workspace import Workspace
from .._model.result import Consensus
from .._scores.formulas import SCORES
from .._scores.tables import Tables
from .._solvers.restarts import best_of
from .._threads import chunks

LOSSES = {"rand": "rand_distance", "vi": "variation_of_information"}


class _Run(NamedTuple):
    labels: np.ndarray
    objective: float
    n_iter: int
    converged: bool


class _Partition:
    """Rows in at most `bound` clusters, at first in none. `loss` is up to a shared constant."""

    def __init__(self, coreset: Coreset, loss: str, bound: int) -> None:
        block, m = coreset.block, len(coreset.weights)
        n = np.add.reduceat(coreset.sizes, block.vocabulary.starts[:-1]).astype(np.float64)
        weights = coreset.weights / (n if loss == "vi" else np.maximum(n * (n - 1), 1))
        whole = np.arange(min(coreset.repeats.sum() + 1, 1 << 16), dtype=np.float64)
        logs = whole * np.log(np.maximum(whole, 1)) if loss == "vi" else None
        self._data = block.codes, block.offsets, weights, coreset.repeats, logs
        room = np.zeros(block.n_slots, np.int64)
        room[block.slots] = np.minimum(replace(block, repeats=None).sizes(), bound)
        self._work_per_row = 20 * m * int(np.average(room, weights=room))
        self.loss = 0.0
        self.labels, self.sizes = np.full(len(block), -1, np.int32), np.zeros(bound, np.int64)
        self.margins, self.rivals = np.zeros(len(block)), np.zeros(len(block), np.int32)
        self._state = (
            self.labels,
            self.sizes,
            np.zeros((bound, m if has_gaps(block.codes) else 1)),
            starts_of(room)[:-1, None].repeat(2, axis=1),
            np.zeros(room.sum(), np.int32),
            np.zeros(room.sum()),
            self.margins,
            self.rivals,
        )

    def unsure_rows(self) -> np.ndarray:
        """The rows whose second choice came nearest when they were last moved."""
        margins = self.margins.astype(np.float32)
        return np.argsort(margins, kind="stable")[: len(margins) // _tuning.MEDIAN_ONE_UNSURE_IN]

    def move(self, rows: np.ndarray, targets: np.ndarray | None = None) -> bool:
        """Move each row to its target, or else its best cluster. Say whether the loss changed."""
        change = 0.0
        for part in chunks(len(rows), self._work_per_row):
            change += _kernels.median.reallocate(
                *self._data, rows[part], None if targets is None else targets[part], *self._state
            )
        self.loss += change
        return change != 0


def _descend(state: _Partition, rng: np.random.Generator, max_iter: int) -> tuple[int, bool]:
    for n_iter in range(1, max_iter + 1):
        if not state.move(rng.permutation(len(state.labels))):
            return n_iter, True
        # Late moves are few, and nearly all among these: settling them saves most sweeps.
        unsure = state.unsure_rows()
        for _ in range(max_iter - n_iter):
            if not state.move(unsure):
                break
    return max_iter, False


def _rebuild_clusters(state: _Partition, rng: np.random.Generator) -> None:
    """Single moves cannot split or merge: try to dissolve whole clusters, and to merge them."""
    for cluster in rng.permutation(np.flatnonzero(state.sizes > 1))[: _tuning.MEDIAN_REBUILDS]:
        loss, rows = state.loss, rng.permutation(np.flatnonzero(state.labels == cluster))
        if not len(rows):
            continue
        for target in (np.bincount(state.rivals[rows]).argmax(), -1):
            state.move(rows, np.full(len(rows), target, np.int32))
            state.move(rows)
            state.move(rows)
            if state.loss < loss - _tuning.TIE:
                break
        else:
            rows = rows[state.labels[rows] != cluster]
            state.move(rows, np.full(len(rows), cluster, np.int32))
            state.loss = loss


def _sweep_work(coreset: Coreset, labels: np.ndarray, bound: int) -> float:
    """Each row reads every cell of its base clusters."""
    _, columns, counts = replace(coreset.block, repeats=None).count(labels, bound).cells
    return float((np.bincount(columns, counts) * np.bincount(columns)).sum())


def _given(job: Job, start: Start) -> np.ndarray:
    counts = start.counts(job)
    if are_many(job.coreset, job.k):
        return model_of(shares, counts, job.voters).clusters(job.coreset.sample)
    return job.likeliest(counts)


def _fit(job: Job, loss: str, start: Start) -> Fit:
    coreset, rng, bound = job.coreset, job.rng(), job.k
    n_labels = np.minimum(np.sort(coreset.block.vocabulary.n_labels), bound)
    usual, work = int(n_labels[len(n_labels) // 2]), coreset.block.codes.size * int(n_labels[-1])
    is_large = work > _tuning.MEDIAN_WORK_FOR_ONE_START or are_many(coreset, int(n_labels[-1]))
    affordable = np.clip(_tuning.MEDIAN_WORK_FOR_STARTS // work, _tuning.MEDIAN_RECURRENCES, 32)
    n_init = start.n_init or (1 if is_large else int(affordable))

    def start_for(attempt: int) -> Seeded:
        if start.init is not None:
            return Seeded(_given(job, start))
        if attempt == 0 and is_large:
            if (
                not are_many(coreset, usual)
                and (seeded := seeded_partition(coreset, usual, rng)).is_plain
            ):
                return seeded
            clusters = linked(coreset, None)
            return Seeded(clusters if clusters.max() < bound else linked(coreset, bound))
        if attempt % 4 == 1:
            return Seeded(np.full(len(coreset), -1, np.int32))
        if attempt == 3:
            return Seeded(np.zeros(len(coreset), np.int32))
        k = usual if attempt == 0 else int(rng.choice(n_labels))
        if are_many(coreset, k):
            return Seeded(linked(coreset, k))
        return seeded_partition(coreset, k, rng)

    def attempt(number: int) -> _Run:
        state = _Partition(coreset, loss, bound)
        state.move(np.arange(len(coreset)), start_for(number).clusters if number else first)
        _descend(state, rng, start.max_iter)
        _rebuild_clusters(state, rng)
        n_iter, converged = _descend(state, rng, start.max_iter)
        return _Run(state.labels, state.loss, n_iter, converged)

    times = None if start.n_init else _tuning.MEDIAN_RECURRENCES
    first, is_plain = start_for(0)
    if is_plain and affordable == times:
        # Starts are dear here, and the others would only come to the same clusters.
        n_init = 1
    if is_large and _sweep_work(coreset, first, bound) > _tuning.MEDIAN_MOST_WORK:
        raise TooLarge(
            "Some base clusters meet so many clusters that a search for the median would take too "
            "long: leave out the coarsest members, or use majority_linkage, which lowers the Rand "
            "distance too."
        )
    best = best_of(attempt, n_init if start.init is None else 1, times)
    used, clusters = np.unique(best.labels, return_inverse=True)
    extend = extend_many if are_many(coreset, len(used)) else extend_cut
    model, done = extend(job, clusters, len(used))[:2]
    tables = Tables(done.counts.cells, len(used), job.voters.vocabulary.starts)
    weights = job.voters.weights * (tables.n >= min(2, tables.n.max()))
    objective = float(np.average(SCORES[LOSSES[loss]](tables), weights=weights))
    return Fit(model, done, objective, best.n_iter, best.converged)


def _bound(n_clusters: int | None, job: Workspace) -> int:
    most = int(job.voters.vocabulary.n_labels.max())
    return n_clusters or max(_tuning.MEDIAN_LEAST_BOUND, 2 * most)


def median_partition(
    data: Any, n_clusters: int | None = None, *, loss: str = "rand", init: Any = None,
    n_init: int | None = None, max_iter: int = 100,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """Search for the labelling of least mean distance to the members. It finds its own k.

    Parameters
    ----------
    data : Ensemble, or anything that one takes
        Labels of shape (n_samples, n_members), or one label vector a member.
    n_clusters : int, optional
        An upper bound. By default 64, or twice the most clusters of any member.
    loss : {"rand", "vi"}, default "rand"
        The Rand distance (Binder's loss), or the variation of information.
    init : array of shape (n_samples,), optional
        Labels to start from, in place of the seeded starts.
    n_init : int, optional
        The number of starts; by default 1 to 32, fewer for large data or once the best recurs.
    max_iter : int, default 100
        The most sweeps in one descent.
    weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        ``objective`` is the weighted mean loss.

    References
    ----------
    Dahl, Johnson and Müller (2022). Search algorithms and loss functions for Bayesian
    clustering. JCGS 31.

    Examples
    --------
    >>> cs.median_partition([[0, 0, 1, 1], [0, 0, 1, 1], [0, 1, 2, 2]]).labels
    array([0, 0, 1, 1], dtype=int32)
    """
    options = Options.among(locals())
    bound = partial(_bound, None if n_clusters is None else positive_int(n_clusters, "n_clusters"))
    fit = partial(_fit, loss=one_of(loss, LOSSES, "loss"), start=Start(init, n_init, max_iter))
    method = Method("median_partition", fit, _tuning.MEDIAN_ROWS, bound, fit_many=fit)
    return run(method, data, None, options)
