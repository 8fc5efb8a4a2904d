"""What the members leave in no doubt, found on all rows so that no sample of them can miss it."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from .. import _kernels
from .._data.block import Block
from .._data.coreset import Coreset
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

    def of_rows(self, block: Block) -> np.ndarray:
        """Each row's settled cluster, or -1."""
        return _kernels.linked.row_maxima(block.codes, block.offsets, block.slots, self.clusters)


def find_settled(space: Workspace, coreset: Coreset) -> Settled | None:
    """None if all samples are linked and no cluster is settled, as the coreset mostly can tell."""
    voters, sample = space.voters, coreset.sample
    linked, twins = _components(sample), _held(_fingerprints(sample), voters)
    if not coreset.exact:
        if np.count_nonzero(linked):
            linked = reduce(_joined, voters.source.map(_components))
        if twins is not None:
            twins = _held(reduce(np.add, voters.source.map(_fingerprints)), voters)
    vocabulary = voters.vocabulary
    is_split = len(vocabulary) > len(voters.weights)
    if twins is None and is_split and not np.count_nonzero(linked):
        return None
    return Settled(*_kernels.linked.settle(linked, twins, vocabulary.first_rows, vocabulary.starts))


def _fingerprints(block: Block) -> np.ndarray:
    """Equal for two base clusters if they have the same rows, and else with a chance of 2**-64."""
    return _kernels.linked.fingerprints(block.codes, block.offsets, block.slots, block.start)


def _held(fingerprints: np.ndarray, voters: Voters) -> np.ndarray | None:
    vocabulary = voters.vocabulary
    return _kernels.linked.held(
        fingerprints, vocabulary.first_rows, vocabulary.starts, voters.weights
    )


def _components(block: Block) -> np.ndarray:
    """The same number for base clusters that the block's rows link; 0 for the first."""
    return _kernels.linked.components(block.codes, block.offsets, block.slots)


def _joined(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    n, places = len(a), np.arange(len(a), dtype=np.int64)
    pairs = np.column_stack([np.tile(places, 2), np.concatenate([n + a, 2 * n + b])])
    return _kernels.linkage.join(pairs, 3 * n)[:n].astype(np.int64)
