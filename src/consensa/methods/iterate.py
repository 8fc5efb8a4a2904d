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
    counts: Counts,
    spare: Block,
    max_iter: int,
    before: Sweep | None = None,
) -> Fit:
    """Stop at a fixed point, on coming back to an earlier state, or after `max_iter` sweeps.

    The objective is left for the caller to set. `before` is the sweep that gave `counts`, if any.
    """
    votes = rule(counts, voters)
    states: set[int] = set()
    for n_iter in range(1, max_iter + 1):
        model = Model(len(counts.sizes), voters.weights, votes)
        model, before = sweep_and_refill(voters.source, model, spare, before, again=True)
        following = votes if before.counts is counts else rule(before.counts, voters)
        if following is votes or following.equals(votes):
            return Fit(model, before, np.nan, n_iter)
        counts, votes = before.counts, following
        state = zlib.crc32(counts.cells.values.data, zlib.crc32(counts.cells.rows.data))
        if state in states:
            break
        states.add(state)
    assert before is not None
    return Fit(model, before, np.nan, n_iter, converged=False)


def scored(fit: Fit, rule: Rule, voters: Voters) -> Fit:
    """Set the objective that a rule lowers."""
    counts = fit.sweep.counts
    fit.objective = disagreement(counts, rule(counts, voters), voters)
    return fit
