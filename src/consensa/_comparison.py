"""Run several methods on one ensemble, and score them side by side."""

import time
from collections.abc import Iterable
from typing import Any

import numpy as np

from . import metrics
from ._checks import one_of
from ._data.ensemble import Ensemble, numbered_labels
from ._data.labellings import listed
from ._data.matrices import as_features, as_numbers
from ._data.names import names_of, rows_by_name
from ._fit.options import Options
from ._methods.dispatch import METHODS, consensus
from ._methods.site_weights import labelled_davies_bouldin
from ._model.result import Consensus
from ._scores import formulas
from .metrics._external import _Scorer

DEFAULT_METHODS = ("auto", "majority_vote", "ivc", "ipvc", "cspa", "mcla", "hbgf", "lwea")
_AGAINST_TRUTH = {"purity": "purity", "rand": "rand", "ari": "adjusted_rand"}


class Comparison(list[dict[str, Any]]):
    """One dict of scores a method, which prints as a table and suits ``pandas.DataFrame``.

    Attributes
    ----------
    results : dict of Consensus
        By method.
    """

    results: dict[str, Consensus]

    def __repr__(self) -> str:
        rows = [list(self[0])] if self else []
        rows += [[f"{x:.4f}" if isinstance(x, float) else str(x) for x in r.values()] for r in self]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join(
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in rows
        )


def compare(
    data: Any,
    n_clusters: int | None = None,
    *,
    methods: Iterable[str] = DEFAULT_METHODS,
    truth: Any = None,
    features: Any = None,
    **options: Any,
) -> Comparison:
    """Run methods on one ensemble, and tabulate their scores and times.

    Parameters
    ----------
    data : Ensemble, or anything that one takes
    n_clusters : int, optional
    methods : iterable of str, optional
        By default auto, majority_vote, ivc, ipvc, cspa, mcla, hbgf and lwea.
    truth : labelling of n_samples, optional
        Adds purity, the Rand index and the adjusted Rand index. A sample that a method leaves
        without a label is wrong in the first, and a cluster of its own in the others.
    features : array, sparse matrix, frame or AnnData of shape (n_samples, n_features), optional
        Adds the Davies-Bouldin index of the labelled samples. No method sees them.
    **options
        Those that all methods take; see `consensus`. ``out`` gets the last method's labels.

    Returns
    -------
    Comparison
        `truth` and `features` are matched by sample name, where both sides have names.

    Examples
    --------
    >>> table = cs.compare([[0, 0, 1, 1], [1, 1, 0, 0]], 2, methods=["ivc"], truth=[0, 0, 1, 1])
    >>> list(table[0])
    ['method', 'n_clusters', 'purity', 'rand', 'ari', 'anmi', 'seconds']
    """
    methods = [methods] if isinstance(methods, str) else methods
    names = [one_of(name, METHODS, "methods") for name in methods]
    ensemble = Options(**options).open(data)
    if truth is not None:
        # A truth that does not fit is refused before the work.
        numbered_labels(truth := listed(truth), ensemble.n_samples, ensemble.index, -1, "truth")
    X = None if features is None else _rows(features, ensemble)
    table = Comparison()
    table.results = {}
    for name in names:
        own = options if name == names[-1] else options | {"out": None}
        # Majority linkage finds its own number of clusters.
        k = None if name == "majority_linkage" else n_clusters
        started = time.perf_counter()
        result = table.results[name] = consensus(ensemble, k, method=name, **own)
        seconds = time.perf_counter() - started
        row: dict[str, Any] = {"method": name, "n_clusters": result.n_clusters}
        if truth is not None:
            counted = _Scorer(truth, result, -1, "count", None).against_truth
            row |= {key: float(formulas.SCORES[x](counted)[0]) for key, x in _AGAINST_TRUTH.items()}
        if X is not None:
            labels, _ = numbered_labels(result, None, None, -1, "labels")
            row["davies_bouldin"] = labelled_davies_bouldin(X, np.asarray(labels))
        table.append(row | {"anmi": metrics.anmi(result, ensemble), "seconds": seconds})
    return table


def _rows(features: Any, ensemble: Ensemble) -> Any:
    is_vector = len(getattr(features, "shape", None) or np.shape(features)) == 1
    X = as_features(np.asarray(features)[:, None] if is_vector else features)
    X = as_numbers(rows_by_name(X, ensemble.index, "features", names_of(features)), "features")
    if X.shape[0] != ensemble.n_samples:
        raise ValueError(f"features has shape {X.shape}: give it one row a sample.")
    return X
