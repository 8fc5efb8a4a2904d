"""The consensus methods."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import consensa as cs

from .. import datasets
from ..workloads import dependent, records, singles
from .case import Call, Case, drawn, ensemble, methods, without_k


def with_frame(n: float) -> tuple[Any, ...]:
    labels, k = drawn(dependent, n)()
    return labels, k, pd.DataFrame(labels).add_prefix("m")


def ignoring_frame(function: Call) -> Call:
    return lambda labels, k, _: function(labels, k)


def pools(pattern: str) -> tuple[list[tuple[np.ndarray, int]]] | None:
    draws = [
        datasets.pool_draws(path)[0] for path in datasets.files("pools") if path.match(pattern)
    ]
    return ([(labels.astype(int), len(set(truth))) for labels, truth in draws],) if draws else None


def over_pools(function: Call) -> Call:
    return lambda draws: [function(labels, k) for labels, k in draws]


FASTEST = ("kluster-fudge", "sparse KMeans")
DEFAULT = methods("auto") | without_k("auto")
ESTIMATOR = {"LabelConsensus": lambda labels, k: cs.LabelConsensus(k).fit(labels)}
VOTES = methods("ivc", "ipvc", "ipc", "majority_vote", "auto")
CUTS = methods("cspa", "mcla", "hbgf", "lwgp", "hgpa", "eac", "lwea", "mixture", "median_partition")
INTERFACES = {name: ignoring_frame(call) for name, call in (DEFAULT | ESTIMATOR).items()} | {
    "pandas frame": lambda _, k, frame: cs.consensus(frame, k)
}

HEADLINE = [
    *(
        Case(
            f"dependent, n = {n:,.0f}", partial(with_frame, n), INTERFACES, FASTEST, ignoring_frame
        )
        for n in (100, 1e3, 1e4, 1e5, 1e6)
    ),
    Case("records, n = 1,000,000", drawn(records, 1e6), DEFAULT, ("SciPy components",)),
]
PLANTED = [
    Case(f"n = {n:,.0f}", ensemble(n), VOTES | DEFAULT | ESTIMATOR, FASTEST)
    for n in (1e3, 1e4, 1e5, 1e6)
]
SHAPES = [
    Case("k = 100", ensemble(2e5, 100), VOTES, FASTEST),
    Case("m = 200", ensemble(2e5, m=200), VOTES, FASTEST),
    Case("20% missing", ensemble(2e5, missing=0.2), VOTES, FASTEST),
    Case("Fortran order", ensemble(2e5, form=np.asfortranarray), VOTES, FASTEST),
    Case("list of vectors", ensemble(2e5, form=lambda x: list(x.T.copy())), VOTES, FASTEST),
    Case("pandas frame", ensemble(2e5, form=pd.DataFrame), VOTES, FASTEST),
]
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
]
MANY_CLUSTERS = [
    Case(
        "records, n = 1,000,000",
        drawn(records, 1e6),
        methods("ivc", "ipvc", "majority_vote", "eac")
        | without_k("majority_linkage", "median_partition"),
        ("SciPy components",),
    ),
    *(
        Case(f"1% singletons, n = {n:,.0f}", drawn(singles, n, 0.01), without_k("majority_linkage"))
        for n in (5e4, 1e5, 2e5)
    ),
]
# Where no other package ends in time, the yardstick is our plainest method.
CORNERS = [
    *(
        Case(
            f"dependent, n = {n:,.0f}",
            drawn(dependent, n),
            methods("eac", "lwea", "median_partition"),
            FASTEST,
        )
        for n in (1e3, 1e4, 1e5)
    ),
    Case(
        "1% singletons, n = 400,000",
        drawn(singles, 4e5, 0.01),
        methods("mcla", "lwea"),
        ("our ipvc",),
    ),
    Case("n = 20,000, m = 200", ensemble(2e4, m=200), methods("hbgf", "lwea"), FASTEST),
    Case("n = 20,000, m = 2,000", ensemble(2e4, m=2000), methods("hbgf", "lwea"), ("our ipvc",)),
    Case(
        "n = 100,000, k = 1,000, 70% redrawn",
        ensemble(1e5, 1000, redrawn=0.7),
        methods("mixture", "lwgp", "median_partition"),
        ("our ipvc",),
    ),
]

GROUPS = {
    "headline": HEADLINE,
    "consensus": PLANTED,
    "shapes": SHAPES,
    "others": OTHERS,
    "many-clusters": MANY_CLUSTERS,
    "corners": CORNERS,
}
