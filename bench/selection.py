"""The choice of k and of the resolution: accuracy, false alarms and speed.

python -m bench.selection [subtypes] [noise] [resolutions] [speed]
The public sets need CONSENSA_DATA.
"""

import os
import sys
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import make_blobs

import consensa as cs
from consensa._solvers.neighbours import neighbour_graph

from . import peers
from .timing import milliseconds, print_table, seconds, times_faster

KS = range(2, 11)
ari = cs.metrics.adjusted_rand_score


def cohort(sizes: list[int], n_genes: int = 1000, n_factors: int = 0, seed: int = 0) -> Any:
    """Each subtype shifts 8% of the genes, and each factor correlates them all."""
    rng, truth = np.random.default_rng(seed), np.arange(len(sizes)).repeat(sizes)
    shifts = rng.choice([-1.5, 0, 1.5], (len(sizes), n_genes), p=[0.04, 0.92, 0.04])
    factors = rng.normal(size=(len(truth), n_factors)) * 0.3 / np.arange(1, n_factors + 1) ** 0.5
    noise = rng.normal(size=(len(truth), n_genes)) + factors @ rng.normal(size=(n_factors, n_genes))
    return shifts[truth] + noise, truth


NOISE = {
    "Gaussian, 100 x 1,000, flat spectrum": lambda rng: rng.normal(size=(100, 1000)),
    "Gaussian, 80 x 500, power law": lambda rng: rng.normal(size=(80, 500)) / np.arange(1, 501),
    "Gaussian, 100 x 1,000, 20 factors": lambda rng: cohort([100], 1000, 20, rng.integers(9999))[0],
    "Gaussian, 150 x 2, elongated": lambda rng: rng.normal(size=(150, 2)) * [1, 4],
    "uniform, 200 x 2": lambda rng: rng.random((200, 2)),
    "uniform, 200 x 5": lambda rng: rng.random((200, 5)),
    "uniform, 100 x 1,000": lambda rng: rng.random((100, 1000)),
}


def _family(name: str) -> dict[str, Any]:
    folder = Path(os.environ.get("CONSENSA_DATA", "")) / "families" / name
    return {path.stem: np.load(path) for path in sorted(folder.glob("*.npz"))}


def subtypes(n_seeds: int = 8) -> None:
    cohorts = {name: (data["X"], data["truth"]) for name, data in _family("expression").items()}
    cohorts["simulated, equal"] = cohort([25] * 4)
    cohorts["simulated, unequal"] = cohort([70, 30, 12, 8])
    cohorts["simulated, correlated"] = cohort([40, 35, 25], n_factors=20)
    rows = []
    for name, (X, truth) in cohorts.items():
        found = [cs.select_k(X, KS, random_state=seed) for seed in range(n_seeds)]
        score = float(np.mean([ari(truth, selection.labels) for selection in found]))
        rows.append((name, len(set(truth)), " ".join(str(s.best_k) for s in found), score))
    print_table("select_k", ["set", "classes", "k, by seed", "mean ARI"], rows)


def noise(n_noises: int = 100) -> None:
    rows = []
    with warnings.catch_warnings(action="ignore", category=cs.ConsensusWarning):
        for name, draw in NOISE.items():
            noises = map(draw, map(np.random.default_rng, range(1000, 1000 + n_noises)))
            ks = [cs.select_k(X, KS, n_resamples=2).best_k for X in noises]
            rows.append((name, ks.count(1) / n_noises))
    print_table("select_k on noise", ["data", "share with k = 1"], rows)


def resolutions() -> None:
    rows = []
    for name, data in _family("sweeps").items():
        found = cs.select_resolution(neighbour_graph(data["X"], 15), np.linspace(0.1, 2, 20))
        known = data["truth"] >= 0
        rows.append((name, found.best_resolution, ari(data["truth"][known], found.labels[known])))
    mean = [("mean", "", float(np.mean([row[2] for row in rows])))] if rows else []
    print_table("select_resolution", ["set", "resolution", "ARI"], rows + mean)


def report(sizes: tuple[int, ...] = (5000, 50_000, 200_000)) -> None:
    X = cohort([25] * 4)[0]
    calls = {
        f"100 x 1,000, {clusterer}, {distance}": partial(
            cs.select_k, X, KS, clusterer, distance=distance
        )
        for clusterer, distance in [
            ("kmeans", "euclidean"), ("pam", "euclidean"), ("hierarchical", "pearson"),
        ]
    }  # fmt: skip
    blobs = {n: make_blobs(n, 10, centers=5, random_state=0)[0] for n in sizes}
    calls |= {f"{n:,} x 10": partial(cs.select_k, X, KS) for n, X in blobs.items()}
    rows = [(name, milliseconds(seconds(call))) for name, call in calls.items()]
    print_table("select_k, k from 2 to 10, with the test", ["input", "ms"], rows)

    if peer := peers.load("pyckmeans"):
        X = blobs[sizes[0]]
        theirs = seconds(lambda: peer(X, 5))
        one = seconds(lambda: cs.select_k(X, [5], n_resamples=20, n_references=0))
        every = seconds(lambda: cs.select_k(X, KS, n_resamples=20))
        rows = [
            ("k = 5, no test", times_faster(theirs / one)),
            ("nine k with the test, against nine times k = 5", times_faster(9 * theirs / every)),
        ]
        print_table(f"Against pyckmeans, n = {len(X):,}, 20 resamples", ["call", "faster"], rows)


if __name__ == "__main__":
    parts = {"subtypes": subtypes, "noise": noise, "resolutions": resolutions, "speed": report}
    for part in sys.argv[1:] or parts:
        parts[part]()
