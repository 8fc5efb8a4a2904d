"""Match every member to a reference, then take the plurality."""

import math
from functools import partial
from typing import Any, Unpack

import numpy as np

from .._checks import is_integer
from ..engine.agreement import member_agreement, mutual_agreement
from ..engine.iterate import Fit
from ..engine.job import Job, run
from ..engine.options import Options, open_ensemble, public_method
from ..engine.rules import disagreement, shares
from ..engine.starts import fit_digest, start_size
from ..engine.sweep import sweep
from ..engine.tally import Sweep, tally, tally_member
from ..ensemble.cells import Cells, Counts, one_a_column
from ..metrics.crosstab import labels_in
from ..model import Model
from ..packing import Votes
from ..result import Consensus
from .matching import match_all
from .site_weights import view_weights

_MOST_CANDIDATES, _MOST_JUDGES = 32, 500


def _most_central(job: Job, k: int) -> int | None:
    """Of the voters with k clusters, the one of highest weighted mean ARI to all."""
    digest = job.digest
    eligible = np.flatnonzero(job.voters.vocabulary.n_labels == k)
    candidates = np.unique(digest.merged_into[eligible])
    if len(candidates) > _MOST_CANDIDATES:
        consensus = fit_digest(digest, job.k, shares, job.rng(), n_init=1)
        closeness = member_agreement(digest, digest.block.count(consensus, job.k))[0, candidates]
        candidates = candidates[np.argsort(-closeness, kind="stable")[:_MOST_CANDIDATES]]
    if len(candidates) < 2:
        best = candidates
    else:
        judges = digest.thinned(_MOST_JUDGES)
        scores = mutual_agreement(digest, candidates, judges)
        best = candidates[[np.argmax((scores * judges.weights).sum(axis=1).round(9))]]
    return int(eligible[digest.merged_into[eligible] == best[0]][0]) if len(best) else None


def _voter_named(job: Job, reference: Any) -> int | None:
    """The voter that `reference` names; None if it is a labelling."""
    ensemble, members = job.ensemble, job.voters.members
    names = ensemble.member_names or ()
    if isinstance(reference, str) and reference == "finest":
        return _most_central(job, job.voters.vocabulary.n_labels.max())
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


def _reference_size(reference: Any, job: Job) -> int:
    n_labels = job.voters.vocabulary.n_labels
    if isinstance(reference, str) and reference == "finest":
        return int(n_labels.max())
    voter = _voter_named(job, reference)
    k = len(job.numbered(reference, "reference")[1]) if voter is None else int(n_labels[voter])
    if not k:
        raise ValueError("reference has no labels.")
    return k


def _count_reference(job: Job, reference: Any) -> tuple[int | None, Sweep]:
    voter = _most_central(job, job.k) if reference is None else _voter_named(job, reference)
    if voter is not None:
        return int(job.voters.members[voter]), tally_member(job.rows.source, voter)
    if reference is not None:
        labels, names = job.numbered(reference, "reference")
        return None, tally(job.voters.source, labels, len(names))
    clusters = fit_digest(job.digest, job.k, shares, job.rng())
    return None, job.vote(shares(job.digest.sample.count(clusters, job.k), job.voters)).sweep


def _vote(job: Job, reference: Any, n_clusters: int | None) -> Fit:
    if reference is not None and n_clusters not in (None, size := _reference_size(reference, job)):
        raise ValueError(
            f"reference has {size} clusters, but n_clusters is {n_clusters}: drop one."
        )
    voters, (member, counted) = job.voters, _count_reference(job, reference)
    k = len(counted.sizes)
    matches, _ = match_all(counted.counts.cells, k, voters.vocabulary.starts)
    cells = _votes(counted.counts, matches, job)
    if reference is not None and (n_clusters is None or k > job.k):
        # Clusters that were not asked for by number, and win no sample, are dropped.
        counted = sweep(job.rows.source, Model(k, voters.weights, Votes(cells)))
        job.k = job.k if n_clusters else int(np.count_nonzero(counted.sizes))
        numbers = np.full(k, -1, np.int32)
        numbers[np.sort(np.argsort(-counted.sizes, kind="stable")[: job.k])] = np.arange(job.k)
        matches, rows = numbers[matches], numbers[cells.rows]
        cells = cells._replace(rows=rows).where(rows >= 0)
    fit = job.vote(Votes(cells), counted)
    matched = one_a_column(matches, np.ones(len(matches))).where(matches >= 0)
    fit.objective = disagreement(fit.sweep.counts, Votes(matched), voters)
    fit.details.update(reference=member, matching=partial(_matching, job, matches))
    return fit


