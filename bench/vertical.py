"""Consensus across sites that hold different attributes."""

import warnings

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

import consensa as cs
from consensa.metrics import adjusted_rand_score as ari

from .datasets import files, vertical_split
from .timing import print_table

N_SEEDS = 30
METHODS = ("weighted_vote", "ivc", "cspa", "hgpa", "mcla")


def _weightings(
    views: list[np.ndarray], labels: list[np.ndarray], truth: np.ndarray
) -> list[float]:
    k = len(set(truth))
    votes = [
        cs.weighted_vote(labels, k, views=views, weighting=w) for w in ("inverse", "calibrated")
    ]
    mean_member = np.mean([ari(truth, member) for member in labels])
    return [mean_member, *(ari(truth, vote) for vote in [cs.majority_vote(labels, k), *votes])]


def _comparison(
    views: list[np.ndarray], labels: list[np.ndarray], truth: np.ndarray
) -> pd.DataFrame:
    k, given = len(set(truth)), {"truth": truth, "features": np.hstack(views)}
    weights = cs.davies_bouldin_weights(views, labels)
    rows = cs.compare(labels, k, methods=METHODS[:1], weights=weights, **given)
    return pd.DataFrame(rows + cs.compare(labels, k, methods=METHODS[1:], **given))


def report() -> None:
    # A site with one binary attribute has fewer points than clusters.
    warnings.simplefilter("ignore", ConvergenceWarning)
    if not (paths := files("features")):
        return
    rows = []
    for name, n_noise in [("four real", 0), ("and three of noise", 3)]:
        scores = [
            [_weightings(*vertical_split(p, seed, n_noise)) for p in paths]
            for seed in range(N_SEEDS)
        ]
        rows += [[name, n, *np.mean(scores[:n], axis=(0, 1))] for n in (5, N_SEEDS)]
    print_table(
        "Mean ARI of the vote",
        ["Sites", "Seeds", "Mean site", "Equal", "Inverse", "Calibrated"],
        rows,
    )

    rows, columns = [], ["purity", "davies_bouldin", "rand", "anmi", "ari", "seconds"]
    for path in paths:
        runs = pd.concat(_comparison(*vertical_split(path, seed, 0)) for seed in range(5))
        means = runs.groupby("method", sort=False)[columns].mean()
        rows += [
            [path.stem, method, *x[:-1], f"{1e3 * x[-1]:.1f}"] for method, *x in means.itertuples()
        ]
    header = ["Data", "Method", "Purity", "Davies-Bouldin", "Rand", "ANMI", "ARI", "ms"]
    print_table("Methods on four real sites", header, rows)
