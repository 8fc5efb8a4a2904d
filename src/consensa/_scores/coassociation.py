"""Co-association without its matrix: on listed pairs, and of samples with whole clusters."""

from functools import partial
from typing import Any

import numpy as np

from .._checks import check_memory
from .._data.block import Block
from .._data.ensemble import Ensemble
from .._threads import chunks
from .members import in_order_of, numbered_on, tables_of


def pair_coassociation(
    codes: np.ndarray, weights: np.ndarray, first: np.ndarray, second: np.ndarray
) -> np.ndarray:
    """For each pair of rows of `codes` (0 is no vote), the weight of the members that join it over
    that of the members that label both; NaN if none does.
    """
    shares = np.full(len(first), np.nan)
    weigh = partial(np.einsum, "ij,j->i")
    for part in chunks(len(first), 100 * codes.shape[1]):
        a, b = codes.take(first[part], axis=0), codes.take(second[part], axis=0)
        voted = (a > 0) & (b > 0)
        both = weigh(voted, weights)
        np.divide(weigh(voted & (a == b), weights), both, out=shares[part], where=both > 0)
    return shares


def _slots(block: Block) -> np.ndarray:
    """Each label's base cluster, of shape (rows, members); -1 for no vote."""
    ranks = block.ranks().astype(np.int64)
    return np.where(ranks > 0, ranks - 1 + block.vocabulary.starts[:-1], -1)


def consensus_by_item(labels: Any, ensemble: Ensemble) -> np.ndarray:
    """The mean co-association of each sample with the other samples of each cluster."""
    from scipy.sparse import csr_matrix

    numbers, names = numbered_on(ensemble, labels)
    tables = tables_of(numbers, len(names), ensemble)
    k, weights = tables.n_rows, ensemble.weights / ensemble.weights.max()
    check_memory(32 * len(numbers) * k, f"The consensus of each sample with {k:,} clusters")
    rows, columns, counts = tables.cells
    shared = csr_matrix(
        (counts * weights[tables.cell_tables], (columns, rows)), (tables.starts[-1], k)
    )
    slots = np.concatenate(list(ensemble.source.map(_slots)))
    voted = slots >= 0
    bounds = np.append(0, voted.sum(axis=1).cumsum())
    one_hot = csr_matrix((np.ones(bounds[-1]), slots[voted], bounds), (len(slots), shared.shape[0]))
    own = np.asarray(numbers)[:, None] == np.arange(k)
    itself = own * np.einsum("ij,j->i", voted, weights)[:, None]
    together = (one_hot @ shared).toarray() - itself
    both = np.einsum("ij,jk->ik", voted, weights[:, None] * tables.row_sums) - itself
    shares = np.divide(together, both, out=own.astype(float), where=both > 1e-12 * itself)
    return in_order_of(labels, ensemble, shares.clip(0, 1)[:, names.argsort()])
