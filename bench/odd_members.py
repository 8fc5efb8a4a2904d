"""The cuts, linkages and mixture where they cost most: singletons, many members, many clusters."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import consensa as cs

from . import peers
from .timing import milliseconds, print_table, seconds, times_faster
from .workloads import dependent, planted, singles


def _rows(scale: float) -> Iterator[list[Any]]:
    def rows(n: int) -> int:
        return int(n * scale)

    linkages, k = [cs.eac, cs.lwea], rows(1000)
    cases: list[tuple[str, Any, int, list[Any], bool]] = [
        ("dependent", partial(dependent, rows(10_000)), 10, linkages, True),
        ("dependent", partial(dependent, rows(100_000)), 10, linkages, True),
        ("1% singletons", partial(singles, rows(400_000), 0.01), 10, [cs.mcla, cs.lwea], False),
        ("planted", partial(planted, rows(20_000), 200), 10, [cs.hbgf, cs.lwea], True),
        ("planted", partial(planted, max(rows(20_000), 2001), 2000), 10, [cs.hbgf, cs.lwea], False),
        ("70% redrawn", partial(planted, 100 * k, 20, k, 0.7), k, [cs.mixture, cs.lwgp], False),
    ]
    for name, make, n_clusters, methods, suits_peer in cases:
        labels, truth = make()
        peer = (suits_peer and peers.load("kluster-fudge")) or cs.ipvc
        yardstick = seconds(partial(peer, labels, n_clusters))
        for method in methods:
            taken = seconds(call := partial(method, labels, n_clusters))
            yield [
                name, f"{labels.shape[0]:,} x {labels.shape[1]:,}", n_clusters, method.__name__,
                milliseconds(taken), times_faster(yardstick / taken),
                "ipvc" if peer is cs.ipvc else "k-modes",
                cs.metrics.adjusted_rand_score(truth, call()),
            ]  # fmt: skip


def report(scale: float = 1) -> None:
    header = ["Workload", "Labels", "k", "Method", "ms", "Speed", "Against", "ARI"]
    print_table("Cuts, linkages and the mixture", header, _rows(scale))
