"""What the members leave in no doubt, found on all rows so that no sample of them can miss it."""

from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from .. import _kernels
from .._data.block import Block
from .._data.coreset import Coreset
from .._data.factorize import number_rows
from .._data.voters import Voters
from .workspace import Workspace


class Settled(NamedTuple):
    """For each base cluster: the settled cluster that it stands for, or -1; and its component.

    A component is a set of base clusters that shared samples link. A cluster is settled if more
    than half of the members' weight holds it exactly, or if it is a component that no member
    splits. The first `n_unanimous` are of that second kind.
    """

    clusters: np.ndarray
    n_clusters: int
    n_unanimous: int
    components: np.ndarray


def find_settled(space: Workspace, coreset: Coreset) -> Settled | None:
    """None if all samples are linked and no cluster is settled, as the coreset mostly can tell."""
    voters, sample = space.voters, coreset.sample
    roots, twins = _roots(sample), _held(_fingerprints(sample), voters)
    if not coreset.exact:
        if (roots != roots[0]).any():
            roots = reduce(_joined, voters.source.map(_roots))
        if twins.max() >= 0:
            twins = _held(reduce(np.add, voters.source.map(_fingerprints)), voters)
    vocabulary = voters.vocabulary
    if twins.max() < 0 and not (roots != roots[0]).any() and vocabulary.n_labels.max() > 1:
        return None
    by_first_row = partial(_in_order, first_rows=vocabulary.first_rows)
    components = by_first_row(roots)
    places, pairs = number_rows(components * np.int64(len(voters.weights)) + vocabulary.owners)
    is_split = np.zeros(components.max() + 1, bool)
    is_split[pairs[np.bincount(places) > 1] // len(voters.weights)] = True
    unanimous = by_first_row(np.where(is_split[components], -1, components))
    held, n_unanimous = by_first_row(np.where(unanimous < 0, twins, -1)), int(unanimous.max()) + 1
    clusters = np.where(held < 0, unanimous, n_unanimous + held).astype(np.int32)
    return Settled(clusters, int(clusters.max()) + 1, n_unanimous, components)


def _fingerprints(block: Block) -> np.ndarray:
    """Equal for two base clusters if they have the same rows, and else with a chance of 2**-64."""
    sums = np.zeros(block.n_slots, np.uint64)
    _kernels.linked.add_fingerprints(block.codes, block.offsets, block.start, sums)
    return sums[block.slots]


def _held(fingerprints: np.ndarray, voters: Voters) -> np.ndarray:
    """Number the base clusters that a majority has alike, and give the others -1."""
    # The first row tells apart most of those that a sample did not show.
    twins, _ = number_rows(fingerprints + voters.vocabulary.first_rows.astype(np.uint64))
    weights = np.bincount(twins, voters.cluster_weights)
    return np.where(weights[twins] > voters.weights.sum() * (0.5 + 1e-12), twins, -1)


def _roots(block: Block) -> np.ndarray:
    """The same number for base clusters that the block's rows link."""
    parents = np.arange(block.n_slots, dtype=np.int64)
    _kernels.linked.join_slots(block.codes, block.offsets, parents, len(block.slots))
    # Those that the block lacks share a slot, and nothing else.
    absent = block.slots == block.n_slots - 1
    return np.where(absent, block.n_slots + np.arange(len(absent)), parents[block.slots])


def _joined(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    n, places = len(a), np.arange(len(a), dtype=np.int64)
    sets = np.concatenate([n + number_rows(a)[0], 2 * n + number_rows(b)[0]], dtype=np.int64)
    return _kernels.linkage.join(np.column_stack([np.tile(places, 2), sets]), 3 * n)[:n]


def _in_order(sets: np.ndarray, first_rows: np.ndarray) -> np.ndarray:
    """Renumber disjoint sets of base clusters by their first sample, which no renaming changes."""
    inside, numbers = np.flatnonzero(sets >= 0), np.full(len(sets), -1, np.int32)
    inside = inside[first_rows[inside].argsort(kind="stable")]
    numbers[inside] = number_rows(sets[inside])[0]
    return numbers
