"""scikit-learn estimators over the plain functions."""

from functools import partial
from typing import Any, Self

import numpy as np

from .._checks import positive_int, require, seed_from
from .._data.matrices import as_features, is_anndata, row_names
from .._methods.dispatch import consensus
from .._model.result import Consensus
from .._progress import progress_bar
from .member import is_pairwise
from .members import default_counts, ensemble_of, fit_members, plan_members
from .mix import fit_mix
from .prediction import by_nearest, by_votes, votes

require("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClusterMixin  # noqa: E402
from sklearn.utils.validation import check_is_fitted, validate_data  # noqa: E402


class _ConsensusEstimator(ClusterMixin, BaseEstimator):
    result_: Consensus

    def _keep(self, result: Consensus) -> Self:
        self.result_, self.labels_, self.n_clusters_ = result, result.labels, result.n_clusters
        return self

    @property
    def confidence_(self) -> np.ndarray:
        """Of shape (n_samples,), computed on first use."""
        check_is_fitted(self)
        return self.result_.confidence


class LabelConsensus(_ConsensusEstimator):
    """Consensus of a matrix of labels, one column a member.

    Parameters
    ----------
    n_clusters : int, optional
        By default it is chosen from the ensemble.
    method : str, default "auto"
    weights, missing_label, min_support, random_state, n_threads
        As for `consensus`.
    method_options : dict, optional
        Further options of the method.

    Attributes
    ----------
    labels_, confidence_ : ndarray of shape (n_samples,)
    n_clusters_ : int
    result_ : Consensus

    Examples
    --------
    >>> cs.LabelConsensus(2).fit_predict([[0, "a"], [0, "a"], [1, "b"]])
    array([0, 0, 1], dtype=int32)
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        method: str = "auto",
        weights: Any = None,
        missing_label: Any = -1,
        min_support: float = 0.0,
        method_options: dict[str, Any] | None = None,
        random_state: Any = 0,
        n_threads: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.method = method
        self.weights = weights
        self.missing_label = missing_label
        self.min_support = min_support
        self.method_options = method_options
        self.random_state = random_state
        self.n_threads = n_threads

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _checked(self, X: Any, reset: bool) -> Any:
        if isinstance(X, np.memmap | np.ma.MaskedArray) or not (
            isinstance(X, np.ndarray | list | tuple) or hasattr(X, "tocsr")
        ):
            # Frames and stored arrays stay as they are; a cast would lose types or fill memory.
            return validate_data(self, X, reset=reset, skip_check_array=True)
        X = np.array(X, object) if isinstance(X, list | tuple) else X
        return validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Combine labels of shape (n_samples, n_members); `y` is ignored."""
        options = self.get_params(deep=False)
        options |= options.pop("method_options") or {}
        return self._keep(consensus(self._checked(X, reset=True), sample_axis=0, **options))

    def predict(self, X: Any) -> np.ndarray:
        """Label new samples from the same members' labels, of shape (n_samples, n_members)."""
        check_is_fitted(self)
        return self.result_.predict(self._checked(X, reset=False), sample_axis=0)


class ConsensusClustering(_ConsensusEstimator):
    """Cluster features many times, and combine the runs.

    Parameters
    ----------
    estimator : estimator, function or list of them, optional
        The base clusterer, as for `make_ensemble`. By default a mix for compact and winding
        clusters, combined with the help of the features. With `member_clusters`, a fraction or
        another `method`, the default is k-means.
    n_clusters : int, optional
        Of the consensus. By default it is chosen from the ensemble.
    n_members : int, optional
        By default 30; of the mix 24, or 12 without `n_clusters`.
    member_clusters : int or sequence of int, optional
        The members' numbers of clusters. By default an estimator keeps its own, and
        k-means runs from `n_clusters` to sqrt(n_samples), at most 50.
    sample_fraction, feature_fraction, representation, random_state, n_jobs
        As for `make_ensemble`.
    method : str, default "auto"

    Attributes
    ----------
    labels_, confidence_ : ndarray of shape (n_samples,)
    n_clusters_ : int
    ensemble_ : Ensemble
    result_ : Consensus

    Examples
    --------
    >>> model = cs.ConsensusClustering(n_clusters=2).fit([[0], [1], [2], [8], [9]])
    >>> model.predict([[7]])
    array([1], dtype=int32)
    """

    def __init__(
        self,
        estimator: Any = None,
        n_clusters: int | None = None,
        *,
        n_members: int | None = None,
        member_clusters: Any = None,
        sample_fraction: float = 1.0,
        feature_fraction: float = 1.0,
        method: str = "auto",
        representation: str | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_clusters = n_clusters
        self.n_members = n_members
        self.member_clusters = member_clusters
        self.sample_fraction = sample_fraction
        self.feature_fraction = feature_fraction
        self.method = method
        self.representation = representation
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = is_pairwise(self.estimator)
        return tags

    def _checked(self, X: Any, reset: bool) -> Any:
        X = as_features(X, self.representation) if is_anndata(X) else X
        # A pipeline may pick a frame's columns by name, and encode or impute them itself.
        as_it_is = hasattr(self.estimator, "steps") and hasattr(X, "iloc")
        return validate_data(
            self, X, reset=reset, skip_check_array=as_it_is, accept_sparse="csr",
            accept_large_sparse=False, ensure_all_finite=self.estimator is None,
        )  # fmt: skip

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster features of shape (n_samples, n_features); `y` is ignored."""
        names, X, seed = row_names(X), self._checked(X, True), seed_from(self.random_state)
        k = None if self.n_clusters is None else positive_int(self.n_clusters, "n_clusters")
        settings = self.estimator, self.member_clusters, self.sample_fraction, self.feature_fraction
        if settings[0] is settings[1] is None and settings[2:] == (1, 1) and self.method == "auto":
            self.ensemble_, result, self._predict = fit_mix(X, names, k, self.n_members, seed)
            return self._keep(result)

        counts = self.member_clusters
        if counts is None and self.estimator is None:
            counts = default_counts(max(1, round(X.shape[0] * self.sample_fraction)), k or 2)
        members = plan_members(
            X, self.estimator, n_members=30 if self.n_members is None else self.n_members,
            n_clusters=counts, random_state=seed, sample_fraction=self.sample_fraction,
            feature_fraction=self.feature_fraction,
        )  # fmt: skip
        with progress_bar(None, "clustering", " members", len(members)):
            ensemble, fitted = fit_members(X, members, self.n_jobs, keep=True, names=names)
        lacking = [own for own, fit in zip(members, fitted, strict=True) if not fit.can_predict]
        if not lacking and self.sample_fraction < 1:
            # Or else a fitted sample would get other votes when it is predicted.
            ensemble = ensemble_of(votes(fitted, X), names)
        self.ensemble_ = ensemble
        result = consensus(ensemble, k, method=self.method, random_state=seed)
        if lacking:
            self._predict = by_nearest(lacking[0], X, result.labels)
        else:
            self._predict = partial(by_votes, fitted, result)
        return self._keep(result)

    def predict(self, X: Any) -> np.ndarray:
        """Label new samples by the members' votes or, if those cannot predict, by the nearest."""
        check_is_fitted(self)
        return self._predict(self._checked(X, reset=False))
