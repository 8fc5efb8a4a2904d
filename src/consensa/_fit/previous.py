"""Carry the names of an earlier result, saved model or labelling over to new clusters."""

from typing import Any, NamedTuple

import numpy as np

from .. import _tuning
from .._checks import warn
from .._data.cells import Cells, Counts
from .._data.ensemble import Ensemble
from .._data.factorize import name_array
from .._data.labellings import name_order
from .._data.voters import Voters
from .._model.labeller import ClusterNames, Labeller
from .._model.result import Consensus
from .._scores.succession import Clustering, Succession
from .rules import disagreement, shares
from .tally import tally


class Earlier(NamedTuple):
    """`previous`, its `places` on the new samples, and the least number that was never a name."""

    before: Clustering
    places: np.ndarray
    unused: int


def read_previous(previous: Any, index: Any, n: int, ensemble: Ensemble | None) -> Earlier:
    """Needs no fit, so that a `previous` that does not suit is refused before the work."""
    if isinstance(previous, Earlier):
        return previous
    labeller = previous._labeller if isinstance(previous, Consensus) else None
    if labeller is not None and ensemble is not None and not _can_join(previous, index, n):
        before = Clustering(_predicted(labeller, ensemble), labeller.names.labels, None)
    else:
        before = Clustering.of(previous, "previous", n if index is None else None)
    unused = _unused_number(before.names)
    if isinstance(previous, Consensus) and previous._names is not None:
        unused = max(unused, previous._names.unused)
    elif not len(before.names):
        raise ValueError("previous has no labels to take names from.")
    return Earlier(before, before.onto(index, n, "previous"), unused)


def lasting_names(
    previous: Any, after: Clustering, ensemble: Ensemble | None
) -> tuple[ClusterNames, np.ndarray]:
    """Return the names of the clusters of `after`, and the place of each among them."""
    before, earlier, unused = read_previous(previous, after.index, len(after.places), ensemble)
    rows, columns, _ = Succession.of(before, earlier, after).continuing()
    is_new = np.ones(len(after.names), bool)
    is_new[columns] = False
    fresh = range(unused, unused + len(is_new) - len(columns))
    names = np.concatenate([before.names[rows], _like(before.names, fresh)])
    order = name_order(names)
    places = np.empty(len(names), np.int32)
    places[np.concatenate([columns, np.flatnonzero(is_new)])[order]] = np.arange(len(names))
    return ClusterNames.of(names[order], fresh.stop), places


def _can_join(previous: Consensus, index: Any, n: int) -> bool:
    if previous._labels is None:
        return False
    return (previous.index is not None and index is not None) or len(previous.labels) == n


def _unused_number(names: np.ndarray) -> int:
    if names.dtype != object:
        return int(names.max(initial=-1)) + 1
    return max((int(text) for text in map(str, names) if text.isdecimal()), default=-1) + 1


def _like(names: np.ndarray, numbers: range) -> np.ndarray:
    """Among names that are all text, new ones are text too."""
    if names.dtype != object and numbers.stop < 2**63:
        return np.arange(numbers.start, numbers.stop)
    is_text = all(isinstance(name, str) for name in names)
    return name_array(list(map(str, numbers) if is_text else numbers))


def _predicted(labeller: Labeller, ensemble: Ensemble) -> np.ndarray:
    """Label the new rows by the earlier model, which must know their members."""
    predictor, model = labeller.predictor, labeller.model
    cure = "Pass the earlier labels as previous, to match by sample instead."
    try:
        voters = Voters(predictor.read(ensemble, None), model.weights, predictor.voters)
    except ValueError as error:
        raise ValueError(f"previous was fitted to other members: {error} {cure}") from error
    clusters = np.asarray(voters.source.collect(model.clusters, np.int32))
    counts = tally(voters.source, clusters, model.n_clusters).counts
    if ensemble.n_members != predictor.n_members:
        warn(
            f"previous was fitted to other members: {predictor.n_members} of these "
            f"{ensemble.n_members}. Those alone decide which clusters continue."
        )
    known = counts.sizes.sum() / ensemble.n_samples
    if known < _tuning.SAME_MEMBERS_KNOWN or _agree_less(counts, labeller.counts, voters):
        warn(
            "previous was fitted to other members, it seems, or to other names for their labels, "
            f"so the cluster names may not carry over rightly. {cure}"
        )
    return np.append(labeller.cluster_places, np.int32(-1))[clusters]


def _agree_less(counts: Counts, fitted: Cells | None, voters: Voters) -> bool:
    """Renumbered members still have known labels, but these now vote for different clusters."""
    if fitted is None:
        return False
    earlier = Counts(fitted, counts.sizes)
    votes = shares(earlier, voters)
    now, then = (1 - disagreement(each, votes, voters) for each in (counts, earlier))
    return now < _tuning.SAME_MEMBERS_AGREEMENT * then
