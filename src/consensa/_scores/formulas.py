"""Each external score, written once as a formula of the tables' sums."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import _kernels
from .._checks import one_of
from .._solvers.assignment import best_matches
from .._threads import chunks, threads_for
from .tables import PairCounts, Tables

Pairs = Sequence[Any]  # n00, n01, n10, n11

AVERAGES: dict[str, Callable[[Any, Any], Any]] = {
    "min": np.minimum,
    "geometric": lambda a, b: np.sqrt(a * b),
    "arithmetic": lambda a, b: (a + b) / 2,
    "max": np.maximum,
}


class PrecisionRecall(NamedTuple):
    """Precision, recall and their harmonic mean, each from 0 to 1."""

    precision: Any
    recall: Any
    f1: Any


def ratio(top: Any, bottom: Any, undefined: int) -> Any:
    """top / bottom, and `undefined` for 0 / 0; for Python integers and arrays alike."""
    nothing = bottom == 0
    return (top + undefined * nothing) / (bottom + nothing)


def symmetric_difference(pairs: Pairs) -> Any:
    _, n01, n10, _ = pairs
    return n01 + n10


def rand_distance(pairs: Pairs) -> Any:
    return ratio(symmetric_difference(pairs), sum(pairs), 0)


def rand(pairs: Pairs) -> Any:
    n00, _, _, n11 = pairs
    return ratio(n00 + n11, sum(pairs), 1)


def adjusted_rand(pairs: Pairs) -> Any:
    n00, n01, n10, n11 = pairs
    return ratio(
        2 * (n00 * n11 - n01 * n10), (n11 + n10) * (n10 + n00) + (n11 + n01) * (n01 + n00), 1
    )


def fowlkes_mallows(pairs: Pairs) -> Any:
    _, n01, n10, n11 = pairs
    return ratio(n11 * n11, (n11 + n10) * (n11 + n01), 0) ** 0.5


def pair_jaccard(pairs: Pairs) -> Any:
    _, n01, n10, n11 = pairs
    return ratio(n11, n11 + n10 + n01, 1)


def _with_f1(precision: Any, recall: Any) -> PrecisionRecall:
    return PrecisionRecall(precision, recall, ratio(2 * precision * recall, precision + recall, 0))


def pair_scores(pairs: Pairs) -> PrecisionRecall:
    _, n01, n10, n11 = pairs
    return _with_f1(ratio(n11, n11 + n01, 1), ratio(n11, n11 + n10, 1))


def _mean_overlap(tables: Tables, sizes: np.ndarray, if_alone: np.ndarray | None) -> np.ndarray:
    """The mean over samples of the overlap of their two clusters, over a size for each cell."""
    if if_alone is not None and tables.alone is not None:
        sizes = np.where(tables.alone, if_alone, sizes)
    shares = (tables.squares / sizes).astype(np.float64, copy=False)
    return np.minimum(ratio(tables.sum_cells(shares), tables.n, 1), 1)


def bcubed(tables: Tables) -> PrecisionRecall:
    piece = None if tables.alone is None else tables.self_pairs / tables.cells.values
    precision = _mean_overlap(tables, tables.column_sizes, piece)
    return _with_f1(precision, _mean_overlap(tables, tables.row_sizes, None))


def element_centric(tables: Tables) -> np.ndarray:
    larger = np.maximum(tables.row_sizes, tables.column_sizes)
    return _mean_overlap(tables, larger, tables.row_sizes)


def variation_of_information(tables: Tables) -> np.ndarray:
    return tables.entropy_a_given_b + tables.entropy_b_given_a


def normalized_mutual_info(tables: Tables, average: str = "arithmetic") -> np.ndarray:
    mean = AVERAGES[average](tables.entropy_a, tables.entropy_b)
    score = np.minimum(ratio(tables.information, mean, 0), 1)
    return np.where(variation_of_information(tables) == 0, 1.0, score)


def homogeneity(tables: Tables) -> np.ndarray:
    return np.minimum(ratio(tables.information, tables.entropy_a, 1), 1)


def completeness(tables: Tables) -> np.ndarray:
    return np.minimum(ratio(tables.information, tables.entropy_b, 1), 1)


def v_measure(tables: Tables, beta: float = 1.0) -> np.ndarray:
    h, c = homogeneity(tables), completeness(tables)
    return ratio((1 + beta) * h * c, beta * h + c, 0)


def adjusted_mutual_info(tables: Tables, average: str = "arithmetic") -> np.ndarray:
    if tables.n.dtype.kind == "f":
        raise ValueError("adjusted_mutual_info counts shuffles, so it needs whole sample weights.")
    return np.array([_adjusted_mutual_info(table, average) for table in tables])


def _adjusted_mutual_info(table: Tables, average: str) -> float:
    if variation_of_information(table)[0] == 0:
        return 1.0
    n = int(table.n[0])
    sides = [sizes[sizes > 0] for sizes in (table.row_sums[0], table.column_sums)]
    if any(len(sizes) in (1, n) for sizes in sides):
        # Every shuffle has the same information, so there is none beyond chance.
        return 0.0
    (a, times_a), (b, times_b) = (
        np.array(np.unique(sizes, return_counts=True), np.float64) for sizes in sides
    )
    parts = np.empty(len(a))
    work = int(25 * len(b) * (20 + 18 * np.sqrt(a.mean() * b.mean() / n)))
    for rows in chunks(len(a), work):
        n_threads = threads_for(len(a[rows]) * work)
        _kernels.chance.expected_information(a[rows], b, times_b, n, parts[rows], n_threads)
    expected = (parts * times_a).sum() / n
    mean = AVERAGES[average](table.entropy_a[0], table.entropy_b[0])
    return float((table.information[0] - expected) / (mean - expected))


def purity(tables: Tables) -> np.ndarray:
    _, columns, counts = tables.predicted
    largest = np.zeros(tables.starts[-1], counts.dtype)
    np.maximum.at(largest, columns, counts)
    return ratio(tables.sum_columns(largest), tables.n, 1)


def matched_accuracy(tables: Tables) -> np.ndarray:
    matched = [best_matches(one.predicted).values.sum() for one in tables]
    return ratio(np.array(matched), tables.n, 1)


def _of_pairs(formula: Callable[[Pairs], Any]) -> Callable[[Tables], Any]:
    return lambda tables: formula(PairCounts(*np.array(tables.pairs, np.float64)))


def _parts(prefix: str, scores: Callable[[Tables], Any]) -> dict[str, Any]:
    def part(field: str) -> Callable[[Tables], np.ndarray]:
        return lambda tables: getattr(scores(tables), field)

    return {f"{prefix}_{field}": part(field) for field in PrecisionRecall._fields}


# The scores are in three families, which differ in what an unlabelled sample means to them.
OF_SCIKIT_LEARN: dict[str, Callable[[Tables], np.ndarray]] = {
    "adjusted_rand": _of_pairs(adjusted_rand),
    "rand": _of_pairs(rand),
    "fowlkes_mallows": _of_pairs(fowlkes_mallows),
    "mutual_info": lambda tables: tables.information,
    "normalized_mutual_info": normalized_mutual_info,
    "adjusted_mutual_info": adjusted_mutual_info,
    "homogeneity": homogeneity,
    "completeness": completeness,
    "v_measure": v_measure,
}
DISTANCES = {
    "rand_distance": _of_pairs(rand_distance),
    "symmetric_difference": _of_pairs(symmetric_difference),
    "variation_of_information": variation_of_information,
}
AGAINST_TRUTH = {
    "pair_jaccard": _of_pairs(pair_jaccard),
    "purity": purity,
    "matched_accuracy": matched_accuracy,
    **_parts("bcubed", bcubed),
    **_parts("pair", _of_pairs(pair_scores)),
    "element_centric": element_centric,
}
SCORES = OF_SCIKIT_LEARN | DISTANCES | AGAINST_TRUTH


def name_of(metric: Any) -> Any:
    """Take a score's name, with or without "_score", or its public function."""
    if getattr(metric, "__module__", "").startswith(("consensa.", "sklearn.")):
        metric = metric.__name__
    return metric.removesuffix("_score") if isinstance(metric, str) else metric


def score_named(metric: Any) -> Callable[[Tables], np.ndarray]:
    return SCORES[one_of(name_of(metric), SCORES, "metric")]
