"""Accuracy on ensembles as users make them, and on the synthetic workloads."""

import warnings
from pathlib import Path

import numpy as np

import consensa as cs
from consensa.metrics import adjusted_rand_score as ari

from .datasets import files
from .timing import print_table
from .workloads import dependent, records, singles

FAMILIES = ("algorithms", "sweeps", "density", "partial", "networks")
COLUMNS = ("Mean member", "Default, k given", "Default, no k", "Majority linkage")
_MOST_SHORTFALL = 0.05


def family_ari(truth: np.ndarray, labels: np.ndarray) -> float:
    """The ARI on the samples with a truth. A sample without a label is a cluster of its own."""
    labels = np.where(labels < 0, -1 - np.arange(len(labels)), labels)
    return ari(truth[truth >= 0], labels[truth >= 0])


def _results(members: np.ndarray, truth: np.ndarray) -> list[np.ndarray]:
    k = len(np.unique(truth[truth >= 0]))
    # Some sets have fewer distinct rows than classes.
    with warnings.catch_warnings(action="ignore", category=cs.ConsensusWarning):
        found = cs.consensus(members, k), cs.consensus(members), cs.majority_linkage(members)
    return [result.labels for result in found]


def _set_scores(path: Path) -> list[float]:
    with np.load(path) as data:
        members, truth = data["members"], data["truth"]
    # Elsewhere a member's -1 means noise; here, that it did not see the sample.
    seen = members >= 0 if path.parent.name == "partial" else np.ones(members.shape, bool)
    own = [family_ari(truth[rows], x[rows]) for x, rows in zip(members.T, seen.T, strict=True)]
    return [np.mean(own), *(family_ari(truth, labels) for labels in _results(members, truth))]


def report() -> None:
    scores = {
        family: {path.stem: _set_scores(path) for path in paths}
        for family in FAMILIES
        if (paths := files(f"families/{family}"))
    }
    print_table(
        "Mean ARI by family",
        ["Family", "Sets", *COLUMNS],
        ([name, len(sets), *np.mean([*sets.values()], axis=0)] for name, sets in scores.items()),
    )
    print_table(
        f"Sets where the default is more than {_MOST_SHORTFALL} below the mean member",
        ["Family", "Set", *COLUMNS],
        (
            [family, name, *row]
            for family, sets in scores.items()
            for name, row in sets.items()
            if min(row[1:3]) < row[0] - _MOST_SHORTFALL
        ),
    )


def report_workloads(n: int = 100_000) -> None:
    workloads = {
        "dependent": dependent(n),
        "records": records(n),
        "1% singletons": singles(n, 0.01),
    }
    rows = []
    for name, (members, truth) in workloads.items():
        f1 = [cs.metrics.pair_scores(truth, x).f1 for x in (*_results(members, truth), *members.T)]
        rows.append([name, np.mean(f1[3:]), *f1[:3]])
    print_table(f"Pair F1 at n = {n:,}", ["Workload", *COLUMNS], rows)
