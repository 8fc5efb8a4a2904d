"""The majority vote, plain and weighted.

Rule: a label votes for the reference cluster that its base cluster is matched to.
Objective: the weighted share of votes that lose.
Steps: choose the reference, count it against all members, match each, and take the plurality.
"""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .. import _tuning
from .._checks import is_integer
from .._data.cells import Cells, Counts, one_a_column
from .._fit.agreement import member_agreement, mutual_agreement
from .._fit.job import Job, Method
from .._fit.loop import Fit, model_of
from .._fit.many_clusters import are_many, linked
from .._fit.options import Options
from .._fit.rules import disagreement, shares
from .._fit.run import run
from .._fit.starts import fit_coreset, start_size
from .._fit.sweep import sweep
from .._fit.tally import Sweep, tally, tally_member
from .._fit.workspace import Workspace
from .._model.model import Model
from .._model.result import Consensus
from .._model.votes import Votes
from .._solvers.matching import match_all
from .site_weights import view_weights


def _own_partition(job: Job, n_init: int | None = None) -> np.ndarray:
    """The coreset's rows in k clusters, where no member has to give them."""
    if are_many(job.coreset, job.k):
        return linked(job.coreset, job.k)
    return fit_coreset(job.coreset, job.k, shares, job.rng(), n_init)


def _most_central(job: Job, k: int) -> int | None:
    """Of the voters with k clusters, the one of highest weighted mean ARI to all."""
    coreset = job.coreset
    eligible = np.flatnonzero(job.voters.vocabulary.n_labels == k)
    candidates = np.unique(coreset.merged_into[eligible])
    if len(candidates) > _tuning.REFERENCE_CANDIDATES:
        consensus = _own_partition(job, n_init=1)
        closeness = member_agreement(coreset, coreset.block.count(consensus, job.k))[0, candidates]
        candidates = candidates[
            np.argsort(-closeness, kind="stable")[: _tuning.REFERENCE_CANDIDATES]
        ]
    if len(candidates) < 2:
        best = candidates
    else:
        judges = coreset.thinned(_tuning.REFERENCE_JUDGES)
        scores = mutual_agreement(coreset, candidates, judges)
        best = candidates[[np.argmax((scores * judges.weights).sum(axis=1).round(9))]]
    return int(eligible[coreset.merged_into[eligible] == best[0]][0]) if len(best) else None


def _is_finest(reference: Any) -> bool:
    return isinstance(reference, str) and reference == "finest"


def _voter_named(job: Workspace, reference: Any) -> int | None:
    """The voter that `reference` names; None if it is a labelling."""
    ensemble, members = job.ensemble, job.voters.members
    names = ensemble.member_names or ()
    if isinstance(reference, str):
        member = names.index(reference) if reference in names else -1
    elif is_integer(reference):
        member = reference
    else:
        return None
    if member not in members:
        raise ValueError(
            f"reference is {reference!r}, which is not 'finest', nor the place or name of a member "
            "that has labels and a positive weight."
        )
    return int(members.searchsorted(member))


def _reference_size(reference: Any, job: Workspace) -> int:
    n_labels = job.voters.vocabulary.n_labels
    if _is_finest(reference):
        return int(n_labels.max())
    voter = _voter_named(job, reference)
    k = len(job.numbered(reference, "reference")[1]) if voter is None else int(n_labels[voter])
    if not k:
        raise ValueError("reference has no labels.")
    return k


def _count_reference(job: Job, reference: Any) -> tuple[int | None, Sweep]:
    if reference is None or _is_finest(reference):
        k = job.k if reference is None else job.voters.vocabulary.n_labels.max()
        voter = _most_central(job, k)
    else:
        voter = _voter_named(job, reference)
    if voter is not None:
        return int(job.voters.members[voter]), tally_member(job.rows.source, voter)
    if reference is not None:
        labels, names = job.numbered(reference, "reference")
        return None, tally(job.voters.source, labels, len(names))
    counts = job.coreset.sample.count(_own_partition(job), job.k)
    return None, job.vote(shares(counts, job.voters))[1]


def _completed(counts: Counts, job: Job) -> Counts:
    """Carry a reference over its gaps, through the members that bridge them.

    A base cluster that lies in a gap could otherwise be matched only blindly.
    """
    sample, k, n_met = job.coreset.sample, len(counts.sizes), 0
    whole = counts
    while counts.sizes.sum() < job.coreset.repeats.sum():
        n_met, before = int(np.count_nonzero(np.bincount(whole.cells.columns))), n_met
        if n_met in (before, len(sample.vocabulary)):
            break
        model = model_of(shares, whole, job.voters)
        clusters = np.where(model.top_scores(sample) > 0, model.clusters(sample), np.int32(-1))
        whole = counts.plus(sample.count(clusters, k))
    return whole


