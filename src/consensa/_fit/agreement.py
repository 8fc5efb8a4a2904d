"""The adjusted Rand index of clusterings of a coreset to its members, many at a time."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from .. import _kernels
from .._data.cells import Counts
from .._data.coreset import Coreset
from .._data.vocabulary import Vocabulary, starts_of
from .._scores.formulas import adjusted_rand
from .._scores.tables import from_square_sums


def member_agreement(
    coreset: Coreset, counts: Counts, mergers: Sequence[np.ndarray] | None = None
) -> np.ndarray:
    """scores[merger, member], where a merger gives each counted cluster a new one."""
    mergers = mergers or [np.arange(len(counts.sizes), dtype=np.int32)]
    sums = np.zeros((len(mergers), 4, len(coreset.weights)))
    for merged, out in zip(mergers, sums, strict=True):
        _kernels.cells.square_sums(*counts.cells, coreset.block.vocabulary.owners, merged, out)
    n, cells, rows, columns = sums.swapaxes(0, 1)
    return adjusted_rand(from_square_sums(n, cells, rows, columns, n))


def mutual_agreement(coreset: Coreset, members: np.ndarray, judges: Coreset) -> np.ndarray:
    """scores[member, judge], for some of the coreset's members."""
    block, vocabulary = coreset.block, coreset.block.vocabulary
    if judges is coreset and 3 * len(vocabulary) ** 2 <= block.codes.size * len(members):
        return _from_overlaps(block.overlaps(), vocabulary, members)
    count = judges.block.count
    counts = (count(block.member_labels(j), vocabulary.n_labels[j]) for j in members)
    return np.concatenate([member_agreement(judges, own) for own in counts])


def _from_overlaps(overlaps: np.ndarray, vocabulary: Vocabulary, members: np.ndarray) -> np.ndarray:
    shared = overlaps[vocabulary.clusters_of(members)].astype(np.float64)
    down = partial(np.add.reduceat, indices=starts_of(vocabulary.n_labels[members])[:-1], axis=0)
    across = partial(np.add.reduceat, indices=vocabulary.starts[:-1], axis=1)
    rows, columns = across(shared), down(shared)
    n, cells = down(rows), down(across(np.square(shared, out=shared)))
    return adjusted_rand(from_square_sums(n, cells, down(rows**2), across(columns**2), n))
