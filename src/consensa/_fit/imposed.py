"""A result for labels that did not come from the members' votes alone."""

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
from .tally import Sweep, tally
from .workspace import Workspace


def imposed(
    method: Method, data: Ensemble, labels: np.ndarray, options: Options, strategy: str
) -> Consensus:
    """The model gives a row of labels the cluster that most fitted samples with that row have."""
    ensemble, k = options.open(data), int(labels.max()) + 1
    voters = Voters.of(ensemble)
    space = Workspace(ensemble, voters, seed_from(options.random_state), {})
    job = Job(ensemble, voters, space.seed, {}, method, options, k, k, space.coreset_of(1, 1))
    counts = tally(voters.source, labels, k).counts
    labelled = np.flatnonzero(labels >= 0)
    block, rows = distinct_block(
        Block.canonical(rows_at(voters.source, labelled), voters.vocabulary)
    )
    clusters, places, shared = cells_of(labels[labelled], rows)
    order = np.lexsort((clusters, -shared, places))
    usual = clusters[order][np.diff(places[order], prepend=-1) > 0].astype(np.int32)
    model, objective = model_of_rows(block, usual, counts, voters)
    return finish(
        job, Fit(model, Sweep(counts, clusters=labels), objective, details={"strategy": strategy})
    )
