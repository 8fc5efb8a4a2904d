"""Scores of clusterings: against each other, against an ensemble, and against features."""

from .._scores.cdf import ConsensusCDF
from .._scores.formulas import PrecisionRecall
from .._scores.named import MemberScores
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
    bcubed,
    coverage,
    external_scores,
    matched_accuracy,
    pair_jaccard,
    pair_scores,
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
from ._samples import element_centric, item_consensus
from ._silhouette import silhouette_samples, silhouette_score
from ._stability import consensus_cdf, pac

__all__ = [
    "ConsensusCDF",
    "MemberScores",
    "PairCounts",
    "PrecisionRecall",
    "adjusted_mutual_info_score",
    "adjusted_rand_score",
    "anmi",
    "bcubed",
    "calinski_harabasz_score",
    "cluster_agreement",
    "completeness_score",
    "consensus_cdf",
    "contingency_matrix",
    "coverage",
    "davies_bouldin_score",
    "element_centric",
    "external_scores",
    "fowlkes_mallows_score",
    "homogeneity_completeness_v_measure",
    "homogeneity_score",
    "item_consensus",
    "matched_accuracy",
    "member_agreement",
    "mutual_info_score",
    "normalized_mutual_info_score",
    "pac",
    "pair_confusion_matrix",
    "pair_counts",
    "pair_jaccard",
    "pair_scores",
    "pairwise",
    "purity",
    "rand_distance",
    "rand_score",
    "silhouette_samples",
    "silhouette_score",
    "symmetric_difference",
    "v_measure_score",
    "variation_of_information",
]
