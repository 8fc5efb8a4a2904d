"""The median partition: the labelling of least mean loss to the members."""

import copy
from dataclasses import replace
from functools import partial
from typing import Any, Unpack

import numpy as np

from .. import _kernels
from .._checks import one_of, positive_int
from .._threads import slabs
from ..engine.cuts import extend_cut
from ..engine.iterate import Fit
from ..engine.iterative import Start
from ..engine.job import Job, run
from ..engine.options import Options, public_method
from ..engine.starts import TIE, seeded_partition
from ..ensemble.digest import Digest
from ..ensemble.vocabulary import starts_of
from ..metrics.formulas import SCORES
from ..metrics.tables import Tables
from ..model import MOST_CLUSTERS
from ..result import Consensus

LOSSES = {"rand": "rand_distance", "vi": "variation_of_information"}
_ROWS = 8192
_LEAST_BOUND, _MOST_BY_DEFAULT = 64, 4096
_RECURRENCES = 3
_WORK_FOR_STARTS = 4_000_000


class _Partition:
    """Rows in at most `bound` clusters, at first in none. `loss` is up to a shared constant."""

    def __init__(self, digest: Digest, loss: str, bound: int) -> None:
        block, m = digest.block, len(digest.weights)
        n = np.add.reduceat(digest.sizes, block.vocabulary.starts[:-1]).astype(np.float64)
        weights = digest.weights / (n if loss == "vi" else np.maximum(n * (n - 1), 1))
        whole = np.arange(min(digest.repeats.sum() + 1, 1 << 16), dtype=np.float64)
        logs = whole * np.log(np.maximum(whole, 1)) if loss == "vi" else None
        self._data = block.codes, block.offsets, weights, digest.repeats, logs
        room = np.zeros(block.n_slots, np.int64)
        room[block.slots] = np.minimum(replace(block, repeats=None).sizes(), bound)
        self._work_per_row = 20 * m * int(room.max())
        self.loss = 0.0
        self._state = (
            np.full(len(block), -1, np.int32),
            np.zeros(bound, np.int64),
            np.zeros((bound, 1 if block.codes.all() else m)),
            starts_of(room)[:-1, None].repeat(2, axis=1),
            np.zeros(room.sum(), np.int32),
            np.zeros(room.sum()),
        )

    @property
    def labels(self) -> np.ndarray:
        return self._state[0]

    @property
    def sizes(self) -> np.ndarray:
        return self._state[1]

    def copy(self) -> "_Partition":
        new = copy.copy(self)
        new._state = copy.deepcopy(self._state)
        return new

    def move(self, rows: np.ndarray, targets: np.ndarray | None = None) -> bool:
        """Move each row to its target, or else its best cluster. Say whether the loss changed."""
        change = 0.0
        for part in slabs(len(rows), self._work_per_row):
            change += _kernels.median.reallocate(
                *self._data, rows[part], None if targets is None else targets[part], *self._state
            )
        self.loss += change
        return change != 0


def _descend(state: _Partition, rng: np.random.Generator, max_iter: int) -> tuple[int, bool]:
    for n_iter in range(1, max_iter + 1):
        if not state.move(rng.permutation(len(state.labels))):
            return n_iter, True
    return max_iter, False


def _rebuild_clusters(state: _Partition, rng: np.random.Generator) -> _Partition:
    """Single moves cannot split or merge; dissolving a whole cluster can (Dahl et al. 2022)."""
    for cluster in rng.permutation(np.flatnonzero(state.sizes > 1))[:10]:
        trial, rows = state.copy(), rng.permutation(np.flatnonzero(state.labels == cluster))
        trial.move(rows, np.full(len(rows), -1, np.int32))
        trial.move(rows)
        trial.move(rows)
        if trial.loss < state.loss - TIE:
            state = trial
    return state


