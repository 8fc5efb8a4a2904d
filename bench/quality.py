"""Mean ARI of each method on real pools, on pools made here, and on planted ensembles."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.datasets import load_digits
from sklearn.metrics import roc_auc_score

import consensa as cs
from consensa.metrics import adjusted_rand_score as ari

from . import datasets, peers
from .cases import EVERY_METHOD
from .timing import print_table
from .workloads import miscounted, planted

Draws = list[tuple[np.ndarray, np.ndarray]]

PLANTED: dict[str, dict[str, Any]] = {
    "70% redrawn": {"redrawn": 0.7},
    "falling sizes": {"redrawn": 0.4, "decay": 0.6},
    "14 random members": {"redrawn": [1] * 14 + [0.3] * 6},
}


def mean_ari(method: Callable[..., Any], draws: Draws) -> float:
    return float(np.mean([ari(truth, method(labels, len(set(truth)))) for labels, truth in draws]))


def unequal_pools() -> Iterator[Draws]:
    """k-means pools on feature sets whose classes are thinned to sizes that fall as 0.65**i."""
    rng = np.random.default_rng(7)
    for path in datasets.files("features"):
        with np.load(path) as data:
            X, truth = data["X"].astype(float), data["truth"]
        classes = rng.permutation(np.unique(truth))
        rows = [np.flatnonzero(truth == name) for name in classes]
        kept = np.concatenate(
            [own[: max(8, int(len(own) * 0.65**i))] for i, own in enumerate(rows)]
        )
        members = cs.make_ensemble(X[kept], n_members=40, random_state=7).to_numpy()
        yield list(datasets.draws(members, truth[kept]))


def _contenders() -> dict[str, Callable[..., Any]]:
    runs = {name: f for name, f in EVERY_METHOD.items() if name not in ("ipc", "weighted_vote")}
    runs["auto, no k"] = lambda labels, _: cs.consensus(labels)
    return runs | {name: f for name in ("cchbgf", "kluster-fudge") if (f := peers.load(name))}


def _mean_aris(sets: list[Draws]) -> dict[str, list[float]]:
    with warnings.catch_warnings(action="ignore"):
        return {name: [mean_ari(f, draws) for draws in sets] for name, f in _contenders().items()}


def _shares_with_k_found(merging: bool) -> tuple[float, float]:
    """Of 100 ensembles, the shares where the default, and the median member, have the true k."""
    rng, found = np.random.default_rng(1), []
    for seed in range(100):
        k, imbalance = int(rng.integers(4, 51)), rng.choice([1, 3, 10, 30, 100])
        decay = imbalance ** (-1 / (k - 1))
        n = int(rng.choice([30, 100]) * imbalance * (decay ** np.arange(k)).sum()) + k
        labels, _ = planted(n, k=k, redrawn=rng.choice([0.1, 0.3, 0.5]), decay=decay, seed=seed)
        ensemble = cs.Ensemble(miscounted(labels, merging, seed))
        found.append([cs.consensus(ensemble).n_clusters == k, np.median(ensemble.n_clusters) == k])
    return tuple(np.mean(found, axis=0))


def _confidence_auc(seed: int) -> float:
    labels, truth = planted(2000, redrawn=0.7, seed=seed)
    result = cs.consensus(labels, 10)
    return roc_auc_score(cs.align(result, truth) == truth, result.confidence)


def _digits(seed: int) -> float:
    digits = load_digits()
    return ari(
        digits.target, cs.ConsensusClustering(None, 10, random_state=seed).fit_predict(digits.data)
    )


def _median_gaps() -> Iterator[list[Any]]:
    for path in datasets.files("pools"):
        with np.load(path) as pool:
            members = pool["members"]
        if members.shape[1] >= 500:
            draws = cs.Ensemble(members, sample_axis=0)
            for loss, metric in [("rand", "rand_distance"), ("vi", "variation_of_information")]:
                score = partial(cs.metrics.member_agreement, ensemble=draws, metric=metric)
                best = min(score(draw).mean() for draw in members.T[:500])
                found = cs.median_partition(draws, loss=loss)
                yield [
                    path.stem,
                    draws.n_members,
                    loss,
                    found.n_clusters,
                    f"{found.objective:.4f}",
                    f"{best:.4f}",
                ]


def report_pools() -> None:
    if not (pools := {path.stem: datasets.pool_draws(path) for path in datasets.files("pools")}):
        return
    scores = _mean_aris([*pools.values()])
    print_table(
        "Real pools", ["Method", "Mean ARI"], ((name, np.mean(x)) for name, x in scores.items())
    )
    shown = [name for name in ("auto", "lwea", "mcla", "hbgf", "ipvc", "cchbgf") if name in scores]
    print_table(
        "Mean ARI by pool", ["Pool", *shown], zip(pools, *map(scores.get, shown), strict=True)
    )


def report_unequal() -> None:
    made = [[planted(2000, seed=seed, **shape) for seed in range(5)] for shape in PLANTED.values()]
    rows = (
        [name, *x[: len(made)], np.mean(x[len(made) :]) if x[len(made) :] else ""]
        for name, x in _mean_aris([*made, *unequal_pools()]).items()
    )
    print_table("Mean ARI", ["Method", *PLANTED, "Unequal classes"], rows)


def report_checks() -> None:
    print_table(
        "Share of 100 planted ensembles whose k is found",
        ["Members", "The default", "The median member"],
        [
            ("split clusters", *_shares_with_k_found(False)),
            ("merge clusters", *_shares_with_k_found(True)),
        ],
    )
    checks = [
        (
            "AUC of confidence for right labels, 70% redrawn",
            np.mean([*map(_confidence_auc, range(5))]),
        ),
        ("ARI of ConsensusClustering on digits", np.mean([*map(_digits, range(5))])),
    ]
    print_table("The default method", ["Check", "Value"], checks)


def report_medians() -> None:
    header = ["MCMC pool", "Draws", "Loss", "k", "Median partition", "Best of 500 draws"]
    print_table("Mean loss to all draws", header, _median_gaps())