def _vote(job: Job, reference: Any, n_clusters: int | None) -> Fit:
    if reference is not None and n_clusters not in (None, size := _reference_size(reference, job)):
        raise ValueError(
            f"reference has {size} clusters, but n_clusters is {n_clusters}: drop one."
        )
    voters, (member, counted) = job.voters, _count_reference(job, reference)
    k = len(counted.sizes)
    counts = _completed(counted.counts, job)
    matches, _ = match_all(counts.cells, k, voters.vocabulary.starts)
    cells = _votes(counts, matches, job)
    if reference is not None and (n_clusters is None or k > job.k):
        # Clusters that were not asked for by number, and win no sample, are dropped.
        counted = sweep(job.rows.source, Model(k, voters.weights, Votes(cells)))
        job = job if n_clusters else replace(job, k=int(np.count_nonzero(counted.sizes)))
        numbers = np.full(k + 1, -1, np.int32)
        numbers[np.sort(np.argsort(-counted.sizes, kind="stable")[: job.k])] = np.arange(job.k)
        matches, rows = numbers[matches], numbers[cells.rows]
        cells = cells._replace(rows=rows).where(rows >= 0)
    model, done = job.vote(Votes(cells), counted)
    matched = one_a_column(matches, np.ones(len(matches))).where(matches >= 0)
    details = {"reference": member, "matching": partial(_matching, job, matches)}
    return Fit(model, done, disagreement(done.counts, Votes(matched), voters), details=details)


def _votes(counts: Counts, matches: np.ndarray, job: Job) -> Cells:
    matched = counts.cells.rows == matches[counts.cells.columns]
    typical = shares(counts, job.voters).cells
    # Too slight to outweigh a vote: ties go to the cluster that the labels are more typical of.
    slight = 2**-8 / math.fsum(job.voters.weights.tolist())
    return typical.with_values((1 - slight) * matched + slight * typical.values)


def _matching(job: Job, matches: np.ndarray, names: np.ndarray) -> list[dict[Any, int]]:
    vocabulary = job.voters.vocabulary
    labels = np.append(names, np.int32(-1))[matches].tolist()
    own, bounds = vocabulary.names.tolist(), vocabulary.starts.tolist()
    matching: list[dict[Any, int]] = [{} for _ in range(job.ensemble.n_members)]
    for member, start, stop in zip(job.voters.members.tolist(), bounds, bounds[1:], strict=False):
        matching[member].update(zip(own[start:stop], labels[start:stop], strict=True))
    return matching


def _run(method: str, data: Any, k: int | None, reference: Any, options: Options) -> Consensus:
    own_k = None if reference is None else partial(_reference_size, reference)
    fit = partial(_vote, reference=reference, n_clusters=k)
    return run(Method(method, fit, start_size, own_k, fit_many=fit), data, k, options)


def majority_vote(
    data: Any, n_clusters: int | None = None, *, reference: Any = None,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """Match each member's clusters to a reference's, then take the plurality.

    The matching is optimal for the Hamming distance between clusters; a surplus cluster goes to
    the one that it shares most with. A reference with gaps is first carried over them. A tie goes
    to the cluster that the sample's labels are more typical of.

    Parameters
    ----------
    reference : int, str or array of shape (n_samples,), optional
        A member's place or name, "finest" for the member with the most clusters, or labels. By
        default the member with `n_clusters` clusters that agrees best with the rest or, if there
        is none, a partition found from all members.
    data, n_clusters, weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        ``objective`` is the weighted share of votes that lose. ``reference`` is the reference
        member's place, or None; ``matching`` has a dict a member, from its labels to the result's.

    References
    ----------
    Dudoit and Fridlyand (2003). Bagging to improve the accuracy of a clustering procedure.
    Bioinformatics 19.

    Examples
    --------
    >>> result = cs.majority_vote([[0, 0, 1, 1], [1, 1, 0, 0], [0, 1, 1, 1]], 2)
    >>> result.labels, result.matching[1]
    (array([0, 0, 1, 1], dtype=int32), {1: 0, 0: 1})
    """
    options = Options.among(locals())
    return _run("majority_vote", data, n_clusters, reference, options)


def weighted_vote(
    data: Any, n_clusters: int | None = None, *, views: Any = None, weighting: str = "calibrated",
    reference: Any = None,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """A majority vote among sites, each weighted by its Davies-Bouldin index.

    Parameters
    ----------
    views : list of arrays of shape (n_samples, n_features of that site), optional
        The attributes that each member was clustered on. Their weights multiply any `weights`.
        Without them, the vote uses the weights that the data have, as from `read_reports`.
    weighting : {"calibrated", "inverse"}, default "calibrated"
        See `davies_bouldin_weights`.
    reference
        As for `majority_vote`.
    data, n_clusters, weights, ..., out
        As for `consensus`.

    Returns
    -------
    Consensus
        As from `majority_vote`; ``weights`` has each site's.

    Examples
    --------
    >>> views = [[[0], [1], [8], [9]], [[0], [2], [0], [2]]]
    >>> cs.weighted_vote([[0, 0, 1, 1], [0, 1, 1, 0]], 2, views=views).labels
    array([0, 0, 1, 1], dtype=int32)
    """
    options = Options.among(locals())
    if views is not None:
        data = options.open(data)
        weights = data.weights * view_weights(views, data, weighting)
        if not weights.any():
            raise ValueError("Every site has weight 0: no view tells its own clusters apart.")
        options = options._replace(weights=weights)
    return _run("weighted_vote", data, n_clusters, reference, options)
