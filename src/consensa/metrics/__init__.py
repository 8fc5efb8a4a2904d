"""Scores of clusterings: against each other, against an ensemble, and against features."""

from .._scores.cdf import ConsensusCDF
from .._scores.tables import PairCounts
from ._dropin import (
    adjusted_mutual_info_score,
    adjusted_rand_score,
    completeness_score,
    contingency_matrix,
    fowlkes_mallows_score,
    homogeneity_completeness_v_measure,
    homogeneity_score,
    mutual_info_score,
    normalized_mutual_info_score,
    pair_confusion_matrix,
    rand_score,
    v_measure_score,
)
from ._external import (
    external_scores,
    matched_accuracy,
    pair_jaccard,
    purity,
    variation_of_information,
)
from ._internal import calinski_harabasz_score, davies_bouldin_score
from ._members import (
    anmi,
    cluster_agreement,
    member_agreement,
    pair_counts,
    pairwise,
    rand_distance,
    symmetric_difference,
)
from ._stability import consensus_cdf, pac

__all__ = [
    "ConsensusCDF",
    "PairCounts",
    "adjusted_mutual_info_score",
    "adjusted_rand_score",
    "anmi",
    "calinski_harabasz_score",
    "cluster_agreement",
    "completeness_score",
    "consensus_cdf",
    "contingency_matrix",
    "davies_bouldin_score",
    "external_scores",
    "fowlkes_mallows_score",
    "homogeneity_completeness_v_measure",
    "homogeneity_score",
    "matched_accuracy",
    "member_agreement",
    "mutual_info_score",
    "normalized_mutual_info_score",
    "pac",
    "pair_confusion_matrix",
    "pair_counts",
    "pair_jaccard",
    "pairwise",
    "purity",
    "rand_distance",
    "rand_score",
    "symmetric_difference",
    "v_measure_score",
    "variation_of_information",
]
