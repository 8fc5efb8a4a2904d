"""Our own scores of two labellings, and what unlabelled samples mean to them."""

from collections.abc import Iterable
from typing import Any

from .._checks import one_of
from .._lazy import cached_property
from .._scores import formulas
from .._scores.crosstab import TRUTH, crosstab, pairs_of
from .._scores.formulas import PrecisionRecall
from .._scores.joining import joined
from .._scores.tables import Tables

_GROUPS = {
    name: [f"{prefix}_{field}" for field in PrecisionRecall._fields]
    for name, prefix in [("bcubed", "bcubed"), ("pair_scores", "pair")]
}


def counts_unlabelled(missing: str) -> bool:
    return one_of(missing, ("count", "drop"), "missing") == "count"


class _Scorer:
    """One pass over two labellings, and from it the table that each family of scores reads."""

    def __init__(
        self, a: Any, b: Any, missing_label: Any, missing: str, sample_weight: Any
    ) -> None:
        self.counts_unlabelled = counts_unlabelled(missing)
        self.found = crosstab(joined(a, b, TRUTH), TRUTH, sample_weight)
        self.no_truth, self.no_prediction = self.found.unlabelled(missing_label)

    @cached_property
    def both_labelled(self) -> Tables:
        return self.found.table(self.no_truth | self.no_prediction)

    @cached_property
    def _drops(self) -> bool:
        return not (self.counts_unlabelled and self.no_prediction.any())

    @cached_property
    def against_truth(self) -> Tables:
        return (
            self.both_labelled
            if self._drops
            else self.found.table(self.no_truth, self.no_prediction)
        )

    @cached_property
    def marks_as_labels(self) -> Tables:
        return self.both_labelled if self._drops else self.found.table(self.no_truth)

    @cached_property
    def coverage(self) -> float:
        counts = self.found.cells.values * ~self.no_truth
        return float(formulas.ratio((counts * ~self.no_prediction).sum(), counts.sum(), 0))

    def score(self, name: str) -> float:
        if name == "coverage":
            return self.coverage
        if name in formulas.DISTANCES:
            table = self.both_labelled
        else:
            table = self.against_truth if name in formulas.AGAINST_TRUTH else self.marks_as_labels
        return float(formulas.SCORES[name](table)[0])


def purity(
    labels_true: Any,
    labels_pred: Any,
    *,
    missing_label: Any = -1,
    missing: str = "count",
    sample_weight: Any = None,
) -> float:
    """The share of samples that are of their cluster's largest class.

    Parameters
    ----------
    labels_true, labels_pred : labellings of n_samples
    missing_label, missing, sample_weight
        As for `external_scores`.

    Returns
    -------
    float
        From 0 to 1. A sample without a prediction is wrong.

    Examples
    --------
    >>> cs.metrics.purity([0, 0, 1, 1], [0, -1, -1, 1])
    0.5
    """
    return _Scorer(labels_true, labels_pred, missing_label, missing, sample_weight).score("purity")


def matched_accuracy(
    labels_true: Any,
    labels_pred: Any,
    *,
    missing_label: Any = -1,
    missing: str = "count",
    sample_weight: Any = None,
) -> float:
    """The share of samples labelled right under the best one-to-one matching of labels.

    Parameters
    ----------
    labels_true, labels_pred : labellings of n_samples
    missing_label, missing, sample_weight
        As for `external_scores`.

    Returns
    -------
    float
        From 0 to 1. A sample without a prediction is wrong.

    Examples
    --------
    >>> cs.metrics.matched_accuracy([0, 0, 1, 1], [0, 1, 2, 2])
    0.75
    """
    return _Scorer(labels_true, labels_pred, missing_label, missing, sample_weight).score(
        "matched_accuracy"
    )


def bcubed(
    labels_true: Any,
    labels_pred: Any,
    *,
    missing_label: Any = -1,
    missing: str = "count",
    sample_weight: Any = None,
) -> PrecisionRecall:
    """B-cubed precision and recall: means over samples, so that no large cluster dominates.

    A sample's precision is the share of its cluster that is of its class, and its recall the share
    of its class that is in its cluster.

    Parameters
    ----------
    labels_true, labels_pred : labellings of n_samples
    missing_label, missing, sample_weight
        As for `external_scores`.

    Returns
    -------
    PrecisionRecall
        The named tuple (precision, recall, f1). A sample without a prediction is a cluster of one.

    References
    ----------
    Bagga and Baldwin (1998). Algorithms for scoring coreference chains.

    Examples
    --------
    >>> cs.metrics.bcubed([0, 0, 1, 1], [0, 0, 1, 2])[:2]
    (1.0, 0.75)
    """
    table = _Scorer(labels_true, labels_pred, missing_label, missing, sample_weight).against_truth
    return PrecisionRecall(*(float(part[0]) for part in formulas.bcubed(table)))


