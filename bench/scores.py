"""The scores beside scikit-learn, genieclust and er-evaluation: python -m bench.scores"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import metrics as sklearn
from sklearn.datasets import make_blobs

from consensa import metrics

from .timing import milliseconds, print_table, seconds, times_faster
from .workloads import planted

Case = tuple[str, Any, str, Any, tuple[Any, ...]]


def silhouettes(scale: float) -> Iterator[Case]:
    n = int(20_000 * scale)
    X, labels = make_blobs(n, 16, centers=10, random_state=0)
    words = sparse.random(n // 2, 2000, 0.01, "csr", random_state=0)
    for metric, features in [
        ("euclidean", X),
        ("cosine", X),
        ("sqeuclidean", X),
        ("cosine", words),
    ]:
        rows, d = features.shape
        ours, peer = (partial(m.silhouette_score, metric=metric) for m in (metrics, sklearn))
        title = f"silhouette, {metric}, {rows:,} x {d:,}" + ", sparse" * sparse.issparse(features)
        yield title, ours, "scikit-learn", peer, (features, labels[:rows])


def rand_indices(scale: float) -> Iterator[Case]:
    from genieclust.compare_partitions import adjusted_rand_score

    for n, k in [(1000, 10), (int(1e7 * scale), 10), (int(1e7 * scale), 1000)]:
        pair = tuple(member.copy() for member in planted(n, 2, k)[0].T)
        title = f"ARI, n = {n:,}, k = {k:,}"
        yield title, metrics.adjusted_rand_score, "genieclust", adjusted_rand_score, pair


def linkages(scale: float) -> Iterator[Case]:
    import er_evaluation as er

    def theirs(*scores: Any) -> Any:
        return lambda truth, found: [score(found, truth) for score in scores]

    # Its B-cubed is a mean over entities, not over records: other values, from the same work.
    n = int(200_000 * scale)
    pair = tuple(pd.Series(member.copy()) for member in planted(n, 2, n // 4)[0].T)
    for score, peer in [
        (metrics.bcubed, theirs(er.b_cubed_precision, er.b_cubed_recall)),
        (metrics.pair_scores, theirs(er.pairwise_precision, er.pairwise_recall)),
    ]:
        yield f"{score.__name__}, n = {n:,}, k = n / 4", score, "er-evaluation", peer, pair


def beside_the_ari(scale: float) -> Iterator[Case]:
    n = int(4e6 * scale)
    for k in (10, n // 4):
        pair = tuple(member.copy() for member in planted(n, 2, k)[0].T)
        for name in ("bcubed", "pair_scores", "element_centric", "matched_accuracy"):
            title = f"{name}, n = {n:,}, k = {k:,}"
            yield title, getattr(metrics, name), "our ARI", metrics.adjusted_rand_score, pair
    pair = tuple(np.random.default_rng(0).integers(n // 40, size=(2, n // 10)))
    title = f"matched_accuracy, n = {n // 10:,}, k = n / 4, unrelated"
    yield title, metrics.matched_accuracy, "our ARI", metrics.adjusted_rand_score, pair


def report(scale: float = 1.0) -> None:
    def row(title: str, ours: Any, peer_name: str, peer: Any, data: tuple[Any, ...]) -> list[str]:
        own, other = (seconds(partial(call, *data), budget=0.15) for call in (ours, peer))
        return [title, milliseconds(own), peer_name, milliseconds(other), times_faster(other / own)]

    groups = (silhouettes, rand_indices, linkages, beside_the_ari)
    rows = (row(*case) for group in groups for case in group(scale))
    print_table("Scores", ["Case", "ms", "Peer", "Its ms", "Times faster"], rows)


if __name__ == "__main__":
    report()
