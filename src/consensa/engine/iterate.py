"""Alternate a rule (counts to votes) with sweeps, until nothing moves."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..ensemble.block import Block
from ..ensemble.cells import Counts
from ..ensemble.voters import Voters
from ..model import Model
from .rules import Rule, disagreement
from .sweep import sweep_and_refill
from .tally import Sweep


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


def iterate(
    voters: Voters,
    rule: Rule,
    model: Model,
    spare: Block,
    max_iter: int,
    before: Sweep | None = None,
    tolerance: float = 0,
) -> Fit:
    """Stop at a fixed point, on coming back to an earlier state, or after `max_iter` sweeps.

    `before` is the sweep that gave `model`, if any. A sweep that changes less than the share
    `tolerance` of the counts ends as a fixed point does. The objective is the caller's to set.
    """
    states: set[int] = set()
    for n_iter in range(1, max_iter + 1):
        swept, done = sweep_and_refill(voters.source, model, spare, before, again=True)
        if before is not None and _is_settled(before.counts, done.counts, tolerance):
            return Fit(swept, done, np.nan, n_iter)
        votes, cells = rule(done.counts, voters), done.counts.cells
        if model.votes is not None and votes.equals(model.votes):
            return Fit(swept, done, np.nan, n_iter)
        state = zlib.crc32(cells.values.data, zlib.crc32(cells.rows.data))
        if state in states:
            break
        states.add(state)
        model, before = Model(model.n_clusters, voters.weights, votes), done
    return Fit(swept, done, np.nan, n_iter, converged=False)


def _is_settled(before: Counts, after: Counts, tolerance: float) -> bool:
    if after is before or not tolerance:
        return after is before
    change = after.cells.plus(before.cells.with_values(-before.cells.values))
    return bool(np.abs(change.values).sum() <= tolerance * after.cells.values.sum())


def minimise(voters: Voters, rule: Rule, start: Sweep, spare: Block, max_iter: int) -> Fit:
    """Iterate from some counts, and report the objective that the rule lowers."""
    model = model_of(rule, start.counts, voters)
    fit = iterate(voters, rule, model, spare, max_iter, None if start.clusters is None else start)
    if not fit.converged or fit.model.votes is None:
        return scored(fit, rule, voters)
    fit.objective = disagreement(fit.sweep.counts, fit.model.votes, voters)
    return fit


def model_of(rule: Rule, counts: Counts, voters: Voters) -> Model:
    return Model(len(counts.sizes), voters.weights, rule(counts, voters))


def scored(fit: Fit, rule: Rule, voters: Voters) -> Fit:
    """Set the objective that a rule lowers."""
    counts = fit.sweep.counts
    fit.objective = disagreement(counts, rule(counts, voters), voters)
    return fit