def pair_scores(
    labels_true: Any,
    labels_pred: Any,
    *,
    missing_label: Any = -1,
    missing: str = "count",
    sample_weight: Any = None,
) -> PrecisionRecall:
    """The share of predicted pairs that are true, and of true pairs that are predicted.

    Parameters
    ----------
    labels_true, labels_pred : labellings of n_samples
    missing_label, missing, sample_weight
        As for `external_scores`.

    Returns
    -------
    PrecisionRecall
        The named tuple (precision, recall, f1); a share of no pairs is 1. A sample without a
        prediction is a cluster of one.

    Examples
    --------
    >>> cs.metrics.pair_scores([0, 0, 1, 1], [0, 0, 1, 2])[:2]
    (1.0, 0.5)
    """
    alone = counts_unlabelled(missing)
    pairs = pairs_of(labels_true, labels_pred, TRUTH, missing_label, sample_weight, alone)
    return formulas.pair_scores(pairs)


def pair_jaccard(
    a: Any, b: Any, *, missing_label: Any = -1, missing: str = "count", sample_weight: Any = None
) -> float:
    """Pairs together in both labellings, over pairs together in either.

    Parameters
    ----------
    a, b : labellings of n_samples
    missing_label, missing, sample_weight
        As for `external_scores`.

    Returns
    -------
    float
        From 0 to 1. `a` is the truth: a sample that only `b` leaves out is a cluster of one.

    Examples
    --------
    >>> cs.metrics.pair_jaccard([0, 0, 1, 1], [0, 0, 1, 2])
    0.5
    """
    return _Scorer(a, b, missing_label, missing, sample_weight).score("pair_jaccard")


def variation_of_information(
    a: Any, b: Any, *, missing_label: Any = -1, sample_weight: Any = None
) -> float:
    """H(a | b) + H(b | a) in nats, a metric on partitions, on the samples that both label.

    Parameters
    ----------
    a, b : labellings of n_samples
    missing_label, sample_weight
        As for `external_scores`.

    Returns
    -------
    float
        From 0, for equal partitions, to log(n_samples).

    Examples
    --------
    >>> round(cs.metrics.variation_of_information([0, 0, 1, 1], [0, 0, 1, 2]), 4)
    0.3466
    """
    return _Scorer(a, b, missing_label, "drop", sample_weight).score("variation_of_information")


def coverage(
    labels_true: Any, labels_pred: Any, *, missing_label: Any = -1, sample_weight: Any = None
) -> float:
    """The share of the samples with a truth that have a prediction.

    Parameters
    ----------
    labels_true, labels_pred : labellings of n_samples
    missing_label, sample_weight
        As for `external_scores`.

    Returns
    -------
    float
        From 0 to 1.

    Examples
    --------
    >>> cs.metrics.coverage([0, 0, 1, 1], [0, -1, -1, 1])
    0.5
    """
    return _Scorer(labels_true, labels_pred, missing_label, "drop", sample_weight).score("coverage")


def external_scores(
    labels_true: Any,
    labels_pred: Any,
    *,
    names: Iterable[str] | None = None,
    missing_label: Any = -1,
    missing: str = "count",
    sample_weight: Any = None,
) -> dict[str, float]:
    """Every score of two labellings, from one pass over them.

    Samples without a truth are left out. On the rest, each score has the value of the function of
    its name.

    Parameters
    ----------
    labels_true, labels_pred : labellings of n_samples
        Vectors, results, dicts, lists of sets, or objects with a ``membership``. They are joined
        by name if both have names, and a sample that one of them lacks is unlabelled there.
    names : iterable of str, optional
        Only these scores. "bcubed" and "pair_scores" each stand for three.
    missing_label : label, list of labels or None, default -1
        Marks an unlabelled sample, as NaN and None always do.
    missing : {"count", "drop"}, default "count"
        A sample without a prediction counts against the score, or is left out. Distances always
        leave it out, and scikit-learn's scores count it by taking its mark for a label.
    sample_weight : array-like of shape (n_samples,), Series or dict, optional
        A whole weight counts as that many samples.

    Returns
    -------
    dict of float
        By the function's name, less any "_score". Unless `names` asks for them, scores that have
        no value are left out: the AMI under fractional weights, and distances at coverage 0.

    Examples
    --------
    >>> cs.metrics.external_scores([0, 0, 1, 1], [0, 0, 1, -1], names=["purity", "coverage"])
    {'purity': 0.75, 'coverage': 0.75}
    """
    known = [*formulas.SCORES, "coverage"]
    asked = {
        key: one_of(formulas.name_of(key), [*known, *_GROUPS], "metric")
        for name in ([names] if isinstance(names, str) else names or ())
        for key in _GROUPS.get(formulas.name_of(name), [name])
    }
    scorer = _Scorer(labels_true, labels_pred, missing_label, missing, sample_weight)
    if not asked:
        undefined = set() if scorer.coverage else set(formulas.DISTANCES)
        if scorer.found.cells.values.dtype.kind == "f":
            undefined.add("adjusted_mutual_info")
        asked = {name: name for name in known if name not in undefined}
    return {key: scorer.score(name) for key, name in asked.items()}
