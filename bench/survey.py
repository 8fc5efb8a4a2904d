"""Every public function over shapes that nobody tuned for, ranked to show the slow corners."""

import warnings
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

import consensa as cs
from consensa import metrics
from consensa._checks import TooLarge
from consensa.methods.dispatch import METHODS

from . import peers
from .cases import Call, ensemble
from .timing import milliseconds, print_table, seconds, times_faster

_N_SHOWN = 12


def _with_ids(labels: np.ndarray) -> np.ndarray:
    labels[:, :2] = np.random.default_rng(0).integers(len(labels), size=(len(labels), 2))
    return labels


def _sorted(labels: np.ndarray) -> np.ndarray:
    return labels[labels[:, 0].argsort()]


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
}
FORMS: dict[str, Call] = {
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


def _column(data: Any, j: int) -> Any:
    return data.iloc[:, j] if hasattr(data, "iloc") else data[:, j]


def _calls(data: Any, k: int, every_method: bool) -> Iterator[tuple[str, int, Call, Call | None]]:
    """Each function's name, the members that it reads, our call and a peer's."""
    m, a, b = data.shape[1], _column(data, 0), _column(data, 1)
    modes, hbgf = peers.load("kluster-fudge"), peers.load("cchbgf")
    for name in METHODS if every_method else ["auto"]:
        peer = hbgf if name in ("cspa", "mcla", "hbgf", "lwgp") and k < 500 else None
        peer = modes if name in ("auto", "ivc", "ipvc", "majority_vote") else peer
        ours = partial(cs.consensus, data, k, method=name, sample_axis=0)
        yield name, m, ours, peer and partial(peer, np.asarray(data), k)
    result = cs.ipvc(data, k, sample_axis=0)
    yield "auto, k chosen", m, partial(cs.consensus, data, sample_axis=0), None
    yield "LabelConsensus", m, partial(cs.LabelConsensus(k).fit, data), None
    yield "predict", m, partial(result.predict, data), None
    yield "confidence", m, partial(result.predict_confidence, data), None
    yield "align", 2, partial(cs.align, result, _column(data, -1)), None
    for name in ("rand_distance", "anmi", "member_agreement", "cluster_agreement"):
        yield name, m, partial(getattr(metrics, name), result, data), None
    if m < 1000:
        yield "pairwise", m * m // 2, partial(metrics.pairwise, data), None
    for name in ("adjusted_rand_score", "normalized_mutual_info_score", "v_measure_score"):
        yield (
            name,
            2,
            partial(getattr(metrics, name), a, b),
            partial(peers.load(f"sklearn:{name}"), a, b),
        )
    yield "external_scores", 2, partial(metrics.external_scores, a, b), None


def cells() -> Iterator[tuple[str, str, float, float, float]]:
    """Function, input, seconds, nanoseconds a label, and the peer's time over ours."""
    inputs = SHAPES | {name: ensemble(1e5, 12, form, m=13) for name, form in FORMS.items()}
    for shape, make in inputs.items():
        data, k = make()
        peer_times: dict[Any, float] = {}
        for name, m, ours, peer in _calls(data, k, shape in SHAPES):
            try:
                taken = seconds(ours, 0.02)
            except TooLarge:
                continue
            if peer and peer.func not in peer_times:
                peer_times[peer.func] = seconds(peer, 0.02)
            ratio = peer_times[peer.func] / taken if peer else np.inf
            yield name, shape, taken, 1e9 * taken / (len(data) * m), ratio


def report() -> None:
    with warnings.catch_warnings(action="ignore"):
        found = list(cells())
    header = ["Function", "Input", "ms", "ns a label", "Against the peer"]
    for title, key in [("time a label", lambda c: -c[3]), ("ratio to a peer", lambda c: c[4])]:
        rows = [
            [
                *cell[:2],
                milliseconds(cell[2]),
                f"{cell[3]:,.0f}",
                times_faster(cell[4]) if cell[4] < np.inf else "",
            ]
            for cell in sorted(found, key=key)[:_N_SHOWN]
        ]
        print_table(f"Survey of {len(found)} cells: the worst by {title}", header, rows)
