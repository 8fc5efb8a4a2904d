"""Public data sets, read from the folder that CONSENSA_DATA names, and the protocols on them.

The folder holds pools/*.npz (`members`, `truth`), features/*.npz (`X`, `truth`) and
families/*/*.npz (`members` or `X`, and `truth`).
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import scale

N_DRAWS = 5


def files(kind: str) -> list[Path]:
    folder = os.environ.get("CONSENSA_DATA")
    return sorted(Path(folder, kind).glob("*.npz")) if folder else []


def draws(members: np.ndarray, truth: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Twenty members of a pool at a time, with the rows shuffled."""
    for seed in range(N_DRAWS):
        rng = np.random.default_rng(seed)
        columns = rng.choice(members.shape[1], min(20, members.shape[1]), replace=False)
        rows = rng.permutation(len(members))
        yield np.ascontiguousarray(members[rows][:, columns]), truth[rows]


def pool_draws(path: Path) -> list[tuple[np.ndarray, np.ndarray]]:
    with np.load(path) as pool:
        return list(draws(pool["members"], pool["truth"]))


def vertical_split(
    path: Path, seed: int, n_noise_sites: int
) -> tuple[list[np.ndarray], list[np.ndarray], np.ndarray]:
    """Deal the attributes to four sites, which each run k-means. Return views, labels and truth."""
    rng = np.random.default_rng(seed)
    with np.load(path) as data:
        rows = rng.permutation(len(data["X"]))[:2000]
        X, truth = scale(data["X"][rows].astype(float)), data["truth"][rows]
    views = [X[:, columns] for columns in np.array_split(rng.permutation(X.shape[1]), 4)]
    views += [rng.standard_normal((len(X), rng.integers(1, 6))) for _ in range(n_noise_sites)]
    clusterer = KMeans(len(np.unique(truth)), n_init=3, random_state=seed)
    return views, [clusterer.fit_predict(view) for view in views], truth
