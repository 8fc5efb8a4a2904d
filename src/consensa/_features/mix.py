"""`ConsensusClustering`'s own members: a mix for compact and for winding clusters."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from .. import _tuning
from .._checks import positive_int
from .._data.ensemble import Ensemble
from .._data.matrices import dense, is_sparse
from .._fit.guide import Guide, block_of, cut_cost, drawn_rows, feature_graph, smoothed
from .._fit.imposed import imposed
from .._fit.options import Options
from .._fit.run import run
from .._lazy import cached_property
from .._methods.default import DEFAULT
from .._methods.guided import Verdict, by_cuts, from_labels, graph_rows, n_neighbours, relabel
from .._model.result import Consensus
from .._solvers.graph import Graph, compact
from .._solvers.graph_tree import GraphTree
from .._solvers.kmeans import kmeans
from .._solvers.neighbours import Landmarks, global_closeness, neighbours, shared_neighbour_graph
from .members import default_counts, ensemble_of, one_thread
from .prediction import Predict


@dataclass(frozen=True, eq=False)
class Sample:
    """Some rows of the features, in the forms that the members take."""

    X: Any
    rng: np.random.Generator
    n_neighbours: int

    def __len__(self) -> int:
        return self.X.shape[0]

    def seed(self) -> int:
        return int(self.rng.integers(2**31 - 1))

    @cached_property
    def points(self) -> np.ndarray:
        """Dense, centred, of spread 1, and in few dimensions."""
        from sklearn.decomposition import PCA

        X, most = self.X.astype(np.float64), _tuning.MIX_DIMENSIONS
        if min(X.shape) > most:
            solver = "arpack" if is_sparse(X) else "randomized"
            X = PCA(most, svd_solver=solver, random_state=0).fit_transform(X)
        X = dense(X)
        X = X - X.mean(axis=0)
        return X / (X.std() or 1)

    @cached_property
    def _near(self) -> tuple[np.ndarray, np.ndarray]:
        return neighbours(self.X, n_neighbours(len(self), self.n_neighbours))

    def near(self, count: int) -> list[np.ndarray]:
        return [np.ascontiguousarray(each[:, :count]) for each in self._near]

    def graph_of(self, count: int) -> Graph:
        distances, places = self.near(count)
        return Graph.of(shared_neighbour_graph(places, global_closeness(distances)))

    @cached_property
    def graph(self) -> Graph:
        return self.graph_of(_tuning.N_NEIGHBOURS)

    def kmeans(self, k: int, n_init: int = 1) -> np.ndarray:
        return kmeans(self.points, np.ones(len(self)), k, self.rng, n_init)

    def mixture(self, k: int, covariance: str) -> np.ndarray:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        size = max(_tuning.MIXTURE_ROWS, _tuning.GRAPH_ROWS_PER_CLUSTER * k)
        model = GaussianMixture(
            k, covariance_type=covariance, reg_covar=1e-4, max_iter=20, random_state=self.seed()
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(self.points[drawn_rows(len(self), size, self.seed())])
        return model.predict(self.points)

    def finer_counts(self, k: int, n_members: int) -> list[int]:
        ks = default_counts(len(self), k)
        return [ks[(2 * i + 1) * len(ks) // (2 * n_members)] for i in range(n_members)]

    def members(self, k: int, n_members: int) -> list[np.ndarray]:
        """A few members with k clusters, and many finer ones, whose patches follow most shapes."""
        tree = GraphTree.grow(self.graph, k)
        thin = feature_graph(*self.near(_tuning.FEW_NEIGHBOURS))
        kinds: list[Callable[[], np.ndarray]] = [
            lambda: tree.cut(k),
            lambda: self.mixture(k, "full"),
            lambda: GraphTree.grow(thin, k).cut(k),
            lambda: self.kmeans(k, 10),
            lambda: self.mixture(k, "tied"),
        ]
        whole = [kind() for kind in kinds[: (n_members + 1) // 2]]
        return whole + [
            smoothed(self.graph, tree.cut(finer)) if place % 4 == 1 else self.kmeans(finer)
            for place, finer in enumerate(self.finer_counts(k, n_members - len(whole)))
        ]

    def members_without_k(self, n_members: int) -> list[np.ndarray]:
        """The clusters that stand out in graphs of neighbours; in many dimensions, also k-means."""
        settings, n_distinct = _tuning.DISTINCT_SETTINGS, n_members
        if self.X.shape[1] > _tuning.FEW_DIMENSIONS:
            n_distinct = -(-n_members // 12)
        n_graphs = -(-n_distinct // len(settings))
        counts = np.linspace(_tuning.N_NEIGHBOURS, self.n_neighbours, n_graphs, dtype=int)
        trees = [GraphTree.grow(self.graph_of(count), 2) for count in counts]
        distinct = [tree.distinct(*setting) for tree in trees for setting in settings]
        patches = [self.kmeans(k, 2) for k in self.finer_counts(2, n_members - n_distinct)]
        return [*distinct[:n_distinct], *patches]


def _plain(guide: Guide, k: int | None, seed: int) -> Verdict:
    plain = from_labels(guide.block.codes, k, seed, guide.weights)
    return Verdict(plain.labels, np.ones(len(guide.weights)), plain.strategy)


def _by_cuts_if_clear(n_features: int, guide: Guide, k: int, seed: int) -> Verdict:
    verdict = by_cuts(guide, k, seed)
    if n_features <= _tuning.FEW_DIMENSIONS:
        return verdict
    plain = _plain(guide, k, seed)
    costs = [cut_cost(guide.graph, each.labels, k) for each in (plain, verdict)]
    return verdict if costs[0] > _tuning.CLEAR_CUT_RATIO * costs[1] else plain


def fit_mix(
    X: Any, names: Any, k: int | None, n_members: int | None, seed: int
) -> tuple[Ensemble, Consensus, Predict]:
    """Cluster a sample of the rows. Every row, fitted or new, follows a nearest one of those."""
    rows = graph_rows(X.shape[0], k, seed)
    count = _tuning.N_NEIGHBOURS if k else _tuning.MOST_NEIGHBOURS
    sample, landmarks = Sample(X[rows], np.random.default_rng(seed), count), Landmarks.of(X[rows])
    if n_members is None:
        n_members = _tuning.MIX_MEMBERS[k is None]
    positive_int(n_members, "n_members")
    # Copies of a row all follow one of them.
    distinct = compact(landmarks.find(sample.X).astype(np.int32))
    if k == 1 or distinct.max() < (k or 3):
        ensemble = ensemble_of(distinct[landmarks.find(X), None].repeat(n_members, axis=1), names)
        result = run(DEFAULT, ensemble, k, Options(random_state=seed))
        return ensemble, result, partial(_follow, landmarks, None, result.labels[rows])
    with one_thread():
        members = sample.members(k, n_members) if k else sample.members_without_k(n_members)
    decide: Callable[..., Verdict] = partial(_by_cuts_if_clear, X.shape[1]) if k else _plain
    verdict = decide(Guide(sample.graph, block_of(members), np.ones(n_members)), k, seed)
    # Among all rows, a vote would only cost the smallest clusters their borders.
    voting = verdict.labels if len(rows) < X.shape[0] else None
    nodes = landmarks.find(X, voting)
    smallest = np.min_scalar_type(-1 - np.max(members))
    ensemble = ensemble_of(np.transpose(members).astype(smallest, order="C")[nodes], names)
    labels = compact(verdict.labels[nodes])
    result = imposed(
        DEFAULT, ensemble, Options(random_state=seed), labels,
        verdict.qualities / verdict.qualities.max(), verdict.strategy,
        partial(relabel, decide, sample.graph, rows, nodes, int(labels.max()) + 1),
    )  # fmt: skip
    return ensemble, result, partial(_follow, landmarks, voting, result.labels[rows])


def _follow(
    landmarks: Landmarks, voting: np.ndarray | None, labels: np.ndarray, X: Any
) -> np.ndarray:
    return labels[landmarks.find(X, voting)]
