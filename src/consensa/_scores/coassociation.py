"""Co-association without its matrix: on listed pairs, and of samples with whole clusters."""

from functools import partial
from typing import Any

import numpy as np

from .. import _kernels
from .._checks import check_memory
from .._data.block import Block
from .._data.cells import Cells
from .._data.ensemble import Ensemble
from .._threads import chunks, threads_for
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


def consensus_by_item(labels: Any, ensemble: Ensemble) -> np.ndarray:
    """The mean co-association of each sample with the other samples of each cluster."""
    numbers, names = numbered_on(ensemble, labels)
    n, k, weights = len(numbers), len(names), ensemble.weights / ensemble.weights.max()
    # Stored or named samples take a second copy.
    check_memory(16 * n * k, f"The consensus of each sample with {k:,} clusters")
    places = np.append(names.argsort().argsort(), -1).astype(np.int32)[np.asarray(numbers)]
    tables = tables_of(places, k, ensemble)
    labelled = weights[:, None] * tables.row_sums
    rate = partial(
        _rate_items, cells=tables.cells, weights=weights,
        labelled=np.vstack([labelled, labelled.sum(axis=0)]),
    )  # fmt: skip
    parts = list(ensemble.source.map(rate, places))
    return in_order_of(labels, ensemble, parts[0] if len(parts) == 1 else np.concatenate(parts))


def _rate_items(
    block: Block, labels: np.ndarray, cells: Cells, weights: np.ndarray, labelled: np.ndarray
) -> np.ndarray:
    bounds = cells.columns.searchsorted(np.arange(len(block.slots) + 1, dtype=np.int32))
    spans, out = np.zeros((block.n_slots, 2), np.int64), np.empty((len(block), labelled.shape[1]))
    spans[block.slots] = np.column_stack([bounds[:-1], bounds[1:]])
    for rows in chunks(len(block), labelled.size):
        _kernels.items.item_consensus(
            block.codes[rows], block.offsets, weights, spans, cells.rows, cells.values, labelled,
            labels[rows], out[rows], threads_for(len(out[rows]) * labelled.size),
        )  # fmt: skip
    return out
