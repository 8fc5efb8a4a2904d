"""What a result offers beyond its labels: how well it foretells moves, and what it costs."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

import consensa as cs

from .datasets import files
from .timing import milliseconds, print_table, seconds
from .workloads import planted, records


def split_pools(
    method: str, k_given: bool, n_draws: int
) -> Iterator[tuple[cs.Consensus, np.ndarray]]:
    """Yield the result of 20 members of a pool, and the samples that 20 others would move."""
    for path in files("pools"):
        with np.load(path) as pool:
            members, k = pool["members"], len(np.unique(pool["truth"])) if k_given else None
        for seed in range(n_draws if members.shape[1] >= 40 else 0):
            rng = np.random.default_rng(seed)
            columns = rng.permutation(members.shape[1])[:40].reshape(2, 20)
            rows = members[rng.permutation(len(members))]
            one, other = (cs.consensus(rows[:, half], k, method=method) for half in columns)
            yield one, cs.align(other, one, surplus="new") != one.labels


def _mean_auc(scores: list[np.ndarray], moved: list[np.ndarray]) -> float:
    return np.mean([roc_auc_score(~m, s) for s, m in zip(scores, moved, strict=True) if m.any()])


def _confidence_row(method: str, k_given: bool, n_draws: int) -> list[object]:
    results, moved = zip(*split_pools(method, k_given, n_draws), strict=True)
    confidence = [result.confidence for result in results]
    movers = [c[m] for c, m in zip(confidence, moved, strict=True) if m.any()]
    stayers = [c[~m] for c, m in zip(confidence, moved, strict=True)]
    return [
        method + ("" if k_given else ", no k"),
        np.mean([np.mean(c > 0.9) for c in movers]),
        np.mean(np.concatenate(movers) > 0.9),
        np.mean([*map(np.median, stayers)]),
        np.median(np.concatenate(stayers)),
        _mean_auc(confidence, moved),
    ]


def report_confidence(n_draws: int = 5) -> None:
    cases = [("auto", False), *((m, True) for m in ("auto", "ivc", "ipvc", "hbgf", "lwea", "mcla"))]
    header = ["method", "movers above 0.9", "pooled", "stayers' median", "pooled", "AUC"]
    print_table("Confidence on split pools", header, (_confidence_row(*c, n_draws) for c in cases))


def report_stability(n_draws: int = 2) -> None:
    rows = []
    for k_given in True, False:
        results, moved = zip(*split_pools("auto", k_given, n_draws), strict=True)
        rows.append([k_given, _mean_auc([result.stability for result in results], moved)])
    print_table("Stability on split pools", ["k given", "AUC"], rows)


def _costs(name: str, data: np.ndarray, k: int | None, path: Path) -> list[str]:
    ensemble = cs.Ensemble(data)
    result = cs.consensus(ensemble, k)
    calls = [
        partial(cs.consensus, ensemble, k),
        partial(cs.consensus, ensemble, k, previous=result),
        partial(result.predict, ensemble),
        partial(result.predict_confidence, None),
        partial(result.save, path),
        partial(cs.load, path),
        partial(cs.transitions, result, data[:, 0]),
    ]
    return [name, *(milliseconds(seconds(call)) for call in calls)]


def report(n: int = 1_000_000) -> None:
    header = ["", "fit", "with previous", "predict", "confidence", "save", "load", "transitions"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.npz")
        rows = [
            _costs("planted", planted(n)[0], 10, path),
            _costs("records", records(n)[0], None, path),
        ]
    print_table(f"A result of {n:,} samples, in ms", header, rows)
