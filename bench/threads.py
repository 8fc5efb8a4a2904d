"""How whole calls speed up with threads."""

from collections.abc import Iterator
from functools import partial

from sklearn.datasets import make_blobs
from threadpoolctl import threadpool_limits

import consensa as cs
from consensa import metrics

from .cases import EVERY_METHOD, Call
from .timing import milliseconds, print_table, seconds
from .workloads import planted


def _methods() -> Iterator[tuple[str, Call]]:
    yield "auto, n = 1e6, k = 300", partial(cs.consensus, planted(10**6, k=300)[0], 300)
    labels = planted(10**7)[0]
    for power in (4, 5, 6):
        yield f"auto, n = 1e{power}", partial(cs.consensus, labels[: 10**power], 10)
    yield "reading the input, n = 1e7", partial(cs.Ensemble, labels)
    for name, method in EVERY_METHOD.items():
        # The linkage works on all rows, and not on a coreset.
        power = 5 if name.startswith("majority_linkage") else 7
        yield f"{name}, n = 1e{power}", partial(method, labels[: 10**power], 10)


def _scores() -> Iterator[tuple[str, Call]]:
    a, b = planted(10**7, 2)[0].T.copy()
    yield "adjusted_rand_score, n = 1e7", partial(metrics.adjusted_rand_score, a, b)
    yield "pairwise, n = 1e5, m = 100", partial(metrics.pairwise, planted(10**5, 100)[0])
    yield "pac, n = 20,000, m = 100", partial(metrics.pac, planted(20_000, 100)[0])
    blobs = make_blobs(10**6, 16, centers=10, random_state=0)
    yield "davies_bouldin_score, n = 1e6", partial(metrics.davies_bouldin_score, *blobs)
    few = (array[:20_000] for array in blobs)
    yield "silhouette_score, n = 20,000", partial(metrics.silhouette_score, *few)


def _row(name: str, call: Call, counts: list[int]) -> list[str]:
    times = []
    for n_threads in counts:
        with threadpool_limits(n_threads):
            times.append(seconds(call))
    return [name, milliseconds(times[0]), *(f"{times[0] / taken:.1f}x" for taken in times[1:])]


def _table(calls: Iterator[tuple[str, Call]]) -> None:
    counts = [2**power for power in range(cs.runtime_info()["n_threads"].bit_length())]
    header = ["Call", "One thread, ms", *(f"{count} threads" for count in counts[1:])]
    print_table("Threads", header, (_row(name, call, counts) for name, call in calls))


def report() -> None:
    _table(_methods())


def report_scores() -> None:
    _table(_scores())
