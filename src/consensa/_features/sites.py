"""Consensus across sites that hold different attributes of the same samples."""

import json
import math
import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._checks import one_of, positive_int, seed_from
from .._data.ensemble import Ensemble, numbered_labels
from .._data.factorize import factorize
from .._files import FilePath, atomic_write
from .._formats import check_version, expect, reading
from .._methods.site_weights import WEIGHTINGS, site_scores, weights_from
from .._solvers.kmeans import kmeans

FORMAT, VERSION = "consensa site report", 1


@dataclass(frozen=True, eq=False)
class SiteReport:
    """All that a site shares.

    Attributes
    ----------
    ids : list of str
    labels : ndarray of shape (n_samples,)
    davies_bouldin : float
        The labels' index on the site's attributes.
    null_davies_bouldin : float
        The index of k-means on structureless data of the same spread.
    """

    ids: list[str]
    labels: np.ndarray
    davies_bouldin: float
    null_davies_bouldin: float

    def save(self, path: FilePath) -> None:
        """Write the report as JSON, atomically."""
        with atomic_write(path) as file:
            file.write(self.to_bytes())

    def to_bytes(self) -> bytes:
        """Return the JSON that `save` writes and `parse` reads."""
        content = {
            "format": FORMAT,
            "version": VERSION,
            "davies_bouldin": None if math.isinf(self.davies_bouldin) else self.davies_bouldin,
            "null_davies_bouldin": self.null_davies_bouldin,
            "ids": self.ids,
            "labels": self.labels.tolist(),
        }
        return json.dumps(content, allow_nan=False).encode() + b"\n"

    @classmethod
    def load(cls, path: FilePath) -> "SiteReport":
        """Read a report that `save` wrote."""
        with open(path, "rb") as file:
            return cls.parse(file.read(), path)

    @classmethod
    def parse(cls, text: bytes, path: FilePath) -> "SiteReport":
        """Read a report from its bytes; errors name it `path`."""
        with reading(path, FORMAT):
            content = json.loads(text)
            check_version(content, FORMAT, VERSION, path)
            ids, labels = content["ids"], content["labels"]
            expect(type(ids) is list and set(map(type, ids)) == {str}, "ids")
            expect(len(set(ids)) == len(ids), "an id stands twice")
            expect(len(labels) == len(ids) and set(map(type, labels)) == {int}, "labels")
            expect(min(labels) >= -1, "labels")
            score, null = content["davies_bouldin"], float(content["null_davies_bouldin"])
            score = math.inf if score is None else float(score)
            expect(score >= 0 and 0 <= null < math.inf, "scores")
            return cls(ids, np.array(labels, np.int32), score, null)

    def __repr__(self) -> str:
        return (
            f"SiteReport({len(self.ids):,} samples, {self.labels.max() + 1} clusters, "
            f"davies_bouldin={self.davies_bouldin:.3f})"
        )


def _as_ids(ids: Any, n_samples: int) -> list[str]:
    numbers, names = numbered_labels(ids, n_samples, None, None, "ids")
    if numbers.min() < 0:
        raise ValueError(f"ids has no value for sample {numbers.argmin()}.")
    texts = [str(name) for name in names[numbers].tolist()]
    if len(set(texts)) < n_samples:
        raise ValueError(f"ids has {Counter(texts).most_common(1)[0][0]!r} more than once.")
    return texts