def _votes(counts: Counts, matches: np.ndarray, job: Job) -> Cells:
    # One more sample in each matched cell, so that the empty ones are listed too.
    cells = counts.cells.plus(one_a_column(matches, np.ones(len(matches), np.int64)))
    matched = cells.rows == matches[cells.columns]
    typical = shares(Counts(cells.with_values(cells.values - matched), counts.sizes), job.voters)
    # Too slight to outweigh a vote: ties go to the cluster that the labels are more typical of.
    slight = 2**-8 / math.fsum(job.voters.weights.tolist())
    return cells.with_values((1 - slight) * matched + slight * typical.cells.values)


def _matching(job: Job, matches: np.ndarray, names: np.ndarray) -> list[dict[Any, int]]:
    vocabulary = job.voters.vocabulary
    labels = np.append(names, np.int32(-1))[matches].tolist()
    own, bounds = vocabulary.names.tolist(), vocabulary.starts.tolist()
    matching: list[dict[Any, int]] = [{} for _ in range(job.ensemble.n_members)]
    for member, start, stop in zip(job.voters.members.tolist(), bounds, bounds[1:], strict=False):
        matching[member].update(zip(own[start:stop], labels[start:stop], strict=True))
    return matching


def _run(method: str, data: Any, k: int | None, reference: Any, options: Options) -> Consensus:
    reference = labels_in(reference)
    own_k = None if reference is None else partial(_reference_size, reference)
    fit = partial(_vote, reference=reference, n_clusters=k)
    return run(method, fit, data, k, options, start_size, own_k)


@public_method
def majority_vote(
    data: Any, n_clusters: int | None = None, *, reference: Any = None, **options: Unpack[Options]
) -> Consensus:
    """Match each member's clusters to a reference's, then take the plurality.

    The matching is optimal for the Hamming distance between clusters; surplus clusters go to their
    nearest. A tie goes to the cluster that the sample's labels are more typical of.

    Parameters
    ----------
    {data}
    {reference}
    {options}

    Returns
    -------
    Consensus
        ``objective`` is the weighted share of votes that lose. ``reference`` is the reference
        member's place, or None; ``matching`` has a dict a member, from its labels to the result's.

    Examples
    --------
    >>> result = cs.majority_vote([[0, 0, 1, 1], [1, 1, 0, 0], [0, 1, 1, 1]], 2)
    >>> result.labels, result.matching[1]
    (array([0, 0, 1, 1], dtype=int32), {1: 0, 0: 1})
    """
    return _run("majority_vote", data, n_clusters, reference, options)


@public_method
def weighted_vote(
    data: Any,
    n_clusters: int | None = None,
    *,
    views: Any = None,
    weighting: str = "calibrated",
    reference: Any = None,
    **options: Unpack[Options],
) -> Consensus:
    """A majority vote among sites, each weighted by its Davies-Bouldin index.

    Parameters
    ----------
    {data}
    views : list of arrays of shape (n_samples, n_features of that site), optional
        The attributes that each member was clustered on. Their weights multiply any `weights`.
        Without them, the vote uses the weights that the data have, as from `read_reports`.
    weighting : {"calibrated", "inverse"}, default "calibrated"
        See `davies_bouldin_weights`.
    {reference}
    {options}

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
    if views is not None:
        data = open_ensemble(data, options)
        weights = data.weights * view_weights(views, data, weighting)
        if not weights.any():
            raise ValueError("Every site has weight 0: no view tells its own clusters apart.")
        options["weights"] = weights
    return _run("weighted_vote", data, n_clusters, reference, options)
