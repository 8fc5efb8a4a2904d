"""The scores of labels and of features."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import make_blobs

from consensa import metrics

from ..workloads import planted
from .case import Call, Case, ensemble


def scores(*names: str) -> dict[str, Call]:
    return {name: getattr(metrics, name) for name in names}


def like_sklearn(title: str, make: Call, name: str, **options: Any) -> Case:
    def drive(score: Call) -> Call:
        return partial(score, **options)

    return Case(title, make, {name: drive(getattr(metrics, name))}, (f"sklearn:{name}",), drive)


def vectors(n: float, k: int = 10, form: Call = lambda labels: labels, **shape: Any) -> Call:
    return lambda: tuple(form(member.copy()) for member in planted(int(n), 2, k, **shape)[0].T)


def blobs(n: float, dtype: Any = np.float64) -> tuple[np.ndarray, np.ndarray]:
    X, labels = make_blobs(int(n), 16, centers=10, random_state=0)
    return X.astype(dtype), labels


def words(n: int) -> tuple[Any, np.ndarray]:
    return sparse.random(n, 2000, 0.01, "csr", random_state=0), np.arange(n) % 10


def over_pairs(score: Call) -> Call:
    return lambda labels, _: [score(a, b) for a, b in combinations(labels.T.copy(), 2)]


ARI, SKLEARN_ARI = scores("adjusted_rand_score", "pair_counts"), ("sklearn:adjusted_rand_score",)
AMI, DB = "adjusted_mutual_info_score", "davies_bouldin_score"
OF_LABELS = [
    Case("n = 1,000", vectors(1e3), ARI, ("genieclust",)),
    Case("n = 1e7", vectors(1e7), ARI, ("genieclust",)),
    Case("n = 1e7, k = 1000", vectors(1e7, 1000), ARI, ("genieclust",)),
    Case("n = 1e7, to scikit-learn", vectors(1e7), ARI, SKLEARN_ARI),
    Case("n = 1e6, strings", vectors(1e6, form=lambda x: x.astype("U4")), ARI, SKLEARN_ARI),
    Case("n = 1e6, sparse int64", vectors(1e6, form=lambda x: x * 10**15), ARI, SKLEARN_ARI),
    like_sklearn("n = 1e6, NMI", vectors(1e6), "normalized_mutual_info_score"),
    like_sklearn("n = 1e6, AMI", vectors(1e6), AMI),
    like_sklearn("n = 1e5, AMI, k = 1000", vectors(1e5, 1000), AMI),
    Case(
        "n = 1e5, m = 100",
        ensemble(1e5, m=100),
        {"pairwise": lambda labels, _: metrics.pairwise(labels)},
        ("genieclust",),
        over_pairs,
    ),
]
OF_FEATURES = [
    like_sklearn("n = 1e6, d = 16, float64", partial(blobs, 1e6), DB),
    like_sklearn("n = 1e6, d = 16, float32", partial(blobs, 1e6, np.float32), DB),
    *(
        like_sklearn(
            f"n = 20,000, d = 16, {metric}", partial(blobs, 2e4), "silhouette_score", metric=metric
        )
        for metric in ("euclidean", "cosine", "sqeuclidean")
    ),
    like_sklearn(
        "10,000 x 2,000, sparse, cosine",
        partial(words, 10_000),
        "silhouette_score",
        metric="cosine",
    ),
]
BY_ENTITY = scores("bcubed", "pair_scores", "element_centric", "matched_accuracy")
OF_RECORDS = [
    *(
        Case(
            f"n = 200,000, k = n / 4, {name}",
            vectors(2e5, 50_000, pd.Series),
            scores(name),
            (f"er-evaluation:{name}",),
        )
        for name in ("bcubed", "pair_scores")
    ),
    *(Case(f"n = 4e6, k = {k:,}", vectors(4e6, k), BY_ENTITY, ("our ARI",)) for k in (10, 10**6)),
    Case(
        "n = 400,000, k = n / 4, unrelated",
        vectors(4e5, 10**5, redrawn=1),
        scores("matched_accuracy"),
        ("our ARI",),
    ),
]

GROUPS = {"scores": OF_LABELS, "feature-scores": OF_FEATURES, "record-scores": OF_RECORDS}