def site_report(
    X: Any,
    n_clusters: int | None = None,
    *,
    ids: Any = None,
    labels: Any = None,
    standardize: bool = True,
    random_state: Any = 0,
) -> SiteReport:
    """Cluster one site's attributes by k-means, and score the result for the vote.

    Parameters
    ----------
    X : array or data frame of shape (n_samples, n_features)
    n_clusters : int
    ids : array-like of shape (n_samples,)
        The samples' names across sites, compared as text. By default a pandas frame's index.
    labels : array-like of shape (n_samples,), optional
        The site's own clustering, in place of `n_clusters`.
    standardize : bool, default True
        Scale each attribute to unit variance first.
    random_state : int, NumPy generator or None, default 0

    Returns
    -------
    SiteReport

    Examples
    --------
    >>> report = cs.site_report([[0], [1], [4], [5]], 2, ids=["a", "b", "c", "d"])
    >>> report
    SiteReport(4 samples, 2 clusters, davies_bouldin=0.250)
    >>> report.save("north.json")
    """
    if (n_clusters is None) == (labels is None):
        raise TypeError("Give either n_clusters or labels.")
    index = X.index if hasattr(X, "iloc") else None
    if ids is None and (index is None or type(index).__name__ == "RangeIndex"):
        raise TypeError("ids is required: row numbers do not name a sample across sites.")
    points = np.array(X, np.float64)
    if points.ndim != 2 or not points.size or not np.isfinite(points).all():
        raise ValueError("X must be a 2-D array of finite numbers, samples by attributes.")
    names = _as_ids(np.asarray(index) if ids is None else ids, len(points))
    points -= points.mean(axis=0)
    spread = points.std(axis=0)
    points /= np.where(spread > 0, spread if standardize else spread.max(), 1)
    if labels is None:
        k = positive_int(n_clusters, "n_clusters")
        if not 1 < k < len(points):
            raise ValueError(f"n_clusters must be from 2 to {len(points) - 1}, not {k}.")
        # In order of id, so that the order of the rows changes nothing.
        order = np.argsort(names)
        rng = np.random.default_rng(seed_from(random_state))
        labels = kmeans(points[order], np.ones(len(points)), k, rng)[order.argsort()]
    numbers, _ = numbered_labels(labels, len(points), index, -1, "labels")
    return SiteReport(names, numbers, *site_scores(points, numbers))


def report_weights(reports: list[SiteReport], weighting: str) -> np.ndarray:
    scores = np.array([(r.davies_bouldin, r.null_davies_bouldin) for r in reports])
    weights = weights_from(scores, one_of(weighting, WEIGHTINGS, "weighting"))
    if not weights.any():
        raise ValueError("Every site has weight 0: none tells its own clusters apart.")
    return weights


def read_reports(
    reports: Iterable[SiteReport | FilePath], *, weighting: str = "calibrated"
) -> Ensemble:
    """Join sites' reports by id into a weighted ensemble.

    Parameters
    ----------
    reports : iterable of SiteReport or path
    weighting : {"calibrated", "inverse"}, default "calibrated"
        See `davies_bouldin_weights`.

    Returns
    -------
    Ensemble
        One member a site. Its ``index`` has all the ids, sorted as text; a site that lacks a
        sample has no vote on it.

    Examples
    --------
    >>> north = cs.site_report([[0], [1], [8], [9]], 2, ids=list("abcd"))
    >>> south = cs.site_report([[5], [0], [1]], 2, ids=list("dab"))
    >>> result = cs.weighted_vote(cs.read_reports([north, south]), 2)
    >>> result.index.tolist(), result.labels.tolist()
    (['a', 'b', 'c', 'd'], [0, 0, 1, 1])
    """
    if isinstance(reports, str | os.PathLike | SiteReport):
        reports = [reports]
    loaded = [r if isinstance(r, SiteReport) else SiteReport.load(r) for r in reports]
    if not loaded:
        raise ValueError("reports is empty.")
    rows, ids = factorize(np.array([x for r in loaded for x in r.ids], object), None, "ids")
    bounds = np.cumsum([len(report.ids) for report in loaded])
    if len(loaded) > 1 and len(ids) == len(rows):
        raise ValueError("The reports have no id in common: name the samples alike at every site.")
    order = ids.argsort()
    labels = np.full((len(loaded), len(ids)), -1, np.int32)
    for member, own, report in zip(labels, np.split(rows, bounds[:-1]), loaded, strict=True):
        member[own] = report.labels
    weights = report_weights(loaded, weighting)
    return Ensemble(
        labels.T[order], id=ids[order], sample_axis=0, weights=weights, missing_label=(-1,)
    )
