"""The parameter descriptions that the scores share."""

from .._docs import documented

with_docs = documented(
    labels="""\
labels_true, labels_pred : array-like of shape (n_samples,)
    Two labellings of the same samples.""",
    missing="""\
missing_label : label or None, default -1
    Samples with this label, NaN or None on either side are left out.""",
    average="""\
average_method : {"min", "geometric", "arithmetic", "max"}, default "arithmetic"
    The mean of the two entropies to divide by.""",
    beta="""\
beta : float, default 1.0
    The weight of completeness against homogeneity.""",
    features="""\
X : array-like of shape (n_samples, n_features)
labels : array-like of shape (n_samples,)
    From 2 to n_samples - 1 clusters.""",
    ensemble="""\
ensemble : Ensemble, or anything that one takes
    Labels of shape (n_samples, n_members), or one label vector a member.""",
    other="""\
other : labels of shape (n_samples,), or an ensemble
    Each member is scored on the samples that both it and the labelling label, and the
    weighted mean is taken.""",
    options="""\
weights, sample_axis, missing_label
    As for `Ensemble`.""",
)
