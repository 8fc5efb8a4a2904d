"""Find clusters too rare for a sample to show, among the rows that the others explain worst."""

import math
from functools import partial

import numpy as np

from .. import _tuning
from .._data.block import Block
from .._data.cells import Counts, one_a_column
from .._data.coreset import Coreset, make_coreset, rows_at
from .._data.sources import Resident
from .._data.voters import Voters
from .._model.model import Model
from .._model.votes import Votes
from .likelihood import likelihoods
from .loop import model_of
from .rules import shares


def rare_clusters(counts: Counts, coreset: Coreset, voters: Voters, most: int) -> list[Counts]:
    """Return the counts of up to `most` clusters that those counted on the coreset lack."""
    suspects = _worst_explained(counts, coreset, voters)
    similarity = suspects.pairs.similarities(np.arange(len(suspects))).round(6)
    free, found = np.ones(len(suspects), bool), list[Counts]()
    rule = partial(likelihoods, prior=coreset.sample_weight)
    # A cluster must save twice what it takes to name its label in every member.
    cost = 2 * math.fsum((voters.weights * np.log(voters.vocabulary.n_labels)).tolist())
    while (
        len(found) < min(most, _tuning.MOST_RARE_CLASSES) and free.sum() > _tuning.RARE_NEIGHBOURS
    ):
        inside = _densest(similarity, free)
        for _ in range(_tuning.RARE_ROUNDS):
            own = suspects.sample.count(inside.astype(np.int32) - 1, 1)
            model = model_of(rule, counts.above(own), voters)
            best, _, margins, scale = model.support(suspects.sample)
            # A cluster that is still vague would also draw in the rows of other rare ones.
            closeness = similarity[:, inside].sum(axis=1) - inside
            near = closeness >= _tuning.RARE_CLOSENESS * np.median(closeness[inside])
            inside = free & near & (best == len(counts.sizes))
            if not inside.any():
                return found
        assert model.votes.temperature is not None
        saved = (margins * suspects.repeats)[inside].sum() / (scale * model.votes.temperature)
        if saved <= max(cost, _tuning.LEAST_RARE_MARGIN * suspects.repeats[inside].sum()):
            break
        found.append(own)
        counts, free = counts.above(own), free & ~inside
    return found


def _worst_explained(counts: Counts, coreset: Coreset, voters: Voters) -> Coreset:
    """The rows whose best score falls furthest short of the usual one for so many votes."""
    model, full = model_of(shares, counts, voters), _full_marks(voters.weights)
    got, possible = (int(each.support(coreset.sample)[1].sum()) for each in (model, full))
    parts = voters.source.map(
        partial(_worst_in_block, model=model, full=full, usual=got / possible)
    )
    surpluses, rows = map(np.concatenate, zip(*parts, strict=True))
    rows = np.sort(rows[surpluses.argsort(kind="stable")[: _tuning.SUSPECTS]])
    block = Block.canonical(rows_at(voters.source, rows), voters.vocabulary)
    few = Voters(Resident(block), voters.weights, voters.members)
    return make_coreset(few, _tuning.SUSPECTS, 0, np.random.default_rng)


def _full_marks(weights: np.ndarray) -> Model:
    """One cluster that gets every vote, so that a row's score is the most it could have."""
    no_cells = one_a_column(np.empty(0), np.empty(0))
    return Model(1, weights, Votes(no_cells, floors=np.ones((len(weights), 1))))


def _worst_in_block(
    block: Block, model: Model, full: Model, usual: float
) -> tuple[np.ndarray, np.ndarray]:
    possible = full.support(block)[1]
    surpluses = model.support(block)[1] - usual * possible
    rows = np.flatnonzero(possible)
    if len(rows) > _tuning.SUSPECTS:
        rows = rows[
            surpluses[rows] <= np.partition(surpluses[rows], _tuning.SUSPECTS)[_tuning.SUSPECTS]
        ]
    rows = rows[surpluses[rows].argsort(kind="stable")[: _tuning.SUSPECTS]]
    return surpluses[rows], rows + block.start


def _densest(similarity: np.ndarray, free: np.ndarray) -> np.ndarray:
    """Mark the free row whose nearest free rows are nearest, and those."""
    rows = np.flatnonzero(free)
    among = similarity[np.ix_(rows, rows)]
    closeness = np.sort(among, axis=1)[:, -_tuning.RARE_NEIGHBOURS :].sum(axis=1)
    inside = np.zeros(len(free), bool)
    inside[
        rows[np.argsort(-among[closeness.argmax()], kind="stable")[: _tuning.RARE_NEIGHBOURS]]
    ] = True
    return inside
