"""A labelling's tables against each member of an ensemble."""

from functools import partial, reduce
from typing import Any

import numpy as np

from .._data.block import Block
from .._data.cells import Cells, Counts
from .._data.ensemble import Ensemble, numbered_labels
from .._data.labellings import is_list_of_sets, labels_and_names, listed
from .._data.names import names_of, positions
from .._data.orientation import check_length
from .._data.sources import Source
from .formulas import ratio
from .joining import sample_weights
from .tables import Tables, weighted_cells


def numbered_on(ensemble: Ensemble, labels: Any) -> tuple[Any, np.ndarray]:
    """Return the labels of the ensemble's samples as numbers, and each number's label."""
    n, m = ensemble.shape
    if ensemble.index is None and not is_list_of_sets(labels := listed(labels)):
        vector, _ = labels_and_names(labels, "labels")
        if hasattr(vector, "__len__"):
            check_length(len(vector), n, m, "labels")
    return numbered_labels(labels, n, ensemble.index, ensemble.missing_label, "labels")


def in_order_of(labels: Any, ensemble: Ensemble, values: np.ndarray) -> np.ndarray:
    """Move values from the ensemble's samples to the labelling's; NaN where it has others."""
    if ensemble.index is None:
        return values
    if (places := positions(ensemble.index, names_of(labels), "ensemble")) is None:
        return values
    moved = values[places]
    moved[places < 0] = np.nan
    return moved


def member_counts(source: Source, numbers: Any, k: int) -> Counts:
    return reduce(Counts.plus, source.map(partial(_block_counts, k=k), numbers))


def _block_counts(block: Block, numbers: np.ndarray, k: int) -> Counts:
    return block.count(numbers, k)


def tables_of(numbers: Any, k: int, ensemble: Ensemble, sample_weight: Any = None) -> Tables:
    starts = ensemble.source.vocabulary.starts
    if sample_weight is None:
        return Tables(member_counts(ensemble.source, numbers, k).cells, k, starts)
    weights, parts = sample_weights(sample_weight, ensemble.n_samples, ensemble.index), []
    for member, start in enumerate(starts[:-1]):
        cells, selves = weighted_cells(np.asarray(numbers), ensemble.member(member), weights)
        parts.append((cells.rows, cells.columns + start, cells.values, selves))
    rows, columns, values, selves = map(np.concatenate, zip(*parts, strict=True))
    return Tables(Cells(rows, columns, values), k, starts, selves)


def member_tables(labels: Any, ensemble: Ensemble, sample_weight: Any = None) -> Tables:
    numbers, names = numbered_on(ensemble, labels)
    return tables_of(numbers, len(names), ensemble, sample_weight)


def agreement_by_cluster(labels: Any, ensemble: Ensemble, sample_weight: Any = None) -> np.ndarray:
    numbers, names = numbered_on(ensemble, labels)
    tables = tables_of(numbers, len(names), ensemble, sample_weight)
    rows, _, counts = tables.cells
    weights = (ensemble.weights / ensemble.weights.max())[tables.cell_tables]
    together, labelled = (
        np.bincount(rows, weights * (1.0 * counts * sizes - tables.self_pairs), len(names))
        for sizes in (counts, tables.row_sizes)
    )
    return np.minimum(ratio(together, labelled, 1), 1)[names.argsort()]
