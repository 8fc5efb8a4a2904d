"""The adjusted Rand index of clusterings of a digest to its members, many at a time."""

from collections.abc import Sequence

import numpy as np

from .. import _kernels
from ..ensemble.cells import Counts
from ..ensemble.digest import Digest
from ..metrics.formulas import adjusted_rand
from ..metrics.tables import from_square_sums, overlap_pairs


def member_agreement(
    digest: Digest, counts: Counts, mergers: Sequence[np.ndarray] | None = None
) -> np.ndarray:
    """scores[merger, member], where a merger gives each counted cluster a new one."""
    mergers = mergers or [np.arange(len(counts.sizes), dtype=np.int32)]
    sums = np.zeros((len(mergers), 4, len(digest.weights)))
    for merged, out in zip(mergers, sums, strict=True):
        _kernels.cells.square_sums(*counts.cells, digest.block.vocabulary.owners, merged, out)
    return adjusted_rand(from_square_sums(*sums.swapaxes(0, 1)))


def mutual_agreement(digest: Digest, members: np.ndarray, judges: Digest) -> np.ndarray:
    """scores[member, judge], for some of the digest's members."""
    block, vocabulary = digest.block, digest.block.vocabulary
    if judges is digest and 3 * len(vocabulary) ** 2 <= block.codes.size * len(members):
        return adjusted_rand(overlap_pairs(block.overlaps(), vocabulary.starts))[members]
    counts = (judges.block.count(block.member_labels(j), vocabulary.n_labels[j]) for j in members)
    return np.concatenate([member_agreement(judges, own) for own in counts])
