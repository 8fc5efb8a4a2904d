"""Very many small clusters: the records workload, against a few lines of SciPy."""

from functools import partial

import numpy as np

import consensa as cs

from .timing import print_table, seconds
from .workloads import records, singles


def scipy_components(labels: np.ndarray) -> np.ndarray:
    """Sort each member, keep the neighbours that a majority joins, and take the components."""
    from scipy.sparse import coo_array, csgraph

    links = []
    for member in labels.T:
        order = member.argsort(kind="stable")
        pairs = np.stack([order[:-1], order[1:]])[:, np.diff(member[order]) == 0]
        votes = (labels[pairs[0]] == labels[pairs[1]]).sum(axis=1)
        links.append(pairs[:, 2 * votes > labels.shape[1]])
    ends = np.hstack(links)
    graph = coo_array((np.ones(ends.shape[1]), tuple(ends)), (len(labels),) * 2)
    return csgraph.connected_components(graph, directed=False)[1]


def report(n: int = 1_000_000) -> None:
    labels, truth = records(n)
    k, peer = int(truth.max()) + 1, seconds(partial(scipy_components, labels))
    calls = {
        "SciPy": partial(scipy_components, labels),
        "default": partial(cs.consensus, labels),
        "default, k given": partial(cs.consensus, labels, k),
        **{
            name: partial(cs.consensus, labels, k, method=name)
            for name in ("ivc", "ipvc", "majority_vote", "eac")
        },
        **{
            name: partial(cs.consensus, labels, method=name)
            for name in ("majority_linkage", "median_partition")
        },
    }
    rows = []
    for name, call in calls.items():
        time = peer if name == "SciPy" else seconds(call)
        rows.append([name, 1000 * time, peer / time, cs.metrics.pair_scores(truth, call()).f1])
    print_table(f"{n:,} records", ["", "ms", "times SciPy", "pair F1"], rows)

    sizes = [n // 20, n // 10, n // 5]
    times = [seconds(partial(cs.majority_linkage, singles(size, 0.01)[0])) for size in sizes]
    rows = [[size, 1000 * time] for size, time in zip(sizes, times, strict=True)]
    print_table("majority_linkage with 1% singletons", ["n", "ms"], rows)


if __name__ == "__main__":
    report()
