"""From two labellings to their contingency table, under each rule for unlabelled samples."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from .. import _kernels
from .._data.cells import Cells
from .._data.ensemble import is_deferred, numbered_labels, vector_source
from .._data.factorize import FractionalLabels, as_missing_label, is_plain
from .._data.missing import is_missing
from .._data.sources import Source
from .._threads import threads_for
from .joining import Joined, joined, joined_as_in_scikit_learn, sample_weights, sorted_numbers
from .members import member_counts
from .tables import Tables, cells_of, weighted_cells

TRUTH = ("labels_true", "labels_pred")
_tabulate = _kernels.contingency.tabulate


class Crosstab(NamedTuple):
    """Two labellings' table, with the label of each row and column.

    Samples without a value (NaN, None and their like) have a row and a column past the names.
    """

    cells: Cells
    names_a: np.ndarray
    names_b: np.ndarray
    selves: np.ndarray | None = None

    def unlabelled(self, missing_label: Any) -> tuple[np.ndarray, np.ndarray]:
        """Whether each cell's samples lack a label in `a`, and in `b`."""
        marks = as_missing_label(missing_label)
        return (
            _unlabelled(self.cells.rows, self.names_a, marks),
            _unlabelled(self.cells.columns, self.names_b, marks),
        )

    def table(self, dropped: np.ndarray | None = None, alone: np.ndarray | None = None) -> Tables:
        """Without the `dropped` cells; the samples of cells marked `alone` are clusters of one."""
        cells, selves = self.cells, self.selves
        if dropped is not None and dropped.any():
            if dropped.all():
                raise ValueError(
                    "No sample has a label on both sides, so there is nothing to score."
                )
            cells = cells.where(~dropped)
            selves, alone = (None if part is None else part[~dropped] for part in (selves, alone))
        starts = np.array([0, len(self.names_b) + 1])
        alone = alone if alone is not None and alone.any() else None
        return Tables(cells, len(self.names_a) + 1, starts, selves, alone)


def _unlabelled(places: np.ndarray, names: np.ndarray, marks: Any) -> np.ndarray:
    """Whether each place, in `names` or just past either end, is of an unlabelled sample."""
    occurs, lacking = np.zeros((2, len(names) + 1), bool)
    occurs[places] = lacking[-1] = True
    lacking[:-1][occurs[:-1]] = is_missing(names[occurs[:-1]], marks)
    return lacking.take(places) if lacking[occurs].any() else np.zeros(len(places), bool)


def _of_integers(table: Any) -> Crosstab:
    rows, columns, counts = table.cells()
    (top, bottom), (left, right) = rows[[0, -1]], (columns.min(), columns.max())
    cells = Cells(rows - top, columns - left, counts)
    return Crosstab(cells, top + np.arange(bottom - top + 1), left + np.arange(right - left + 1))


def check_lengths(n_a: int, n_b: int, what: tuple[str, str]) -> None:
    if n_a != n_b:
        raise ValueError(
            f"{what[0]} and {what[1]} have inconsistent numbers of samples: [{n_a}, {n_b}]."
        )


def numbered(vector: Any, what: str) -> tuple[Any, np.ndarray]:
    """As `numbered_labels`, but compact integers are only shifted, so some names may not occur."""
    if is_plain(vector) and vector.dtype.kind == "i" and len(vector):
        low, high = int(vector.min()), int(vector.max())
        if high - low < min(2 * len(vector), 2**30):
            numbers = np.subtract(
                vector, low, dtype=np.int32 if max(-low, high) < 2**31 else np.int64
            )
            return numbers.astype(np.int32, copy=False), low + np.arange(high - low + 1)
    return numbered_labels(vector, None, None, None, what)


def without_marks(vector: Any, missing_label: Any, what: str) -> np.ndarray:
    """A number for each label, and -1 for an unlabelled sample."""
    numbers, names = numbered(vector, what)
    numbers, marks = np.asarray(numbers), as_missing_label(missing_label)
    if marks == -1 and names.dtype != object and names.min(initial=0) >= 0:
        return numbers
    return np.where(_unlabelled(numbers, names, marks), -1, numbers)


