"""The choice of k and of the resolution: accuracy and false alarms."""

import warnings
from typing import Any

import numpy as np

import consensa as cs

from .cases.features import KS
from .datasets import files
from .timing import print_table
from .workloads import cohort, neighbour_graph

ari = cs.metrics.adjusted_rand_score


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
    return {path.stem: np.load(path) for path in files(f"families/{name}")}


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
