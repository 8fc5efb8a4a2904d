"""Run several methods on one ensemble, and score them side by side."""

import time
from collections.abc import Iterable
from typing import Any

import numpy as np

from . import metrics
from ._checks import one_of
from ._data.forms import on_index
from ._fit.options import Options
from ._methods.dispatch import METHODS
from ._methods.site_weights import labelled_davies_bouldin, rows_for
from ._model.result import Consensus

DEFAULT_METHODS = ("auto", "majority_vote", "ivc", "ipvc", "cspa", "mcla", "hbgf", "lwea")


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
    truth : array-like of shape (n_samples,), optional
        Adds purity, the Rand index and the adjusted Rand index.
    features : array-like of shape (n_samples, n_features), optional
        Adds the Davies-Bouldin index.
    **options
        Those that all methods take; see `consensus`.

    Returns
    -------
    Comparison
        Samples without a label are left out of every score.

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
        truth = on_index(truth, ensemble.index, "truth")
    if features is not None:
        features = rows_for(features, ensemble, "features")
    table = Comparison()
    table.results = {}
    for name in names:
        started = time.perf_counter()
        result = table.results[name] = METHODS[name](ensemble, n_clusters, **options)
        seconds = time.perf_counter() - started
        row: dict[str, Any] = {"method": name, "n_clusters": result.n_clusters}
        if truth is not None:
            scores = metrics.external_scores(
                truth, result, names=("purity", "rand", "adjusted_rand")
            )
            row.update(purity=scores["purity"], rand=scores["rand"], ari=scores["adjusted_rand"])
        if features is not None:
            row["davies_bouldin"] = labelled_davies_bouldin(features, np.asarray(result))
        table.append(row | {"anmi": metrics.anmi(result, ensemble), "seconds": seconds})
    return table
