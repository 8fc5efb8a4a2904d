"""The one loop: a rule turns counts into votes, and a sweep turns votes into counts."""

import zlib
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, SupportsFloat

import numpy as np

from .._data.block import Block
from .._data.cells import Counts
from .._data.voters import Voters
from .._model.model import Model
from .._solvers.restarts import Stopping
from .rules import Rule, disagreement
from .sweep import refilled, sweep
from .tally import Sweep


class Fit(NamedTuple):
    """A model, and the sweep that it gives over all rows."""

    model: Model
    sweep: Sweep
    loss: SupportsFloat
    n_iter: int = 1
    converged: bool = True
    details: Mapping[str, Any] = MappingProxyType({})
    tree: Callable[[], np.ndarray] | None = None

    @property
    def objective(self) -> float:
        return float(self.loss)


def converge(
    voters: Voters, rule: Rule, start: Sweep, spare: Block, max_iter: int, *,
    first_rule: Rule | None = None, scored_by: Rule | None = None, tolerance: float = 0,
) -> Fit:  # fmt: skip
    """Sweep from the start's counts until nothing moves, or under a share `tolerance` of them.

    An emptied cluster gets one of the `spare` rows. The objective is that of `scored_by`. It and
    `first_rule`, which reads the start's counts, are `rule` unless given.
    """
    model, stopping = model_of(first_rule or rule, start.counts, voters), Stopping(max_iter)
    before = None if start.clusters is None else start
    while True:
        done = sweep(voters.source, model, before, again=True)
        swept, done = refilled(voters.source, model, done, spare)
        votes, cells = model.votes, done.counts.cells
        settled = before is not None and _is_settled(before.counts, done.counts, tolerance)
        if not settled:
            model, before = model_of(rule, done.counts, voters), done
            settled = model.votes.equals(votes)
        state = 0 if settled else zlib.crc32(cells.values.data, zlib.crc32(cells.rows.data))
        if stopping.reached(settled, state):
            break
    votes = model.votes if scored_by is None else scored_by(done.counts, voters)
    return Fit(swept, done, disagreement(done.counts, votes, voters), stopping.n_iter, settled)


def _is_settled(before: Counts, after: Counts, tolerance: float) -> bool:
    if after is before or not tolerance:
        return after is before
    change = after.cells.plus(before.cells.with_values(-before.cells.values))
    return bool(np.abs(change.values).sum() <= tolerance * after.cells.values.sum())


def model_of(rule: Rule, counts: Counts, voters: Voters) -> Model:
    return Model(len(counts.sizes), voters.weights, rule(counts, voters))


def scored(model: Model, done: Sweep, rule: Rule, voters: Voters) -> Fit:
    """A fit of one sweep, with the objective that a rule lowers."""
    return Fit(model, done, _LateLoss(Sweep(done.tally), rule, voters))


class _LateLoss(NamedTuple):
    """It waits, as the cells that it needs may."""

    done: Sweep
    rule: Rule
    voters: Voters

    def __float__(self) -> float:
        counts = self.done.counts
        return disagreement(counts, self.rule(counts, self.voters), self.voters)
