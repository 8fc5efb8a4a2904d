"""The choice of k from features."""

from functools import partial

import numpy as np
from sklearn.datasets import make_blobs

import consensa as cs

from ..workloads import cohort
from .case import Case

KS = range(2, 11)


def blobs(n: int) -> tuple[np.ndarray]:
    return (make_blobs(n, 10, centers=5, random_state=0)[0],)


SELECT_K = [
    Case(
        "100 x 1,000, nine k",
        lambda: cohort([25] * 4)[:1],
        {
            "kmeans": partial(cs.select_k, ks=KS),
            "pam": partial(cs.select_k, ks=KS, clusterer="pam"),
            "hierarchical": partial(
                cs.select_k, ks=KS, clusterer="hierarchical", distance="pearson"
            ),
        },
    ),
    *(
        Case(f"{n:,} x 10, nine k", partial(blobs, n), {"select_k": partial(cs.select_k, ks=KS)})
        for n in (5000, 50_000, 200_000)
    ),
    Case(
        "5,000 x 10, 20 resamples; the peer tries one k",
        partial(blobs, 5000),
        {
            "one k, no test": partial(cs.select_k, ks=[5], n_resamples=20, n_references=0),
            "nine k with the test": partial(cs.select_k, ks=KS, n_resamples=20),
        },
        ("pyckmeans",),
        lambda peer: partial(peer, k=5),
    ),
]

GROUPS = {"select-k": SELECT_K}
