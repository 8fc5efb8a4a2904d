"""Choose the number of clusters from the ensemble alone: as many as the default finds."""

import numpy as np

from .. import _tuning
from .._checks import warn
from .._data.coreset import Coreset
from .agreement import member_agreement
from .independence import are_independent
from .loop import Fit
from .many_clusters import fit_many_clusters
from .starts import start_size
from .strategy import TreeClusters, choose_strategy, latent_classes, tree_clusters
from .workspace import Workspace

Evidence = dict[int, float]


def choose_k(space: Workspace) -> tuple[int, Evidence]:
    """Return k, and the score of each k tried."""
    strategy = choose_strategy(space, None)
    if strategy == "likelihood":
        return count_latent_classes(space)
    if strategy == "linkage":
        fit = fit_many_clusters(space, None)
        return fit.model.n_clusters, linkage_evidence(fit)
    found = tree_clusters(space, None)
    k, settled = found.selection.n_clusters, found.settled
    if settled is not None:
        # Other methods would spend these on splitting large clusters, not on the outliers.
        sizes = np.bincount(found.selection.clusters, found.coreset.repeats, k)
        held = sizes[settled.n_unanimous : settled.n_clusters]
        k -= int(np.count_nonzero(held < _tuning.OUTLIER_SHARE * sizes.max()))
    return k, tree_evidence(found)


def linkage_evidence(fit: Fit) -> Evidence:
    return {fit.model.n_clusters: 1 - fit.objective}


def tree_evidence(found: TreeClusters) -> Evidence:
    """The samples' mean quality under the best selection of each size; the settled add to it."""
    n_settled = found.settled.n_clusters if found.settled else 0
    qualities = found.selection.qualities.tolist()
    if len(qualities) == 1:
        return {n_settled: 1.0}
    most = 2 * (found.selection.n_clusters - n_settled) + 2
    return dict(enumerate(qualities[1 : most + 1], n_settled + 1))


def count_latent_classes(space: Workspace) -> tuple[int, Evidence]:
    """The members' own count, less the classes that they describe alike, plus the rare ones.

    Members that merge or split the classes do not know their count, so it is found from more.
    """
    latent = latent_classes(space, None)
    merging, splitting = latent.miscounts()
    if merging and not space.once(_lack_structure):
        latent = latent_classes(space, int(_tuning.SPARE_CLASSES * latent.k) + 1)
    coreset, ks = latent.coreset, list(range(1, latent.k + 1))
    if latent.k > _tuning.MOST_K_SCORED:
        ks = sorted({round(k) for k in np.geomspace(1, latent.k, _tuning.MOST_K_SCORED).tolist()})
    scores = member_agreement(coreset, latent.counts, [latent.tree.cut(k) for k in ks])
    means = (scores * coreset.weights).sum(axis=1) / coreset.weights.sum()
    evidence = dict(zip(ks, means.round(9).tolist(), strict=True))
    if (
        not latent.rare
        and evidence[latent.k] < _tuning.PLAIN_AGREEMENT
        and space.once(_lack_structure)
    ):
        warn("The members share no structure: they agree no more than chance would have them.")
        return 1, evidence
    n_common = latent.n_solid if merging or splitting else latent.n_distinct
    return n_common + len(latent.rare), evidence


def _lack_structure(space: Workspace) -> bool:
    def look_random(coreset: Coreset) -> bool:
        enough = coreset.repeats.sum() >= _tuning.FEWEST_SAMPLES_TO_DOUBT
        return enough and are_independent(coreset, np.zeros(len(coreset), np.int32), 1, strict=True)

    sizes = start_size(space.ensemble.n_samples), _tuning.ROWS_TO_DOUBT
    return all(look_random(space.coreset_of(size, 1)) for size in sizes)
