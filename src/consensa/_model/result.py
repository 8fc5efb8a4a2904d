"""The Consensus: labels, and the model that extends them to new samples."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, SupportsFloat

import numpy as np

from .._data.sources import Source
from .._files import FilePath
from .._lazy import cached_property
from .._threads import thread_limit
from . import prototypes
from .archive import format_of
from .labeller import ClusterNames, Labeller
from .storage import read_model, write_model

# From each sample's place among the clusters, and their sizes, to the stability of both.
Refits = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


@dataclass(eq=False, repr=False, kw_only=True)
class Consensus:
    """The result of a consensus method.

    Attributes
    ----------
    labels : ndarray of shape (n_samples,)
        0 to n_clusters - 1, largest cluster first, unless ``previous`` gave the names; -1 (None
        among text) for a sample without enough votes. A Dask array for Dask input, and the array
        given as ``out`` if there was one.
    confidence, support, stability : ndarray of shape (n_samples,)
        Computed on first use, as the next two are.
    cluster_stability : ndarray of shape (n_clusters,)
    linkage : ndarray of shape (n_samples - 1, 4), or None
    n_clusters : int
    cluster_names : ndarray of shape (n_clusters,)
    sizes : ndarray of shape (n_clusters,)
        In the order of `cluster_names`.
    method : str
    objective : float
        What the method minimises; see the method. It may be computed on first use.
    n_iter : int
        Sweeps over all samples.
    converged : bool
    weights : ndarray of shape (n_members,)
    index : pandas.Index, ndarray or None
        The samples' names, if the input had them.
    details : dict
        What the method found on its way: those of the attributes below that it has.
    k_evidence, strategy, walk_length, reference, matching

    Examples
    --------
    >>> result = cs.consensus([[0, 0, 1, 1, 1], [5, 5, 7, 7, 7]])
    >>> result.labels
    array([1, 1, 0, 0, 0], dtype=int32)
    >>> result.predict([[1], [7]])
    array([0], dtype=int32)
    """

    method: str
    sizes: np.ndarray
    n_iter: int
    converged: bool
    weights: np.ndarray | None = None
    index: Any = None
    details: dict[str, Any] = field(default_factory=dict)
    _objective: SupportsFloat
    _labels: Any = None
    _names: ClusterNames | None = None
    _labeller: Labeller | None = None
    _source: Source | None = None
    # The samples' clusters in the model's own order, if they were in memory.
    _fitted: np.ndarray | None = None
    _n_threads: int | None = None
    _tree: Callable[[], np.ndarray] | None = None
    _refits: Refits | None = None

    @property
    def n_clusters(self) -> int:
        return len(self.sizes)

    @cached_property
    def objective(self) -> float:
        """What the method minimises; see the method."""
        with thread_limit(self._n_threads):
            return float(self._objective)

    @property
    def cluster_names(self) -> np.ndarray:
        """The clusters' labels in ascending order, which `sizes` and `membership` follow."""
        return (self._names or ClusterNames.first(self.n_clusters)).labels.copy()

    @property
    def labels(self) -> Any:
        if self._labels is None:
            raise ValueError("A loaded model holds no samples: get labels from predict(data).")
        return self._labels

    @property
    def k_evidence(self) -> dict[int, float]:
        """Where k was chosen: for each k tried, the mean ARI to the members."""
        return self._detail("k_evidence")

    @property
    def strategy(self) -> str:
        """How the default method combined the members."""
        return self._detail("strategy")

    @property
    def walk_length(self) -> int:
        """The steps of the default method's random walks, if it took any."""
        return self._detail("walk_length")

    @property
    def reference(self) -> int | None:
        """For the majority votes, the reference member's place."""
        return self._detail("reference")

    @property
    def matching(self) -> list[dict[Any, int]]:
        """For the majority votes, a dict a member, from its labels to the result's."""
        return self._detail("matching")

    def _detail(self, name: str) -> Any:
        if name not in self.details:
            raise AttributeError(f"This result of {self.method} has no {name}.")
        return self.details[name]

    @cached_property
    def confidence(self) -> Any:
        """How well the members back each label, in [0, 1], on one scale for all methods.

        It is low where the sample fits another cluster nearly as well, where few members label
        it, and where the members agree in cutting its cluster. It is no probability.
        """
        return self.predict_confidence(None)

    @cached_property
    def support(self) -> Any:
        """The share of the members' weight that labels each sample."""
        if self._labeller is None:
            return np.ones(len(self.labels))
        return self.predict_support(None)

    @property
    def stability(self) -> np.ndarray:
        """The share of refits, on members drawn again, in which each sample keeps its cluster."""
        return self._stabilities[0]

    @property
    def cluster_stability(self) -> np.ndarray:
        """Each cluster's best Jaccard index with a refit's cluster, as a mean (Hennig 2007)."""
        return self._stabilities[1]

    @cached_property
    def _stabilities(self) -> tuple[np.ndarray, np.ndarray]:
        if self._refits is None:
            raise ValueError(
                "Stability comes from refits on the members, which a loaded model and a consensus "
                "of a similarity matrix do not have."
            )
        places = np.asarray(self._apply(Labeller.places, None, None, np.int32))
        with thread_limit(self._n_threads):
            return self._refits(places, self.sizes)

    @cached_property
    def linkage(self) -> np.ndarray | None:
        """For `eac` and `lwea`, the tree over all samples as a SciPy linkage matrix; else None."""
        with thread_limit(self._n_threads):
            return None if self._tree is None else self._tree()

    def to_frame(self) -> Any:
        """Return a pandas frame of ``label``, ``confidence`` and ``support``, on `index`.

        Returns
        -------
        DataFrame of shape (n_samples, 3)

        Examples
        --------
        >>> cs.ivc([[0, 0, 1, 1], [0, 0, 1, None]], 2).to_frame()
           label  confidence  support
        0      0        1.00      1.0
        1      0        1.00      1.0
        2      1        1.00      1.0
        3      1        0.75      0.5
        """
        import pandas as pd

        columns = {"label": self.labels, "confidence": self.confidence, "support": self.support}
        arrays = {name: np.asarray(column) for name, column in columns.items()}
        return pd.DataFrame(arrays, index=self.index)

    def membership(self, data: Any = None, *, sample_axis: int | None = None) -> Any:
        """Return soft memberships.

        Parameters
        ----------
        data : optional
            New samples, as for `predict`. By default the fitted ones.
        sample_axis : {0, 1}, optional

        Returns
        -------
        ndarray of shape (n_samples, n_clusters)
            Columns follow `cluster_names`. Rows sum to 1; an unlabelled sample has equal shares.

        Examples
        --------
        >>> cs.majority_vote([[0, 0, 1, 1], [0, 0, 1, 1], [0, 1, 1, 1]], 2).membership()[1].round(2)
        array([0.67, 0.33])
        """
        return self._apply(Labeller.membership, data, sample_axis, np.float64, self.n_clusters)

    def predict(self, data: Any, *, sample_axis: int | None = None, out: Any = None) -> Any:
        """Label new samples.

        Parameters
        ----------
        data : anything that `Ensemble` takes, or one row
            The same members' labels for the new samples, under the same label names. Columns are
            matched by name if they have names. A label never seen is no vote.
        sample_axis : {0, 1}, optional
        out : array of shape (n_samples,), optional
            A signed integer array to write to.

        Returns
        -------
        ndarray of shape (n_samples,)

        Examples
        --------
        >>> result = cs.ipvc({"a": [0, 0, 0, 1], "b": ["x", "x", "x", "y"]}, 2)
        >>> result.predict({"a": [1, 9], "b": ["y", "z"]})
        array([ 1, -1], dtype=int32)
        """
        with thread_limit(self._n_threads):
            return self._require_labeller().collect_labels(*self._read(data, sample_axis), out)

    def predict_confidence(self, data: Any, *, sample_axis: int | None = None) -> Any:
        """Return `confidence` for new samples.

        Parameters
        ----------
        data, sample_axis
            As for `predict`.

        Returns
        -------
        ndarray of shape (n_samples,)

        Examples
        --------
        >>> cs.ivc([[0, 0, 1], [0, 0, 1]], 2).predict_confidence([[0, 0], [0, 1]])
        array([1., 0.])
        """
        return self._apply(Labeller.confidence, data, sample_axis, np.float64)

    def predict_support(self, data: Any, *, sample_axis: int | None = None) -> Any:
        """Return `support` for new samples. A label never seen is no vote.

        Parameters
        ----------
        data, sample_axis
            As for `predict`.

        Returns
        -------
        ndarray of shape (n_samples,)

        Examples
        --------
        >>> cs.ivc([[0, 0, 1], [0, 0, 1]], 2).predict_support([[0, 0], [0, 7]])
        array([1. , 0.5])
        """
        return self._apply(Labeller.support, data, sample_axis, np.float64)

    def _apply(
        self, method: Callable[..., np.ndarray], data: Any, sample_axis: int | None, *kind: Any
    ) -> Any:
        with thread_limit(self._n_threads):
            source, fitted = self._read(data, sample_axis)
            return source.collect(partial(method, self._labeller, fitted=fitted), *kind)

    def _read(self, data: Any, sample_axis: int | None) -> tuple[Source, np.ndarray | None]:
        predictor = self._require_labeller().predictor
        if data is not None:
            return predictor.read(data, sample_axis), None
        if self._source is None:
            raise ValueError("This result holds no samples: pass data to predict from.")
        return self._source, self._fitted

    def _require_labeller(self) -> Labeller:
        if self._labeller is None:
            raise ValueError("A consensus of a similarity matrix has no model for new samples.")
        return self._labeller

    def save(self, path: FilePath) -> None:
        """Write the model that `predict` needs, atomically; `load` reads it.

        The clusters' names and `min_support` are part of it; the samples and `details` are not.

        Parameters
        ----------
        path : str or path

        Examples
        --------
        >>> cs.ipvc([[0, 0, 1], [4, 4, 5]], 2).save("model.npz")
        """
        summary = {name: getattr(self, name) for name in _SAVED}
        with thread_limit(self._n_threads):
            write_model(path, self._require_labeller(), summary)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.labels, dtype) if copy else np.asarray(self.labels, dtype)

    def __repr__(self) -> str:
        sizes = ", ".join(map(str, self.sizes[:8])) + (", ..." if self.n_clusters > 8 else "")
        return (
            f"Consensus(method={self.method!r}, n_clusters={self.n_clusters}, sizes=[{sizes}], "
            f"objective={self.objective:.4g}, converged={self.converged})"
        )


_SAVED = ("method", "sizes", "objective", "n_iter", "converged", "weights")


def load(path: FilePath) -> Any:
    """Read a model written by `Consensus.save` or `KSelection.save`. No code in the file is run.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    Consensus or FeatureModel
        It can predict, but holds no samples.

    Examples
    --------
    >>> cs.ipvc([[0, 0, 1], [4, 4, 5]], 2).save("model.npz")
    >>> cs.load("model.npz").predict([[1], [5]])
    array([1], dtype=int32)
    """
    if format_of(path) == prototypes.FORMAT:
        return prototypes.FeatureModel.read(path)
    return load_consensus(path)


def load_consensus(path: FilePath) -> Consensus:
    labeller, summary = read_model(path)
    summary["_objective"] = summary.pop("objective")
    return Consensus(_names=labeller.names, _labeller=labeller, **summary)
