"""From users' labels to contingency tables."""

import warnings
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from .. import _kernels
from .._data.block import Block
from .._data.cells import Cells
from .._data.ensemble import Ensemble, is_deferred, numbered_labels, vector_source
from .._data.factorize import FractionalLabels, as_vector, factorize, name_array
from .._data.sources import Source
from .._model.result import Consensus
from .._threads import threads_for
from .formulas import ratio
from .tables import PairCounts, Tables, cells_of, from_pair_sums, one_table

_PLAIN = (np.ndarray, np.memmap)


class Crosstab(NamedTuple):
    """Two labellings' table, with the label of each row and column, and the samples left out."""

    cells: Cells
    names_a: np.ndarray
    names_b: np.ndarray
    n_missing: int = 0

    def table(self, missing_label: Any = None) -> Tables:
        cells = self.cells
        if missing_label is not None:
            kept_a, kept_b = (_is_not(names, missing_label) for names in self[1:3])
            cells = cells.where(kept_a[cells.rows] & kept_b[cells.columns])
        return one_table(cells, len(self.names_a), len(self.names_b))


def _is_not(names: np.ndarray, label: Any) -> np.ndarray:
    if names.dtype == object:
        return (names != label) & (names != str(label))
    return names != label if isinstance(label, int) else np.ones(len(names), bool)


def labels_in(labels: Any) -> Any:
    return labels.labels if isinstance(labels, Consensus) else labels


def _small_integers(a: Any, b: Any) -> Any:
    if type(a) in _PLAIN and type(b) in _PLAIN and a.dtype.kind in "iub" and b.dtype.kind in "iub":
        return _kernels.contingency.tabulate(a, b, threads_for)
    return None


def _vector(labels: Any, what: str) -> Any:
    labels = labels_in(labels)
    return labels if is_deferred(labels) else as_vector(labels, what)


def crosstab(a: Any, b: Any, what: tuple[str, str]) -> Crosstab:
    """Every value but NaN, None and their like is a label here."""
    a, b = _vector(a, what[0]), _vector(b, what[1])
    if (table := _small_integers(a, b)) is not None:
        rows, columns, counts = table.cells()
        (top, bottom), (left, right) = rows[[0, -1]], (columns.min(), columns.max())
        cells = Cells(rows - top, columns - left, counts)
        return Crosstab(
            cells, top + np.arange(bottom - top + 1), left + np.arange(right - left + 1)
        )
    if is_deferred(b):
        source = vector_source(b, None, what[1])
        numbers, names_a = numbered_labels(a, source.n_samples, None, None, what[0])
        cells, names_b = _member_cells(source, numbers, len(names_a)), source.vocabulary.names
    else:
        numbers, names_a = numbered_labels(a, None, None, None, what[0])
        if len(numbers) != len(b):
            raise ValueError(
                f"{what[0]} and {what[1]} have inconsistent numbers of samples: "
                f"[{len(numbers)}, {len(b)}]."
            )
        numbers_b, names_b = factorize(b, None, what[1])
        cells = cells_of(np.asarray(numbers), numbers_b)
    return Crosstab(cells, names_a, names_b, len(numbers) - int(cells.values.sum()))


def strict_crosstab(labels_true: Any, labels_pred: Any) -> Crosstab:
    """Under scikit-learn's rules: nothing may be missing, and fractions only draw a warning."""
    what = ("labels_true", "labels_pred")
    try:
        found = crosstab(labels_true, labels_pred, what)
    except FractionalLabels:
        (a, names_a), (b, names_b) = map(sorted_numbers, (labels_true, labels_pred), what)
        warnings.warn("Clustering metrics expects discrete values, not fractions.", stacklevel=3)
        found = crosstab(a, b, what)
        found = found._replace(names_a=names_a[found.names_a], names_b=names_b[found.names_b])
    if found.n_missing:
        raise ValueError(
            "Input contains NaN or None, which scikit-learn's scores do not take: drop those "
            "samples, or give them a label."
        )
    return found


def sorted_numbers(labels: Any, what: str) -> tuple[np.ndarray, np.ndarray]:
    labels = np.asarray(labels)
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise ValueError(f"Input {what} contains NaN or infinity.") from None
    names, numbers = np.unique(labels, return_inverse=True)
    return numbers.reshape(labels.shape), name_array(names.tolist())


def pairs_of(a: Any, b: Any, missing_label: Any, strict: bool) -> PairCounts:
    """Pair counts as Python integers; small integer labels go straight through the kernel."""
    table = _small_integers(a, b)
    if table is None:
        what = ("labels_true", "labels_pred") if strict else ("a", "b")
        a, b = _vector(a, what[0]), _vector(b, what[1])
        table = _small_integers(a, b)
    if table is not None:
        return from_pair_sums(
            *table.pair_sums(missing_label if type(missing_label) is int else None)
        )
    found = strict_crosstab(a, b) if strict else crosstab(a, b, what)
    return PairCounts(*(int(count[0]) for count in found.table(missing_label).pairs))


def member_tables(labels: Any, ensemble: Ensemble) -> tuple[Tables, Any, np.ndarray]:
    """Return a labelling's table against each member, its labels as numbers, and their names."""
    if hasattr(labels, "__len__") and len(labels) == ensemble.n_members != ensemble.n_samples:
        raise ValueError(
            f"labels has {len(labels)} labels, but the ensemble reads as {ensemble.n_samples} "
            "samples: if it lies the other way round, pass sample_axis."
        )
    numbers, names = numbered_labels(
        labels_in(labels), ensemble.n_samples, ensemble.index, ensemble.missing_label, "labels"
    )
    cells = _member_cells(ensemble.source, numbers, len(names))
    return Tables(cells, len(names), ensemble.source.vocabulary.starts), numbers, names


def agreement_by_cluster(labels: Any, ensemble: Ensemble) -> np.ndarray:
    tables, _, names = member_tables(labels, ensemble)
    rows, _, counts = tables.cells
    weights = ensemble.weights / ensemble.weights.max()
    together = np.bincount(rows, weights[tables.cell_tables] * counts * (counts - 1.0), len(names))
    labelled = weights @ (tables.row_sums * (tables.row_sums - 1.0))
    return np.minimum(ratio(together, labelled, 1), 1)[names.argsort()]


def _member_cells(source: Source, numbers: Any, k: int) -> Cells:
    return reduce(Cells.plus, source.map(partial(_block_cells, k=k), numbers))


def _block_cells(block: Block, numbers: np.ndarray, k: int) -> Cells:
    return block.count(numbers, k).cells
