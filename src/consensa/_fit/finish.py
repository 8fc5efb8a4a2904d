"""From a fit to the result that users get."""

from dataclasses import replace

import numpy as np

from .._model.predictor import Predictor
from .._model.result import Consensus
from .job import Job
from .loop import Fit


def by_size(sizes: np.ndarray, first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each cluster's label, largest first and ties by first sample, and the sorted sizes."""
    order = np.lexsort((first, -sizes))
    return order.argsort().astype(np.int32), sizes[order]


def finish(job: Job, fit: Fit) -> Consensus:
    ensemble, voters, out = job.ensemble, job.voters, job.options.out
    names, sizes = by_size(fit.sweep.sizes, fit.sweep.first_samples())
    model = replace(fit.model, names=names)
    if fit.sweep.clusters is None or len(fit.sweep.clusters) < ensemble.n_samples:
        labels = voters.source.collect(model.labels, np.int32, out=out)
    else:
        labels = model.named(fit.sweep.clusters)
        if out is not None:
            out[:], labels = labels, out
    predictor = Predictor(
        model, voters.vocabulary, voters.members, ensemble.n_members, ensemble.member_names,
        ensemble.missing_label, ensemble.sample_axis,
    )  # fmt: skip
    # Some details speak of clusters by label, and can be made only now.
    details = {key: x(names) if callable(x) else x for key, x in fit.details.items()}
    return Consensus(
        method=job.method.name,
        sizes=sizes,
        objective=float(fit.objective),
        n_iter=fit.n_iter,
        converged=fit.converged,
        weights=ensemble.weights,
        index=ensemble.index,
        details=details,
        _labels=labels,
        _predictor=predictor,
        _source=voters.source,
        _n_threads=job.options.n_threads,
        _tree=fit.tree,
    )
