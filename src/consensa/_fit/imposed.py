"""A result for labels that did not come from the members' votes alone."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .._checks import seed_from
from .._data.block import Block
from .._data.coreset import rows_at
from .._data.ensemble import Ensemble
from .._data.voters import Voters
from .._model.result import Consensus
from .._scores.tables import cells_of
from .agglomeration import distinct_block
from .finish import finish
from .job import Job, Method
from .loop import Fit
from .many_clusters import model_of_rows
from .options import Options
from .run import start_job
from .tally import Sweep, tally

Relabel = Callable[[Voters, int], np.ndarray]


def imposed(
    method: Method, ensemble: Ensemble, options: Options, labels: np.ndarray,
    qualities: np.ndarray, strategy: str, relabel: Relabel,
) -> Consensus:  # fmt: skip
    """`relabel` gives the labels anew, from other voters and a seed, before their `qualities`."""
    weighted = Ensemble(ensemble, weights=ensemble.weights * qualities)
    k = int(labels.max()) + 1
    job = start_job(method, weighted, k, options)[0]
    voters = job.voters
    counts = tally(voters.source, labels, k).counts
    model, objective = model_of_rows(*_usual_clusters(voters, labels), counts, voters)
    fit = Fit(model, Sweep(counts, clusters=labels), objective, details={"strategy": strategy})
    return finish(job, fit, partial(_refit, relabel, qualities, job, fit))


def _usual_clusters(voters: Voters, labels: np.ndarray) -> tuple[Block, np.ndarray]:
    """The distinct rows, and the cluster that most samples with each row have."""
    labelled = np.flatnonzero(labels >= 0)
    codes = rows_at(voters.source, labelled)
    block, rows = distinct_block(Block.canonical(codes, voters.vocabulary))
    clusters, places, shared = cells_of(labels[labelled], rows)
    order = np.lexsort((clusters, -shared, places))
    return block, clusters[order][np.diff(places[order], prepend=-1) > 0].astype(np.int32)


def _refit(
    relabel: Relabel, qualities: np.ndarray, job: Job, fit: Fit, data: Ensemble, options: Options
) -> tuple[Job, Fit]:
    voters = Voters.of(Ensemble(data, weights=options.weights / qualities))
    labels = relabel(voters, seed_from(options.random_state))
    return job, fit._replace(sweep=Sweep(fit.sweep.counts, clusters=labels))
