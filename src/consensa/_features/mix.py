"""`ConsensusClustering`'s own members: a mix for compact and for winding clusters."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from .. import _tuning_features
from .._checks import positive_int
from .._data.block import Block
from .._data.coreset import rows_at
from .._data.ensemble import Ensemble
from .._data.matrices import is_sparse
from .._data.voters import Voters
from .._fit.agglomeration import majority_clusters
from .._fit.guide import Guide, cut_cost, drawn_rows, feature_graph
from .._fit.imposed import imposed
from .._fit.options import Options
from .._fit.run import run
from .._methods.default import DEFAULT
from .._methods.guided import Verdict, by_cuts, from_labels, n_neighbours, relabel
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

    def __len__(self) -> int:
        return self.X.shape[0]

    def seed(self) -> int:
        return int(self.rng.integers(2**31 - 1))

    @cached_property
    def points(self) -> np.ndarray:
        """Dense, centred, of spread 1, and in few dimensions."""
        from sklearn.decomposition import PCA

        X, most = self.X.astype(np.float64), _tuning_features.MIX_DIMENSIONS
        if min(X.shape) > most:
            solver = "arpack" if is_sparse(X) else "randomized"
            X = PCA(most, svd_solver=solver, random_state=0).fit_transform(X)
        X = X.toarray() if is_sparse(X) else X
        X = X - X.mean(axis=0)
        return X / (X.std() or 1)

    @cached_property
    def near(self) -> tuple[np.ndarray, np.ndarray]:
        return neighbours(self.X, n_neighbours(len(self)))

    @cached_property
    def graph(self) -> Graph:
        return feature_graph(*self.near)

    @cached_property
    def density_graph(self) -> Graph:
        return Graph.of(shared_neighbour_graph(self.near[1], global_closeness(self.near[0])))

    def kmeans(self, k: int) -> np.ndarray:
        return kmeans(self.points, np.ones(len(self)), min(k, len(self)), self.rng, 1)

    def mixture(self, k: int, covariance: str) -> np.ndarray:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.mixture import GaussianMixture

        size = max(_tuning_features.MIXTURE_ROWS, _tuning_features.GRAPH_ROWS_PER_CLUSTER * k)
        model = GaussianMixture(
            k, covariance_type=covariance, reg_covar=1e-4, max_iter=20, random_state=self.seed()
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(self.points[drawn_rows(len(self), size, self.seed())])
        return model.predict(self.points)

    def members(self, k: int, n_members: int) -> list[np.ndarray]:
        """Two in three are k-means finer than k, whose patches can follow most shapes."""
        few = (np.ascontiguousarray(x[:, : _tuning_features.FEW_NEIGHBOURS]) for x in self.near)
        thin = feature_graph(*few)
        kinds: list[Callable[[], np.ndarray]] = [
            lambda: GraphTree.grow(self.density_graph, k).cut(k),
            lambda: self.mixture(k, "full"),
            lambda: GraphTree.grow(thin, k).cut(k),
            lambda: self.mixture(k, "tied"),
        ]
        others = [kind() for kind in kinds[: n_members // 3]]
        return others + self.patches(k, n_members - len(others))

    def patches(self, k: int, n_members: int) -> list[np.ndarray]:
        ks = default_counts(len(self), k)
        return [self.kmeans(ks[(2 * i + 1) * len(ks) // (2 * n_members)]) for i in range(n_members)]

    def members_without_k(self, n_members: int) -> list[np.ndarray]:
        """The clusters that stand out in the graph, alone and as patches of k-means see it."""
        graph, settings = self.density_graph, _tuning_features.DISTINCT_SETTINGS
        trees = [GraphTree.grow(graph, 2)]
        while len(trees) * len(settings) < n_members:
            agreement = _guide(graph, self.patches(2, 4)).agreement(np.ones(4))
            trees.append(GraphTree.grow(graph.scaled(0.05 + np.square(agreement)), 2))
        return [tree.distinct(*setting) for tree in trees for setting in settings][:n_members]


def _guide(graph: Graph, members: list[np.ndarray]) -> Guide:
    voters = Voters.of(ensemble_of(np.transpose(members), None))
    codes = rows_at(voters.source, np.arange(len(graph)))
    return Guide(graph, Block.canonical(codes, voters.vocabulary), voters.weights)


def _by_cuts_if_clear(n_features: int, guide: Guide, k: int, seed: int) -> Verdict:
    verdict = by_cuts(guide, k, seed)
    if (ratio := min(n_features / 2, _tuning_features.MOST_CUT_RATIO)) > 1.5:
        plain = from_labels(guide.block.codes, k, seed, guide.weights)
        if cut_cost(guide.graph, plain, k) < ratio * cut_cost(guide.graph, verdict.labels, k):
            return Verdict(plain, np.ones(len(guide.weights)), "plain")
    return verdict


def _by_majority(guide: Guide, k: int | None, seed: int) -> Verdict:
    labels = majority_clusters(guide.block, guide.weights, threshold=0.45)[0]
    return Verdict(labels, np.ones(len(guide.weights)), "majority")


def fit_mix(
    X: Any, names: Any, k: int | None, n_members: int | None, seed: int
) -> tuple[Ensemble, Consensus, Predict]:
    """Cluster a sample of the rows. Every row, fitted or new, follows a nearest one of those."""
    size = max(_tuning_features.GRAPH_ROWS, _tuning_features.GRAPH_ROWS_PER_CLUSTER * (k or 1))
    rows = drawn_rows(X.shape[0], size, seed)
    sample, landmarks = Sample(X[rows], np.random.default_rng(seed)), Landmarks.of(X[rows])
    nodes = landmarks.find(X)
    if n_members is None:
        n_members = _tuning_features.MIX_MEMBERS[k is None]
    positive_int(n_members, "n_members")
    # Copies of a row all follow one of them.
    distinct = compact(nodes[rows].astype(np.int32))
    if k == 1 or distinct.max() < (k or 3):
        ensemble = ensemble_of(distinct[nodes][:, None].repeat(n_members, axis=1), names)
        result = run(DEFAULT, ensemble, k, Options(random_state=seed))
        return ensemble, result, partial(_follow, landmarks, result.labels[rows])
    with one_thread():
        members = sample.members(k, n_members) if k else sample.members_without_k(n_members)
    decide: Callable[..., Verdict] = partial(_by_cuts_if_clear, X.shape[1]) if k else _by_majority
    verdict = decide(_guide(sample.graph, members), k, seed)
    smallest = np.min_scalar_type(-1 - np.max(members))
    ensemble = ensemble_of(np.transpose(members).astype(smallest, order="C")[nodes], names)
    labels = compact(verdict.labels[nodes])
    result = imposed(
        DEFAULT, ensemble, Options(random_state=seed), labels,
        verdict.qualities / verdict.qualities.max(), verdict.strategy,
        partial(relabel, decide, sample.graph, rows, nodes, int(labels.max()) + 1),
    )  # fmt: skip
    return ensemble, result, partial(_follow, landmarks, result.labels[rows])


def _follow(landmarks: Landmarks, labels: np.ndarray, X: Any) -> np.ndarray:
    return labels[landmarks.find(X)]
