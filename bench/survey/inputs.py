"""The survey's inputs: shapes of ensembles, forms of labels, and shapes of features."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import polars as pl
from sklearn.datasets import make_blobs

from ..cases import Call, drawn, ensemble
from ..workloads import dependent, records, singles


def _with_ids(labels: np.ndarray) -> np.ndarray:
    labels[:, :2] = np.random.default_rng(0).integers(len(labels), size=(len(labels), 2))
    return labels


def _sorted(labels: np.ndarray) -> np.ndarray:
    return labels[labels[:, 0].argsort()]


def _sliced(n: int, k: int, m: int) -> tuple[np.ndarray, int]:
    """Members that cut a line at random places, and so are far from independent."""
    rng = np.random.default_rng(0)
    place = rng.random(n)
    cuts = (np.sort(rng.random(rng.integers(k, 3 * k))) for _ in range(m))
    return np.column_stack([own.searchsorted(place) for own in cuts]), k


def _blobs(n: int, d: int, k: int, form: Call = np.asarray) -> Callable[[], tuple]:
    def make() -> tuple:
        X, labels = make_blobs(n, d, centers=k, random_state=0)
        return form(X), labels, k

    return make


SHAPES = {
    "n = 100": ensemble(100, 3, m=5),
    "n = 3,000": ensemble(3000, 6, m=33),
    "n = 1e7": ensemble(1e7, 4, m=5),
    "m = 2": ensemble(3e5, 7, m=2),
    "m = 10,000": ensemble(200, 6, m=10_000),
    "k = 2": ensemble(3e5, 2),
    "k = 300": ensemble(6e4, 300),
    "k = 2,000": ensemble(6e4, 2000, m=8),
    "members of n clusters": ensemble(5e4, 7, _with_ids, m=9),
    "80% redrawn": ensemble(2e5, 12, redrawn=0.8),
    "skewed, sorted": ensemble(3e5, 12, _sorted, decay=0.6, redrawn=0.02),
    "half missing": ensemble(3e5, 12, missing=0.5),
    "slices of a line": lambda: _sliced(200_000, 15, 25),
    "dependent, n = 2,500": drawn(dependent, 2500),
    "dependent, n = 250,000": drawn(dependent, 2.5e5),
    "records": drawn(records, 6e4, 6),
    "3% singletons": drawn(singles, 7e4, 0.03),
}
_FORMS: dict[str, Call] = {
    "floats": lambda x: x.astype(float),
    "huge integers": lambda x: x * 10**12,
    "strided": lambda x: x.repeat(2, axis=1)[:, ::2],
    "strings": lambda x: x.astype("U3"),
    "objects": lambda x: x.astype(str).astype(object),
    "pandas strings": lambda x: pd.DataFrame(x).astype(str),
    "categoricals": lambda x: pd.DataFrame(x).astype("category"),
    "polars": pl.DataFrame,
    "polars strings": lambda x: pl.DataFrame(x).cast(pl.String),
}
FORMS = {name: ensemble(1e5, 12, form, m=13) for name, form in _FORMS.items()}
FEATURES = {
    "features, n = 100": _blobs(100, 4, 3),
    "features, n = 50,000": _blobs(50_000, 6, 5),
    "features, d = 500": _blobs(2000, 500, 4),
    "features, k = 300": _blobs(6000, 5, 300),
    "features, a frame": _blobs(5000, 12, 7, pd.DataFrame),
}
