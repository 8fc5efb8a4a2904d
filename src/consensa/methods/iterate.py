"""Alternate a rule (counts to votes) with sweeps, until nothing moves."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .. import _kernels
from .._threads import threads_for
from ..ensemble.block import Block
from ..ensemble.voters import Voters
from ..model import Model, Votes
from .sweep import sweep_and_refill
from .tally import Sweep

Rule = Callable[[np.ndarray, Voters], Votes]


@dataclass
class Fit:
    """A model, and the sweep that it gives over all rows."""

    model: Model
    sweep: Sweep
    objective: float
    n_iter: int = 1
    converged: bool = True
    details: dict[str, Any] = field(default_factory=dict)
    tree: Callable[[], np.ndarray] | None = None


def shares(counts: np.ndarray, voters: Voters) -> Votes:
    """A label's vote for a cluster is its share of the labels that its member gives there."""
    table = np.empty(counts.shape)
    _kernels.rules.shares(counts, voters.vocabulary.starts, table, threads_for(counts.size))
    return Votes(table)


def modes(counts: np.ndarray, voters: Voters) -> Votes:
    """A label votes for the clusters in which it is its member's most common."""
    table = np.empty(counts.shape)
    _kernels.rules.modes(counts, voters.vocabulary.starts, table, threads_for(counts.size))
    return Votes(table)


def disagreement(counts: np.ndarray, votes: Votes, voters: Voters) -> float:
    """The mean shortfall from 1 of the votes that samples get for their own cluster."""
    return 1 - _kernels.rules.agreement(counts, votes.table, voters.cluster_weights)


def spread_within(counts: np.ndarray, voters: Voters) -> float:
    """IPVC's objective, by which the methods that have none of their own are reported."""
    return disagreement(counts, shares(counts, voters), voters)


def iterate(
    voters: Voters,
    rule: Rule,
    counts: np.ndarray,
    spare: Block,
    max_iter: int,
    before: Sweep | None = None,
) -> Fit:
    """Stop at a fixed point, on coming back to an earlier state, or after `max_iter` sweeps."""
    votes = rule(counts, voters)
    states: list[int] = []
    while True:
        model = Model(len(counts), voters.weights, votes)
        model, before = sweep_and_refill(voters.source, model, spare, before, again=True)
        following = rule(before.counts, voters)
        converged = following.equals(votes)
        votes = following
        state = 0 if converged else zlib.crc32(before.counts.data)
        if converged or state in states or len(states) + 1 == max_iter:
            objective = disagreement(before.counts, votes, voters)
            return Fit(model, before, objective, len(states) + 1, converged)
        states.append(state)
