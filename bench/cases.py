"""The speed cases: an input, our calls on it, and the peers that do the same job."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs

import consensa as cs
from consensa import metrics

from . import datasets, peers
from .workloads import planted

Call = Callable[..., Any]


@dataclass(frozen=True)
class Case:
    """`make` returns the arguments of every call, or None if the data are not at hand."""

    name: str
    make: Callable[[], tuple[Any, ...] | None]
    ours: dict[str, Call]
    peers: tuple[str, ...]
    drive: Callable[[Call], Call] = field(default=lambda peer: peer)

    def peer(self, name: str) -> Call | None:
        function = peers.load(name)
        return None if function is None else self.drive(function)


def methods(*names: str) -> dict[str, Call]:
    return {name: partial(cs.consensus, method=name) for name in names}


def scores(*names: str) -> dict[str, Call]:
    return {name: getattr(metrics, name) for name in names}


def ensemble(n: float, k: int = 10, form: Call = lambda labels: labels, **shape: Any) -> Call:
    return lambda: (form(planted(int(n), k=k, **shape)[0]), k)


def vectors(n: float, k: int = 10, form: Call = lambda labels: labels) -> Call:
    return lambda: tuple(form(member.copy()) for member in planted(int(n), 2, k)[0].T)


def features(dtype: Any) -> tuple[np.ndarray, np.ndarray]:
    X, labels = make_blobs(1_000_000, 16, centers=10, random_state=0)
    return X.astype(dtype), labels


def pools(pattern: str) -> tuple[list[tuple[np.ndarray, int]]] | None:
    draws = [
        datasets.pool_draws(path)[0] for path in datasets.files("pools") if path.match(pattern)
    ]
    return ([(labels.astype(int), len(set(truth))) for labels, truth in draws],) if draws else None


def over_pools(function: Call) -> Call:
    return lambda draws: [function(labels, k) for labels, k in draws]


def over_pairs(score: Call) -> Call:
    return lambda labels, _: [score(a, b) for a, b in combinations(labels.T.copy(), 2)]


VOTES = methods("ivc", "ipvc", "ipc", "majority_vote", "auto")
FASTEST = ("kluster-fudge", "sparse KMeans")
INTERFACES = {
    "auto, k chosen": lambda labels, _: cs.consensus(labels),
    "LabelConsensus": lambda labels, k: cs.LabelConsensus(k).fit(labels),
}

CONSENSUS = [
    *(
        Case(f"n = {n:,.0f}", ensemble(n), VOTES | INTERFACES, FASTEST)
        for n in (1e3, 1e4, 1e5, 1e6)
    ),
    Case("k = 100", ensemble(2e5, 100), VOTES, FASTEST),
    Case("m = 200", ensemble(2e5, m=200), VOTES, FASTEST),
    Case("20% missing", ensemble(2e5, missing=0.2), VOTES, FASTEST),
    Case("Fortran order", ensemble(2e5, form=np.asfortranarray), VOTES, FASTEST),
    Case("list of vectors", ensemble(2e5, form=lambda x: list(x.T.copy())), VOTES, FASTEST),
    Case("pandas frame", ensemble(2e5, form=pd.DataFrame), VOTES, FASTEST),
]

CUTS = methods("cspa", "mcla", "hbgf", "lwgp", "hgpa", "eac", "lwea", "mixture", "median_partition")
OTHERS = [
    *(Case(f"n = {n:,.0f}", ensemble(n), CUTS, ("cchbgf",)) for n in (1e4, 1e6)),
    Case(
        "all real pools",
        partial(pools, "*"),
        {"auto": over_pools(cs.consensus)},
        ("cchbgf",),
        over_pools,
    ),
    Case(
        "pool LR",
        partial(pools, "LR.npz"),
        {"lwea": over_pools(cs.lwea)},
        ("n x n SciPy",),
        over_pools,
    ),
    Case(
        "n = 5,000, 20 resamples",
        lambda: (make_blobs(5000, 10, centers=5, random_state=0)[0], 5),
        {"select_k": lambda X, k: cs.select_k(X, [k], n_resamples=20, n_references=0)},
        ("pyckmeans",),
    ),
]

ARI, SKLEARN_ARI = scores("adjusted_rand_score", "pair_counts"), ("sklearn:adjusted_rand_score",)
AMI, NMI, DB = "adjusted_mutual_info_score", "normalized_mutual_info_score", "davies_bouldin_score"
SCORES = [
    Case("n = 1,000", vectors(1e3), ARI, ("genieclust",)),
    Case("n = 1e7", vectors(1e7), ARI, ("genieclust",)),
    Case("n = 1e7, k = 1000", vectors(1e7, 1000), ARI, ("genieclust",)),
    Case("n = 1e7, to scikit-learn", vectors(1e7), ARI, SKLEARN_ARI),
    Case("n = 1e6, strings", vectors(1e6, form=lambda x: x.astype("U4")), ARI, SKLEARN_ARI),
    Case("n = 1e6, sparse int64", vectors(1e6, form=lambda x: x * 10**15), ARI, SKLEARN_ARI),
    Case("n = 1e6, NMI", vectors(1e6), scores(NMI), (f"sklearn:{NMI}",)),
    Case("n = 1e6, AMI", vectors(1e6), scores(AMI), (f"sklearn:{AMI}",)),
    Case("n = 1e6, AMI, k = 1000", vectors(1e6, 1000), scores(AMI), (f"sklearn:{AMI}",)),
    Case("n = 1e6, d = 16, float64", partial(features, np.float64), scores(DB), (f"sklearn:{DB}",)),
    Case("n = 1e6, d = 16, float32", partial(features, np.float32), scores(DB), (f"sklearn:{DB}",)),
    Case(
        "n = 1e5, m = 100",
        ensemble(1e5, m=100),
        {"pairwise": lambda labels, _: metrics.pairwise(labels)},
        ("genieclust",),
        over_pairs,
    ),
]

GROUPS = {"consensus": CONSENSUS, "others": OTHERS, "scores": SCORES}
