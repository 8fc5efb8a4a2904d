"""The KSelection: the evidence for each k, and the labels of the best."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._data.ensemble import Ensemble
from .._files import FilePath
from .._lazy import cached_property
from .._model.prototypes import FeatureModel
from .._model.result import Consensus
from .._scores.cdf import ConsensusCDF
from .._scores.coassociation import consensus_by_item
from .._scores.members import agreement_by_cluster
from .evidence import ambiguity_of
from .levels import consensus_at, frame_of


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class KSelection:
    """The evidence for each k tried. Every dict is keyed by k.

    Attributes
    ----------
    best_k : int
        1 if the data look like reference data without clusters.
    good_ks : list of int
        `best_k`, and the coarser or finer k that also stand out.
    labels : ndarray of shape (n_samples,)
        For `best_k`.
    index : pandas.Index or None
        The samples' names.
    p_values : dict of float
        The share of references that do as well, at any k tried. NaN without references.
    significant : dict of bool
    gap : dict of float
        The log of the scatter within clusters: its mean on the references, less the data's.
    ambiguity : dict of float
        PAC over the share of pairs with co-association above 0.1, which does not shrink with k.
    reference_band : dict of (float, float)
        The least and greatest ambiguity among the resampled references.
    reference_ambiguity : dict of float
        The least of them.
    labels_by_k : dict of ndarray of shape (n_samples,)
    results : dict of Consensus
    ensembles : dict of Ensemble
    cdf : dict of ConsensusCDF
    pac, area, delta_area : dict of float
        `delta_area` is the relative gain in area over the k before; for the first, its area.
    cluster_consensus : dict of ndarray of shape (k,)
    """

    best_k: int
    good_ks: list[int]
    labels: np.ndarray
    index: Any
    p_values: dict[int, float]
    significant: dict[int, bool]
    gap: dict[int, float]
    reference_band: dict[int, tuple[float, float]]
    ensembles: dict[int, Ensemble]
    cdf: dict[int, ConsensusCDF]
    _model: FeatureModel | None
    _seed: int

    @cached_property
    def results(self) -> dict[int, Consensus]:
        return {k: consensus_at(members, k, self._seed) for k, members in self.ensembles.items()}

    @property
    def labels_by_k(self) -> dict[int, np.ndarray]:
        return {k: result.labels for k, result in self.results.items()}

    @property
    def reference_ambiguity(self) -> dict[int, float]:
        return {k: low for k, (low, _) in self.reference_band.items()}

    @property
    def pac(self) -> dict[int, float]:
        return {k: cdf.pac() for k, cdf in self.cdf.items()}

    @property
    def ambiguity(self) -> dict[int, float]:
        return {k: ambiguity_of(cdf) for k, cdf in self.cdf.items()}

    @property
    def area(self) -> dict[int, float]:
        return {k: cdf.area for k, cdf in self.cdf.items()}

    @property
    def delta_area(self) -> dict[int, float]:
        steps = zip(self.area.items(), [0.0, *self.area.values()], strict=False)
        return {k: (area - before) / (before or 1) for (k, area), before in steps}

    @property
    def cluster_consensus(self) -> dict[int, np.ndarray]:
        return {k: agreement_by_cluster(self.results[k], self.ensembles[k]) for k in self.results}

    def item_consensus(self, k: int | None = None) -> np.ndarray:
        """Return how often each sample is clustered with the other samples of each cluster.

        Parameters
        ----------
        k : int, optional
            One of those tried; by default `best_k`.

        Returns
        -------
        ndarray of shape (n_samples, k)
            1 for a sample that is alone in its cluster.

        Examples
        --------
        >>> X = [[0], [1], [8], [9]]
        >>> cs.select_k(X, [2], sample_fraction=1.0, n_references=0).item_consensus(2)[0]
        array([1., 0.])
        """
        if (k := k or self.best_k) not in self.ensembles:
            raise ValueError(f"k must be one of those tried, {list(self.ensembles)}, not {k}.")
        labels = self.labels if k == self.best_k else self.results[k]
        return consensus_by_item(labels, self.ensembles[k])

    @property
    def table(self) -> list[dict[str, Any]]:
        """One dict of figures a k."""
        names = [
            "significant",
            "gap",
            "ambiguity",
            "reference_ambiguity",
            "pac",
            "area",
            "delta_area",
        ]
        columns = {"p_value": self.p_values} | {name: getattr(self, name) for name in names}
        return [{"k": k} | {name: own[k] for name, own in columns.items()} for k in self.ensembles]

    def to_frame(self) -> Any:
        """Return `table` as a pandas frame, with k as its index."""
        return frame_of(self.table, "k")

    def predict(self, X: Any) -> np.ndarray:
        """Label new samples at `best_k`, by the nearest cluster centre or fitted sample.

        Parameters
        ----------
        X : array, sparse matrix, data frame or AnnData of shape (n_samples, n_features)
            Features are matched by name if they have names, and had them in the fit.

        Returns
        -------
        ndarray of shape (n_samples,)

        Examples
        --------
        >>> cs.select_k([[0], [1], [2], [8], [9]], [2], n_references=0).predict([[7], [3]])
        array([1, 0], dtype=int32)
        """
        return self._require_model().predict(X)

    def save(self, path: FilePath) -> None:
        """Write the `FeatureModel` that `predict` needs, atomically; `load` reads it.

        Parameters
        ----------
        path : str or path

        Examples
        --------
        >>> cs.select_k([[0], [1], [2], [8], [9]], [2], n_references=0).save("subtypes.npz")
        >>> cs.load("subtypes.npz").predict([[7]])
        array([1], dtype=int32)
        """
        self._require_model().save(path)

    def _require_model(self) -> FeatureModel:
        if self._model is None:
            raise ValueError(
                "Distances between rows of X do not reproduce this clusterer's labels, so there is "
                "no model for new samples. Transform X before select_k, or train a classifier on "
                "the labels."
            )
        return self._model

    def __repr__(self) -> str:
        p_values = ", ".join(f"{k}: {value:.2f}" for k, value in self.p_values.items())
        return f"KSelection(best_k={self.best_k}, good_ks={self.good_ks}, p_values={{{p_values}}})"
