"""Choose Leiden's resolution, by the stability of its clusters when cells are resampled."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from .._checks import check_fraction, positive_int, seed_from
from .._data.ensemble import Ensemble
from .._data.graphs import as_graph
from .._lazy import cached_property
from .._model.result import Consensus
from .._progress import advance, progress_bar
from .._scores.tables import cells_of
from .communities import Network
from .levels import consensus_at, frame_of, share_of


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ResolutionSelection:
    """The evidence for each resolution tried. Every dict is keyed by resolution, in rising order.

    Attributes
    ----------
    best_resolution : float
    labels : ndarray of shape (n_samples,)
        The consensus of the runs at `best_resolution`.
    index : pandas.Index, ndarray or None
        The nodes' names.
    n_clusters : dict of int
        Found on the whole graph.
    stability : dict of float
        The mean element-centric similarity between runs, on the cells that both have.
    score : dict of float
        Stability, discounted where the clusters are few, or nearly as many as the nodes.
    labels_by_resolution : dict of ndarray of shape (n_samples,)
    results : dict of Consensus
    ensembles : dict of Ensemble
        The run on the whole graph, then one for each resample.
    cluster_stability : dict of ndarray of shape (n_clusters,)
        Each cluster's best Jaccard index with a cluster of a resample, on average.
    """

    best_resolution: float
    index: Any
    n_clusters: dict[float, int]
    stability: dict[float, float]
    score: dict[float, float]
    ensembles: dict[float, Ensemble]
    _seed: int

    def _result(self, resolution: float) -> Consensus:
        return consensus_at(self.ensembles[resolution], self.n_clusters[resolution], self._seed)

    @cached_property
    def labels(self) -> np.ndarray:
        return self._result(self.best_resolution).labels

    @cached_property
    def results(self) -> dict[float, Consensus]:
        return {resolution: self._result(resolution) for resolution in self.ensembles}

    @property
    def labels_by_resolution(self) -> dict[float, np.ndarray]:
        return {resolution: result.labels for resolution, result in self.results.items()}

    @cached_property
    def cluster_stability(self) -> dict[float, np.ndarray]:
        return {
            resolution: _best_jaccard(labels, self.ensembles[resolution].to_numpy().T[1:])
            for resolution, labels in self.labels_by_resolution.items()
        }

    @property
    def table(self) -> list[dict[str, Any]]:
        """One dict of figures a resolution."""
        names = ("n_clusters", "stability", "score")
        return [{"resolution": r} | {n: getattr(self, n)[r] for n in names} for r in self.score]

    def to_frame(self) -> Any:
        """Return `table` as a pandas frame, with the resolution as its index."""
        return frame_of(self.table, "resolution")

    def __repr__(self) -> str:
        best = self.best_resolution
        return (
            f"ResolutionSelection(best_resolution={best:g}, n_clusters={self.n_clusters[best]}, "
            f"stability={self.stability[best]:.2f})"
        )


def select_resolution(
    graph: Any,
    resolutions: Any = (0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0, 1.25, 1.5, 2.0),
    *,
    n_resamples: int = 10,
    sample_fraction: float = 0.8,
    representation: str | None = None,
    random_state: Any = 0,
    progress: bool | None = None,
) -> ResolutionSelection:
    """Find the resolution at which Leiden's clusters best survive a change of cells and seeds.

    Few clusters are stable for free, and so are singletons. So the score is the stability times
    sqrt((1 - 1 / e) (1 - e / n)), where e, the exponential of a run's entropy, is its effective
    number of clusters. Of two equally stable levels the finer wins. This needs the `graph` extra.

    Parameters
    ----------
    graph : square matrix, edges, igraph or NetworkX graph, or AnnData
    resolutions : sequence of float, default 11 values from 0.05 to 2
    n_resamples : int, default 10
    sample_fraction : float, default 0.8
        Each resample is the subgraph on this share of the nodes.
    representation : str, optional
        Of an AnnData: a key of `obsp`, by default "connectivities".
    random_state, progress
        As for `make_ensemble`.

    Returns
    -------
    ResolutionSelection

    References
    ----------
    Gates, Wood, Hetrick and Ahn (2019). Element-centric clustering comparison unifies overlaps and
    hierarchy. Sci. Rep. 9.

    Examples
    --------
    >>> cliques = np.kron(np.eye(3), np.ones((10, 10))) + 0.01
    >>> cs.select_resolution(cliques, [0.001, 1, 20])
    ResolutionSelection(best_resolution=1, n_clusters=3, stability=1.00)
    """
    given = list(resolutions) if np.iterable(resolutions) else [resolutions]
    if not given or not all(isinstance(r, Real) and 0 < float(r) < math.inf for r in given):
        raise ValueError(f"resolutions must be numbers above 0, not {resolutions!r}.")
    tried, seed = sorted(set(map(float, given))), seed_from(random_state)
    n_runs = 1 + positive_int(n_resamples, "n_resamples")
    check_fraction(sample_fraction, "sample_fraction")
    weights, index = as_graph(graph, representation)

    rng, n = np.random.default_rng(seed), weights.shape[0]
    runs = np.full((len(tried), n_runs, n), -1, np.int32)
    with progress_bar(progress, "resampling", " runs", len(tried) * n_runs):
        for run in range(n_runs):
            nodes = np.flatnonzero(share_of(n, sample_fraction if run else 1, rng))
            network = Network(weights[nodes][:, nodes])
            for labels, resolution in zip(runs[:, run], tried, strict=True):
                labels[nodes] = network.leiden(resolution, int(rng.integers(2**31 - 1)))
                advance(1)

    stability = {r: _stability(own) for r, own in zip(tried, runs, strict=True)}
    score, ensembles = {}, {}
    for resolution, own in zip(tried, runs, strict=True):
        score[resolution] = stability[resolution] * float(np.mean(list(map(_discount, own))))
        ensembles[resolution] = Ensemble(own.T, sample_axis=0)
        ensembles[resolution].index = index
    return ResolutionSelection(
        best_resolution=max(tried, key=score.__getitem__), index=index, stability=stability,
        n_clusters={r: int(members.n_clusters[0]) for r, members in ensembles.items()},
        score=score, ensembles=ensembles, _seed=seed,
    )  # fmt: skip


def _overlaps(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each pair of clusters that meet: that of `a`, their overlap, and the two sizes."""
    rows, columns, counts = cells_of(a, b)
    return rows, counts, np.bincount(rows, counts)[rows], np.bincount(columns, counts)[columns]


def _stability(runs: np.ndarray) -> float:
    """Each run against the two before it, so that the work is linear in the runs."""
    similar = total = 0.0
    for run, labels in enumerate(runs):
        for other in runs[max(0, run - 2) : run]:
            _, shared, in_a, in_b = _overlaps(labels, other)
            similar += (shared / np.maximum(in_a, in_b) * shared).sum()
            total += shared.sum()
    return float(similar / total)


def _discount(labels: np.ndarray) -> float:
    """0 for one cluster and for singletons, which are both stable for free."""
    sizes = np.bincount(labels[labels >= 0])
    effective = math.exp(sizes @ np.log((n := sizes.sum()) / sizes) / n)
    return math.sqrt(max((1 - 1 / effective) * (1 - effective / n), 0))


def _best_jaccard(labels: np.ndarray, runs: np.ndarray) -> np.ndarray:
    best = np.zeros((len(runs), labels.max() + 1))
    for found, run in zip(best, runs, strict=True):
        clusters, shared, in_a, in_b = _overlaps(labels, run)
        np.maximum.at(found, clusters, shared / (in_a + in_b - shared))
    return best.sum(axis=0) / np.maximum((best > 0).sum(axis=0), 1)
