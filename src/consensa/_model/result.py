"""The Consensus: labels, and the model that extends them to new samples."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .._data.block import Block
from .._data.sources import Source
from .._files import FilePath
from .._threads import thread_limit
from .model import Model
from .predictor import Predictor, check_out
from .storage import read_model, write_model


@dataclass(eq=False, repr=False, kw_only=True)
class Consensus:
    """The result of a consensus method.

    Attributes
    ----------
    labels : ndarray of shape (n_samples,)
        0 to n_clusters - 1, largest cluster first; -1 for a sample without votes. A Dask array
        for Dask input, and the array given as ``out`` if there was one.
    confidence : ndarray of shape (n_samples,)
    linkage : ndarray of shape (n_samples - 1, 4), or None
    n_clusters : int
    sizes : ndarray of shape (n_clusters,)
    method : str
    objective : float
        What the method minimises; see the method.
    n_iter : int
        Sweeps over all samples.
    converged : bool
    weights : ndarray of shape (n_members,)
    index : pandas.Index or None
        The samples' names, for pandas input.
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
    objective: float
    n_iter: int
    converged: bool
    weights: np.ndarray | None = None
    index: Any = None
    details: dict[str, Any] = field(default_factory=dict)
    _labels: Any = None
    _predictor: Predictor | None = None
    _source: Source | None = None
    _n_threads: int | None = None
    _tree: Callable[[], np.ndarray] | None = None

    @property
    def n_clusters(self) -> int:
        return len(self.sizes)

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
        """How clearly each label wins, in [0, 1]: 1 - the runner-up's membership over its own."""
        return self.predict_confidence(None)

    @cached_property
    def linkage(self) -> np.ndarray | None:
        """For `eac` and `lwea`, the tree over all samples as a SciPy linkage matrix; else None."""
        with thread_limit(self._n_threads):
            return None if self._tree is None else self._tree()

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
            Rows sum to 1; a sample without votes has equal shares.

        Examples
        --------
        >>> cs.majority_vote([[0, 0, 1, 1], [0, 0, 1, 1], [0, 1, 1, 1]], 2).membership()[1].round(2)
        array([0.67, 0.33])
        """
        return self._apply(Model.membership, data, sample_axis, np.float64, self.n_clusters)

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
        return self._apply(Model.labels, data, sample_axis, np.int32, out=out)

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
        return self._apply(Model.confidence, data, sample_axis, np.float64)

    def _apply(
        self,
        function: Callable[[Model, Block], np.ndarray],
        data: Any,
        sample_axis: int | None,
        *kind: Any,
        out: Any = None,
    ) -> Any:
        predictor = self._require_predictor()
        with thread_limit(self._n_threads):
            source = self._source if data is None else predictor.read(data, sample_axis)
            if source is None:
                raise ValueError("This result holds no samples: pass data to predict from.")
            check_out(out, source.n_samples, self.n_clusters)
            model = predictor.model
            return source.collect(lambda block: function(model, block), *kind, out=out)

    def _require_predictor(self) -> Predictor:
        if self._predictor is None:
            raise ValueError("A consensus of a similarity matrix has no model for new samples.")
        return self._predictor

    def save(self, path: FilePath) -> None:
        """Write the model that `predict` needs, atomically; `load` reads it.

        The samples' labels and `details` are not part of the model.

        Parameters
        ----------
        path : str or path

        Examples
        --------
        >>> cs.ipvc([[0, 0, 1], [4, 4, 5]], 2).save("model.npz")
        """
        summary = {name: getattr(self, name) for name in _SAVED}
        write_model(path, self._require_predictor(), summary)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.labels, dtype) if copy else np.asarray(self.labels, dtype)

    def __repr__(self) -> str:
        sizes = ", ".join(map(str, self.sizes[:8])) + (", ..." if self.n_clusters > 8 else "")
        return (
            f"Consensus(method={self.method!r}, n_clusters={self.n_clusters}, sizes=[{sizes}], "
            f"objective={self.objective:.4g}, converged={self.converged})"
        )


_SAVED = ("method", "sizes", "objective", "n_iter", "converged", "weights")


def load(path: FilePath) -> Consensus:
    """Read a model written by `Consensus.save`. No code in the file is run.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    Consensus
        It can predict, but holds no samples.

    Examples
    --------
    >>> cs.ipvc([[0, 0, 1], [4, 4, 5]], 2).save("model.npz")
    >>> cs.load("model.npz").predict([[1], [5]])
    array([1], dtype=int32)
    """
    predictor, summary = read_model(path)
    return Consensus(_predictor=predictor, **summary)