def _fit(job: Job, loss: str, start: Start) -> Fit:
    digest, rng, bound = job.digest, job.rng(), job.k
    empty = _Partition(digest, loss, bound)
    n_labels = np.sort(digest.block.vocabulary.n_labels)
    work = digest.block.codes.size * min(bound, n_labels[-1])
    n_init = start.n_init or int(np.clip(8 * _WORK_FOR_STARTS // work, 4, 32))

    def labels_for(attempt: int) -> np.ndarray:
        if start.init is not None:
            return job.likeliest(start.counts(job))
        if attempt % 4 == 1:
            return np.full(len(digest), -1, np.int32)
        if attempt == 3:
            return np.zeros(len(digest), np.int32)
        k = rng.choice(n_labels) if attempt else n_labels[len(n_labels) // 2]
        return seeded_partition(digest, min(k, bound), rng)

    best, n_recurrences = None, 0
    for attempt in range(n_init if start.init is None else 1):
        state = empty.copy()
        state.move(np.arange(len(digest)), labels_for(attempt))
        _descend(state, rng, start.max_iter)
        state = _rebuild_clusters(state, rng)
        n_iter, converged = _descend(state, rng, start.max_iter)
        if best is None or state.loss < best[0].loss - TIE:
            best, n_recurrences = (state, n_iter, converged), 0
        elif state.loss < best[0].loss + TIE:
            n_recurrences += 1
        if n_recurrences == _RECURRENCES and start.n_init is None:
            break
    assert best is not None
    used, clusters = np.unique(best[0].labels, return_inverse=True)
    fit = extend_cut(job, clusters, len(used))
    tables = Tables(fit.sweep.counts.cells, len(used), job.voters.vocabulary.starts)
    weights = job.voters.weights * (tables.n >= min(2, tables.n.max()))
    fit.objective = float(np.average(SCORES[LOSSES[loss]](tables), weights=weights))
    _, fit.n_iter, fit.converged = best
    return fit


def _bound(n_clusters: int | None, job: Job) -> int:
    most = int(job.voters.vocabulary.n_labels.max())
    bound = n_clusters or max(_LEAST_BOUND, 2 * most)
    affordable = MOST_CLUSTERS if n_clusters else _MOST_BY_DEFAULT
    if bound <= affordable:
        return bound
    are_all_equal = len(job.digest_of(_ROWS, most).weights) == 1
    return min(bound, most if are_all_equal else affordable)


@public_method
def median_partition(
    data: Any,
    n_clusters: int | None = None,
    *,
    loss: str = "rand",
    init: Any = None,
    n_init: int | None = None,
    max_iter: int = 100,
    **options: Unpack[Options],
) -> Consensus:
    """Search for the labelling of least mean distance to the members. It finds its own k.

    Parameters
    ----------
    data : Ensemble, or anything that one takes
        Labels of shape (n_samples, n_members), or one label vector a member.
    n_clusters : int, optional
        An upper bound. By default 64, or twice the most clusters of any member, up to 4,096.
    loss : {"rand", "vi"}, default "rand"
        The Rand distance (Binder's loss), or the variation of information.
    init : array of shape (n_samples,), optional
        Labels to start from, in place of the seeded starts.
    n_init : int, optional
        The number of starts; by default 4 to 32, fewer for large data or once the best recurs.
    max_iter : int, default 100
        The most sweeps in one descent.
    {options}

    Returns
    -------
    Consensus
        ``objective`` is the weighted mean loss.

    Examples
    --------
    >>> cs.median_partition([[0, 0, 1, 1], [0, 0, 1, 1], [0, 1, 2, 2]]).labels
    array([0, 0, 1, 1], dtype=int32)
    """
    bound = partial(_bound, None if n_clusters is None else positive_int(n_clusters, "n_clusters"))
    fit = partial(_fit, loss=one_of(loss, LOSSES, "loss"), start=Start(init, n_init, max_iter))
    return run("median_partition", fit, data, None, options, _ROWS, bound)
