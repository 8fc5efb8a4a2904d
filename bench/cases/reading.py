"""Reading input, beside what pandas or NumPy take for the same step."""

from functools import partial

import numpy as np
import pandas as pd

import consensa as cs

from ..workloads import planted
from .case import Case

N = 200_000


def frame(n: int) -> pd.DataFrame:
    return pd.DataFrame(planted(n, 10)[0]).add_prefix("m").add_prefix("s", axis=0)


def series() -> tuple[list[pd.Series]]:
    return (
        [column.sample(frac=0.9, random_state=j) for j, (_, column) in enumerate(frame(N).items())],
    )


def long_table() -> tuple[pd.DataFrame]:
    return (frame(N).rename_axis("id").reset_index().melt("id", var_name="run"),)


def shares() -> tuple[list[np.ndarray]]:
    return (list(np.random.default_rng(0).dirichlet(np.ones(10), (5, N))),)


READ = {"Ensemble": cs.Ensemble}
READ_LONG = {"from_long": partial(cs.Ensemble.from_long, sample="id", member="run", label="value")}
GROUPS = {
    "input": [
        Case("an array, n = 100", lambda: planted(100, 10)[:1], READ, ("pandas factorize",)),
        Case(f"a frame, n = {N:,}", lambda: (frame(N),), READ, ("pandas factorize",)),
        Case("Series by name", series, READ, ("pandas concat",)),
        Case("a long table", long_table, READ_LONG, ("pandas pivot",)),
        Case("soft members", shares, READ, ("NumPy argsort",)),
    ]
}
