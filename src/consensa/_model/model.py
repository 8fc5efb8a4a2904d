"""The vote table that every method ends in, and what it says of a block of rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .. import _kernels
from .._checks import check_memory
from .._data.block import Block
from .._data.factorize import as_bytes
from .._threads import chunks, threads_for
from .votes import Packed, Votes, pack

_SCORES_PER_STEP = 1 << 18


class Overrides(NamedTuple):
    """Rows, in canonical codes, whose cluster is fixed whatever the table says."""

    rows: np.ndarray
    clusters: np.ndarray


@dataclass(frozen=True, eq=False)
class Model:
    """`names` gives each cluster of the table its label."""

    n_clusters: int
    weights: np.ndarray
    votes: Votes
    overrides: Overrides | None = None
    names: np.ndarray | None = None

    def clusters(self, block: Block) -> np.ndarray:
        """Each row's best cluster in the table's own order, the first of equals, or -1."""
        if self.votes.is_empty:
            clusters = np.full(len(block), -1, np.int32)
        else:
            clusters = self.packed(block).best(block)
        if self.overrides is not None:
            _apply_overrides(self.overrides, block, clusters)
        return clusters

    def named(self, clusters: np.ndarray) -> np.ndarray:
        """Rename clusters to labels, in place."""
        if self.names is not None:
            _kernels.relabel.rename(clusters, self.names, clusters, threads_for(2 * len(clusters)))
        return clusters

    def labels(self, block: Block) -> np.ndarray:
        return self.named(self.clusters(block))

    def support(self, block: Block) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
        """Each row's best cluster, its score, its margin over the next, and the scale of both."""
        packed = self.packed(block, mark=0)
        tops, margins = np.empty((2, len(block)), np.int32)
        best = packed.best(block, margins, tops)
        margins[best < 0] = 0
        if self.overrides is not None:
            overridden = best.copy()
            _apply_overrides(self.overrides, block, overridden)
            margins[overridden != best] = 0
        return best, tops, margins, packed.scale

    def top_scores(self, block: Block) -> np.ndarray:
        tops = np.empty(len(block), np.int32)
        self.packed(block, mark=0).best(block, tops=tops)
        return tops

    def confidence(self, block: Block) -> np.ndarray:
        """1 - the runner-up's membership over the label's own."""
        if self.votes.is_empty or self.n_clusters == 1:
            return (self.clusters(block) >= 0).astype(np.float64)
        _, tops, margins, scale = self.support(block)
        if self.votes.temperature is None:
            return margins / np.maximum(tops, 1, out=tops)
        logs = margins * (-1 / (scale * self.votes.temperature))
        return np.subtract(1, np.exp(logs, out=logs), out=logs)

    def membership(self, block: Block) -> np.ndarray:
        shape = f"{len(block):,} samples by {self.n_clusters:,} clusters"
        check_memory(8 * len(block) * self.n_clusters, f"A table of memberships of {shape}")
        clusters, packed = self.clusters(block), self.packed(block, mark=0)
        order = slice(None) if self.names is None else np.argsort(self.names)
        out = np.empty((len(block), self.n_clusters))
        step = max(1, _SCORES_PER_STEP // self.n_clusters)
        for start in range(0, len(block), step):
            rows = slice(start, start + step)
            shares = packed.scores(block.take(rows)).astype(np.float64)
            # The label itself is on top, also for a tie or an override.
            top = shares.max(axis=1) + 1e-3
            shares[np.arange(len(shares)), clusters[rows]] = top
            if self.votes.temperature is not None:
                shares = np.exp((shares - top[:, None]) / (packed.scale * self.votes.temperature))
            shares[clusters[rows] < 0] = 1
            out[rows] = shares[:, order] / shares.sum(axis=1, keepdims=True)
        return out

    def packed(self, block: Block, mark: int = 1) -> Packed:
        return pack(self._require_votes(), self.n_clusters, self.weights, block, mark)

    def most_gain(self, before: "Model", owners: np.ndarray) -> float:
        return self._require_votes().most_gain(before._require_votes(), self.weights, owners)

    def _require_votes(self) -> Votes:
        if self.votes.is_empty:
            raise ValueError(
                f"{self.n_clusters:,} clusters are too many for a table of memberships."
            )
        return self.votes


def _apply_overrides(overrides: Overrides, block: Block, clusters: np.ndarray) -> None:
    overridden, targets = overrides
    # Rows are compared in the codes of the side that has far more.
    if as_they_are := len(block) > 16 * len(targets) and not block.has_strangers:
        overridden, possible = block.own_codes(overridden)
        targets = targets[possible]
    index = _kernels.distinct.RowIndex((raw := as_bytes(overridden)).shape[1])
    index.add(raw, np.empty(len(raw), np.int32))
    for rows in chunks(len(block), 40 * block.codes.shape[1]):
        codes = block.codes[rows] if as_they_are else block.ranks(block.codes[rows])
        index.replace(as_bytes(codes), targets, clusters[rows], threads_for(codes.size))
