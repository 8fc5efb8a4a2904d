"""Support and confidence. They rest on a labelling's counts, whichever method made it.

A sample's *affinity* to a cluster is the element-centric similarity (Gates et al. 2019) that it
would have there: over the members, the mean overlap of its base cluster with that cluster, divided
by the size of the larger. Its confidence is the product of three factors in [0, 1]:

- d / (d + RIVAL_WEIGHT b), for the highest affinity b to another cluster and its lead d over that;
- s (2 - s), for its *support* s, the share of the members' weight that labels it;
- 1 - (a / r)^2 max(1 - r / FULL_REACH, 0), for its own affinity a and its *reach* r, the largest
  share of its cluster that one member puts with it. Members that cut a cluster at random have a
  far below r, and say little against it; members that cut it alike have a near r.
"""

from dataclasses import dataclass

import numpy as np

from .. import _kernels, _tuning
from .._data.block import Block
from .._data.cells import Cells
from .._data.vocabulary import Vocabulary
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
    """`model` scores the affinities; `shares` has the part of its cluster that each cell holds."""

    model: Model
    shares: np.ndarray

    @classmethod
    def of(cls, counts: Cells, model: Model, vocabulary: Vocabulary) -> "Affinities":
        rows, columns, values = counts
        k = model.n_clusters
        # To each member, a cluster is only those of its samples that the member labels.
        seen_by = vocabulary.owners[columns] * k + rows
        in_cluster = np.bincount(seen_by, values)[seen_by]
        overlaps = values / np.maximum(in_cluster, np.bincount(columns, values)[columns])
        scorer = Model(k, model.weights, Votes(counts.with_values(overlaps)))
        return cls(scorer, (values / in_cluster).astype(np.float32))

    def confidence(self, block: Block, clusters: np.ndarray) -> np.ndarray:
        cells, weights = self.model.votes.cells, self.model.weights
        # Each slot starts as no vote; `find_peaks` writes over those that are one.
        peaks = np.zeros((block.n_slots, 4), np.float32)
        peaks[:-1, -1] = (weights / weights.sum()).repeat(np.diff(block.offsets))
        spans, out = np.zeros((block.n_slots, 2), np.int32), np.empty(len(block))
        _kernels.confidence.find_peaks(*cells[:2], self.shares, block.slots, peaks, spans)
        best, affinities, leads, scale = self.model.support(block)
        for rows in chunks(len(block), 4 * len(weights)):
            codes = block.codes[rows]
            _kernels.confidence.rate(
                codes, block.offsets, peaks, spans, cells.rows, self.shares, clusters[rows],
                best[rows], affinities[rows], leads[rows], scale * weights.sum(),
                _tuning.FULL_REACH, _tuning.RIVAL_WEIGHT, out[rows],
                threads_for(4 * codes.size),
            )  # fmt: skip
        return out
