"""Support and confidence. They rest on a labelling's counts, whichever method made it.

A sample's *affinity* to a cluster sums, over the members, the overlap of its base cluster with
that cluster, divided by the size of the larger: the element-centric similarity (Gates et al. 2019)
that it would have there. Its confidence is the product of three factors in [0, 1]:

- how far the affinity to its own cluster leads that to the best rival;
- its *support*, the share of the members' weight that labels it;
- its *reach*, the largest share of its cluster that any one member puts with it.
"""

from dataclasses import dataclass

import numpy as np

from .. import _kernels, _tuning_result
from .._data.block import Block
from .._data.cells import Cells
from .._data.vocabulary import Vocabulary, starts_of
from .._threads import chunks, threads_for
from .model import Model
from .votes import Votes


def support(block: Block, weights: np.ndarray) -> np.ndarray:
    by_slot = np.zeros(block.n_slots)
    by_slot[block.slots] = weights[block.vocabulary.owners]
    out = np.empty(len(block))
    for rows in chunks(len(block), len(weights)):
        codes = block.codes[rows]
        _kernels.confidence.voting_weight(
            codes, block.offsets, by_slot, out[rows], threads_for(codes.size)
        )
    # Summed in the kernel's order, so that full support is exactly 1.
    return np.divide(out, weights.cumsum()[-1], out=out)


@dataclass(frozen=True, eq=False)
class Affinities:
    """`shares` has the part of its cluster that each cell holds; `bounds`, each column's cells."""

    model: Model
    shares: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, counts: Cells, model: Model, vocabulary: Vocabulary) -> "Affinities":
        rows, columns, values = counts
        k = model.n_clusters
        # To each member, a cluster is only those of its samples that the member labels.
        seen_by = vocabulary.owners[columns] * k + rows
        in_cluster = np.bincount(seen_by, values)[seen_by]
        overlaps = values / np.maximum(in_cluster, np.bincount(columns, values)[columns])
        return cls(
            Model(k, model.weights, Votes(counts.with_values(overlaps))),
            (values / in_cluster).astype(np.float32),
            starts_of(np.bincount(columns, minlength=len(vocabulary))),
        )

    def confidence(self, block: Block, clusters: np.ndarray) -> np.ndarray:
        best, own, lead, _ = self.model.support(block)
        out = _tuning_result.RIVAL_WEIGHT * (own - lead)
        out += np.maximum(lead, 1)
        np.divide(lead * (best == clusters), out, out=out)
        # A few absent members cost little: a support of 0.9 gives 0.99, and 0.5 gives 0.75.
        out *= (share := support(block, self.model.weights))
        out *= np.subtract(2, share, out=share)
        reach = self.reach(block, clusters)
        reach /= _tuning_result.FULL_REACH
        out *= np.minimum(reach, 1, out=reach)
        return out

    def reach(self, block: Block, clusters: np.ndarray) -> np.ndarray:
        table = self.bounds, self.model.votes.cells.rows, self.shares
        peaks, out = np.zeros((block.n_slots, 4), np.int32), np.empty(len(block))
        _kernels.confidence.find_peaks(*table, block.slots, peaks)
        for rows in chunks(len(block), 4 * block.codes.shape[1]):
            codes = block.codes[rows]
            _kernels.confidence.reach(
                codes, block.offsets, peaks, *table, clusters[rows], out[rows],
                threads_for(4 * codes.size),
            )  # fmt: skip
        return out
