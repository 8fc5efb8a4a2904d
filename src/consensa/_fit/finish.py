"""From a fit to the result that users get."""

from dataclasses import replace
from functools import partial, reduce
from numbers import Real

import numpy as np

from .._data.block import Block
from .._data.late_counts import LateCounts, narrowed
from .._model.labeller import ClusterNames, Labeller, clusters_of
from .._model.model import Model
from .._model.predictor import Predictor
from .._model.result import Consensus
from .._scores.succession import Clustering
from .job import Job
from .loop import Fit
from .options import Options
from .previous import lasting_names
from .stability import Refit, stability_of
from .tally import Sweep, add_sweeps, tally_block


def check_options(options: Options) -> None:
    """Refuse before the fit what `finish` could not use."""
    if not isinstance(share := options.min_support, float | Real) or isinstance(share, bool):
        raise TypeError(f"min_support must be a number, not {share!r}.")
    if not 0 <= float(share) <= 1:
        raise ValueError(f"min_support is a share of the members' weight, 0 to 1, not {share}.")
    previous = options.previous
    if previous is not None and (np.isscalar(previous) or hasattr(previous, "__fspath__")):
        raise TypeError(
            f"previous must be a result or a labelling, not {previous!r}. "
            "Read a saved model with load."
        )


def by_size(sizes: np.ndarray, first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each cluster's label, largest first and ties by first sample, and the sorted sizes."""
    order = first.argsort(kind="stable")
    # Narrow integers are sorted by radix, which counts at a million clusters.
    largest = sizes[sizes.argmax()]
    shortfalls = (largest - sizes).astype(np.min_scalar_type(largest))
    order = order[shortfalls[order].argsort(kind="stable")]
    labels = np.empty(len(order), np.int32)
    labels[order] = np.arange(len(order), dtype=np.int32)
    return labels, sizes[order]


def finish(job: Job, fit: Fit, refit: Refit | None = None) -> Consensus:
    ensemble, voters, options = job.ensemble, job.voters, job.options
    source, min_support = voters.source, float(options.min_support)
    tally, fitted = fit.sweep.tally, _fitted(fit.sweep, ensemble.n_samples)
    places, names, sizes = _arranged(job, fit, fitted)

    predictor = Predictor(
        replace(fit.model, names=places), voters.vocabulary, voters.members, ensemble.n_members,
        ensemble.member_names, ensemble.missing_label, ensemble.sample_axis,
    )  # fmt: skip
    cells = tally if isinstance(tally, LateCounts) else tally.cells
    labeller = Labeller(predictor, names, cells, min_support)
    # Some details speak of clusters by label, and can be made only now.
    details = {
        key: detail(labeller.cluster_labels[:-1]) if callable(detail) else detail
        for key, detail in fit.details.items()
    }
    return Consensus(
        method=job.method.name,
        sizes=sizes,
        n_iter=fit.n_iter,
        converged=fit.converged,
        weights=ensemble.weights,
        index=ensemble.index,
        details=details,
        _objective=fit.loss,
        _labels=labeller.collect_labels(source, fitted, options.out),
        _names=names,
        _labeller=labeller,
        _source=source,
        _fitted=fitted,
        _n_threads=options.n_threads,
        _tree=fit.tree,
        _refits=None if refit is None else stability_of(job, refit),
    )


def _fitted(done: Sweep, n_samples: int) -> np.ndarray | None:
    """A small copy of the clusters for the lazy attributes, since users may write to the labels."""
    if done.clusters is None or len(done.clusters) != n_samples:
        return None
    if isinstance(done.tally, LateCounts):
        return done.tally.clusters
    return narrowed(done.clusters, len(done.sizes))


def _arranged(
    job: Job, fit: Fit, fitted: np.ndarray | None
) -> tuple[np.ndarray, ClusterNames, np.ndarray]:
    """Return each cluster's place in the result, emptied ones last; and the names and sizes."""
    source, min_support, done = job.voters.source, job.options.min_support, fit.sweep
    if min_support:
        count = partial(_count_supported, model=fit.model, min_support=min_support, fitted=fitted)
        done = reduce(add_sweeps, source.map(count))
    places, sizes = by_size(done.sizes, done.first_samples())
    names = ClusterNames.first(k := int(np.count_nonzero(sizes)))
    if job.options.previous is None:
        return places, names, sizes[:k]
    label = partial(clusters_of, model=fit.model, min_support=min_support, fitted=fitted)
    ranks = np.append(places, np.int32(-1))[np.asarray(source.collect(label, np.int32))]
    after = Clustering(ranks, names.labels, job.ensemble.index)
    names, moves = lasting_names(job.options.previous, after, job.ensemble)
    moves = np.append(moves, np.arange(k, len(places), dtype=np.int32))
    return moves[places], names, sizes[moves.argsort()[:k]]


def _count_supported(
    block: Block, model: Model, min_support: float, fitted: np.ndarray | None
) -> Sweep:
    return tally_block(block, clusters_of(block, model, min_support, fitted), model.n_clusters)
