"""Each external score, written once as a formula of the tables' sums."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _kernels
from .._checks import one_of
from .._solvers.assignment import best_matches
from .._threads import chunks, threads_for
from .tables import PairCounts, Tables

AVERAGES: dict[str, Callable[[Any, Any], Any]] = {
    "min": np.minimum,
    "geometric": lambda a, b: np.sqrt(a * b),
    "arithmetic": lambda a, b: (a + b) / 2,
    "max": np.maximum,
}


def ratio(top: Any, bottom: Any, undefined: int) -> Any:
    """top / bottom, and `undefined` for 0 / 0; for Python integers and arrays alike."""
    nothing = bottom == 0
    return (top + undefined * nothing) / (bottom + nothing)


def symmetric_difference(pairs: PairCounts) -> Any:
    return pairs.n01 + pairs.n10


def rand_distance(pairs: PairCounts) -> Any:
    return ratio(pairs.n01 + pairs.n10, sum(pairs), 0)


def rand(pairs: PairCounts) -> Any:
    return ratio(pairs.n00 + pairs.n11, sum(pairs), 1)


def adjusted_rand(pairs: PairCounts) -> Any:
    n00, n01, n10, n11 = pairs
    return ratio(
        2 * (n00 * n11 - n01 * n10), (n11 + n10) * (n10 + n00) + (n11 + n01) * (n01 + n00), 1
    )


def fowlkes_mallows(pairs: PairCounts) -> Any:
    _, n01, n10, n11 = pairs
    return ratio(n11 * n11, (n11 + n10) * (n11 + n01), 0) ** 0.5


def pair_jaccard(pairs: PairCounts) -> Any:
    return ratio(pairs.n11, pairs.n11 + pairs.n10 + pairs.n01, 1)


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
    largest = np.zeros(tables.starts[-1], np.int64)
    np.maximum.at(largest, tables.cells.columns, tables.cells.values)
    return ratio(tables.sum_columns(largest), tables.n, 1)


def matched_accuracy(tables: Tables) -> np.ndarray:
    matched = [best_matches(one.cells).values.sum() for one in tables]
    return ratio(np.array(matched), tables.n, 1)


def _of_pairs(formula: Callable[[PairCounts], Any]) -> Callable[[Tables], np.ndarray]:
    return lambda tables: formula(PairCounts(*np.array(tables.pairs, np.float64)))


SCORES: dict[str, Callable[[Tables], np.ndarray]] = {
    "adjusted_rand": _of_pairs(adjusted_rand),
    "rand": _of_pairs(rand),
    "fowlkes_mallows": _of_pairs(fowlkes_mallows),
    "mutual_info": lambda tables: tables.information,
    "normalized_mutual_info": normalized_mutual_info,
    "adjusted_mutual_info": adjusted_mutual_info,
    "homogeneity": homogeneity,
    "completeness": completeness,
    "v_measure": v_measure,
    "rand_distance": _of_pairs(rand_distance),
    "symmetric_difference": _of_pairs(symmetric_difference),
    "pair_jaccard": _of_pairs(pair_jaccard),
    "variation_of_information": variation_of_information,
    "purity": purity,
    "matched_accuracy": matched_accuracy,
}


def score_named(metric: Any) -> Callable[[Tables], np.ndarray]:
    """Take a score's name, with or without "_score", or its public function."""
    if getattr(metric, "__module__", "").startswith(("consensa.", "sklearn.")):
        metric = metric.__name__
    name = metric.removesuffix("_score") if isinstance(metric, str) else metric
    return SCORES[one_of(name, SCORES, "metric")]
