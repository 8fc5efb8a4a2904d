"""A block of encoded rows, and the counts that add up over blocks."""

from dataclasses import dataclass, replace

import numpy as np

from .. import _kernels, _tuning
from .._threads import threads_for
from .cells import Cells, Counts
from .vocabulary import Vocabulary

# Not a power of two, at which the columns would compete for the same cache lines.
_CACHED_ROWS = 251 * 64
# NumPy has copied this many before a kernel has started.
_FEW_CODES = 4096


def transposed(codes: np.ndarray) -> np.ndarray:
    """A faster copy than NumPy's, of an array whose rows are each contiguous."""
    if codes.size <= _FEW_CODES:
        return codes.T.copy()
    out = np.empty(codes.shape[::-1], codes.dtype)
    _kernels.narrow.transpose(codes, out, threads_for(codes.size))
    return out


def has_gaps(codes: np.ndarray) -> bool:
    """Whether some label is missing."""
    return bool(np.count_nonzero(codes) < codes.size)


@dataclass(frozen=True, eq=False)
class Block:
    """Rows as codes, 0 being "no vote".

    Kernels address member j's code l as slot offsets[j] + l, and `slots` gives each base cluster
    of the vocabulary its slot. So codes are never rewritten to suit another vocabulary. One spare
    slot, which no row has, stands for the base clusters that are absent from the block.
    """

    codes: np.ndarray
    offsets: np.ndarray
    slots: np.ndarray
    vocabulary: Vocabulary
    repeats: np.ndarray | None = None
    start: int = 0
    # Whether some codes but 0 may stand for no base cluster.
    has_strangers: bool = False

    @classmethod
    def canonical(
        cls, codes: np.ndarray, vocabulary: Vocabulary, repeats: np.ndarray | None = None
    ) -> "Block":
        """Wrap codes that are the vocabulary's own ranks."""
        _, slots, offsets = vocabulary.layout
        return cls(codes, offsets, slots, vocabulary, repeats)

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def n_slots(self) -> int:
        return self.offsets.item(-1) + 1

    @property
    def is_canonical(self) -> bool:
        return "layout" in vars(self.vocabulary) and self.slots is self.vocabulary.layout[1]

    def select(self, members: np.ndarray) -> "Block":
        vocabulary = self.vocabulary.select(members)
        widths = np.diff(self.offsets)[members]
        offsets = np.append(0, np.cumsum(widths))
        slots = self.slots[self.vocabulary.clusters_of(members)]
        shifts = (offsets[:-1] - self.offsets[members])[vocabulary.owners]
        slots = np.where(slots == self.offsets[-1], offsets[-1], slots + shifts)
        codes = self.codes.take(members, axis=1)
        return replace(self, codes=codes, offsets=offsets, slots=slots, vocabulary=vocabulary)

    def read_as(self, vocabulary: Vocabulary) -> "Block":
        """The same rows in another vocabulary; labels that it lacks are no votes."""
        places = vocabulary.find(self.vocabulary)
        slots = np.full(len(vocabulary), self.offsets[-1])
        slots[places[places >= 0]] = self.slots[places >= 0]
        has_strangers = self.has_strangers or bool((places < 0).any())
        return replace(self, slots=slots, vocabulary=vocabulary, has_strangers=has_strangers)

    def take(self, rows: np.ndarray | slice) -> "Block":
        repeats = None if self.repeats is None else self.repeats[rows]
        codes = self.codes[rows] if isinstance(rows, slice) else self.codes.take(rows, axis=0)
        return Block(
            codes, self.offsets, self.slots, self.vocabulary, repeats, 0, self.has_strangers
        )

    def ranks(self, codes: np.ndarray | None = None) -> np.ndarray:
        """Restate the block's codes, or some rows of them, as canonical ones."""
        codes = self.codes if codes is None else codes
        vocabulary = self.vocabulary
        if self.is_canonical:
            return codes.astype(vocabulary.code_type, order="C")
        out = np.empty(codes.shape, vocabulary.code_type)
        _kernels.relabel.recode(
            codes, self.offsets, self.slots, vocabulary.starts, out, threads_for(codes.size)
        )
        return out

    def own_codes(self, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The reverse of `ranks`, for the rows whose base clusters the block has; and which do."""
        slots = np.append(self.slots, 0)[self.vocabulary.starts[:-1] + ranks - 1]
        possible = ((ranks == 0) | (slots != self.offsets[-1])).all(axis=1)
        codes = np.where(ranks == 0, 0, slots - self.offsets[:-1])
        return codes[possible].astype(self.codes.dtype), possible

    def member_labels(self, member: int) -> np.ndarray:
        """One member's labels as 0, 1, ... by first appearance, and -1."""
        slots = self.slots[self.vocabulary.span(member)]
        n_threads = threads_for(3 * len(self))
        return _kernels.relabel.member_labels(self.codes, member, self.offsets, slots, n_threads)

    def without_unseen_labels(self) -> "Block":
        """The rows in canonical codes of only the base clusters that they have."""
        vocabulary, is_used = self.vocabulary, np.zeros(self.n_slots, bool)
        is_used[self.codes + self.offsets[:-1]] = True
        seen = np.flatnonzero(is_used[self.slots])
        left = Vocabulary(
            seen.searchsorted(vocabulary.starts),
            vocabulary.names[seen],
            vocabulary.first_rows[seen],
        )
        codes = Block(self.codes, self.offsets, self.slots[seen], left).ranks()
        return Block.canonical(codes, left, self.repeats)

    def count_slots(
        self, labels: np.ndarray, n_clusters: int, before: np.ndarray | None = None
    ) -> np.ndarray:
        """As `count`, in a dense table of clusters by slots."""
        return _kernels.dense_counts.count(
            self.codes, self.offsets, labels, before, self.repeats, n_clusters,
            threads_for(self.codes.size),
        )  # fmt: skip

    def count(
        self, labels: np.ndarray, n_clusters: int, before: np.ndarray | None = None
    ) -> Counts:
        """Count int32 labels in -1..n_clusters - 1, or only their change since `before`."""
        if n_clusters * self.n_slots <= self.codes.size + _tuning.SMALL_TABLE:
            table = self.count_slots(labels, n_clusters, before)
            cells, sizes = _kernels.dense_counts.occupied(
                table, self.offsets, self.slots, threads_for(2 * table.size)
            )
        else:
            order, bounds = _kernels.sparse_counts.sort_rows(labels, before, n_clusters)
            cells, sizes = _kernels.sparse_counts.tabulate(
                self.codes, self.offsets, self.slots, self.repeats, order, bounds,
                threads_for(4 * len(order) * self.codes.shape[1]),
            )  # fmt: skip
        return Counts(Cells(*cells), sizes)

    def sizes(self) -> np.ndarray:
        """The number of samples in each base cluster."""
        return self.count_slots(np.zeros(len(self), np.int32), 1)[0][self.slots]

    def overlaps(self) -> np.ndarray:
        """Return H'H: the samples that each two base clusters share."""
        m = self.codes.shape[1]
        shared = np.zeros((self.n_slots, self.n_slots), np.int64)
        step = max(64, min(_CACHED_ROWS, 200_000_000 // m**2))
        for start in range(0, len(self), step):
            part = self.take(slice(start, start + step))
            _kernels.dense_counts.overlaps(
                transposed(part.codes), self.offsets, part.repeats, shared,
                threads_for(part.codes.size * m // 2),
            )  # fmt: skip
        ordered = np.empty((len(self.slots), len(self.slots)), np.int64)
        _kernels.dense_counts.gather_overlaps(shared, self.slots, ordered)
        return ordered