def crosstab(pair: Joined, what: tuple[str, str], sample_weight: Any = None) -> Crosstab:
    a, b, names = pair
    if sample_weight is None and (table := _tabulate(a, b, threads_for)) is not None:
        return _of_integers(table)
    rows, names_a = numbered(a, what[0])
    if sample_weight is None and is_deferred(b):
        return _streamed(rows, names_a, vector_source(b, None, what[1]), what)
    columns, names_b = numbered(b, what[1])
    check_lengths(len(rows), len(columns), what)
    rows, columns = _filled(rows, len(names_a)), _filled(columns, len(names_b))
    if sample_weight is None:
        return Crosstab(cells_of(rows, columns), names_a, names_b)
    cells, selves = weighted_cells(rows, columns, sample_weights(sample_weight, len(rows), names))
    return Crosstab(cells, names_a, names_b, selves)


def _filled(numbers: Any, spare: int) -> np.ndarray:
    numbers = np.asarray(numbers)
    return numbers if numbers.min(initial=0) >= 0 else np.where(numbers < 0, spare, numbers)


def _streamed(rows: Any, names: np.ndarray, source: Source, what: tuple[str, str]) -> Crosstab:
    check_lengths(len(rows), source.n_samples, what)
    (cells, sizes), k, others = (
        member_counts(source, rows, len(names)),
        len(names),
        source.vocabulary.names,
    )
    rest = np.append(sizes, len(rows) - sizes.sum())
    np.subtract.at(rest, cells.rows, cells.values)
    spare = Cells(np.arange(k + 1), np.full(k + 1, len(others)), rest).where(rest > 0)
    return Crosstab(Cells(*map(np.append, cells, spare)), names, others)


def strict_crosstab(labels_true: Any, labels_pred: Any) -> Crosstab:
    """Under scikit-learn's rules: nothing may be missing, and fractions only draw a warning."""
    return _strict(joined_as_in_scikit_learn(labels_true, labels_pred, TRUTH))


def _strict(pair: Joined) -> Crosstab:
    try:
        found = crosstab(pair, TRUTH)
    except FractionalLabels:
        (a, names_a), (b, names_b) = map(sorted_numbers, pair[:2], TRUTH)
        warnings.warn("Clustering metrics expects discrete values, not fractions.", stacklevel=4)
        found = crosstab(Joined(a, b, None), TRUTH)
        found = found._replace(names_a=names_a[found.names_a], names_b=names_b[found.names_b])
    rows, columns, _ = found.cells
    if len(rows) and (rows.max() == len(found.names_a) or columns.max() == len(found.names_b)):
        raise ValueError(
            "Input contains NaN or None, which scikit-learn's scores do not take: drop those "
            "samples, or give them a label."
        )
    return found


def strict_pairs(labels_true: Any, labels_pred: Any) -> tuple[int, ...]:
    """n00, n01, n10 and n11. Small calls are mostly overhead, so arrays go straight through."""
    if (table := _tabulate(labels_true, labels_pred, threads_for)) is None:
        pair = joined_as_in_scikit_learn(labels_true, labels_pred, TRUTH)
        if (table := _tabulate(pair.a, pair.b, threads_for)) is None:
            return _strict(pair).table().single_pairs()
    return table.pair_counts()


def pairs_of(
    a: Any, b: Any, what: tuple[str, str], missing_label: Any, sample_weight: Any, alone: bool
) -> tuple[Any, ...]:
    """n00, n01, n10 and n11 of the samples that both label; or `alone`, of those that `a` does."""
    table = _tabulate(a, b, threads_for) if sample_weight is None else None
    if table is not None and type(missing_label) is int and missing_label < table.lowest() == 0:
        return table.pair_counts()
    found = (
        crosstab(joined(a, b, what), what, sample_weight) if table is None else _of_integers(table)
    )
    no_a, no_b = found.unlabelled(missing_label)
    return (found.table(no_a, no_b) if alone else found.table(no_a | no_b)).single_pairs()
