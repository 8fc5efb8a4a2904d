"""Where blocks of rows come from. Every algorithm is a function of a block, mapped over these."""

import copy
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Self, TypeVar

import numpy as np

from .._lazy import cached_property
from .._progress import advance
from .block import Block
from .vocabulary import Vocabulary, merge, starts_of

T = TypeVar("T")

CHANGED = (
    "The stored labels changed or were closed since they were first read. Keep them open and as "
    "they are while the result is in use, or load them into memory first."
)
# A prime, so that rows which change places seldom add to the same sums.
_SUMS = 509


class Source(ABC):
    n_samples: int
    n_members: int
    vocabulary: Vocabulary

    @abstractmethod
    def map(self, function: Callable[..., T], *vectors: Any) -> Iterable[T]:
        """Yield function(block, *its part of each per-sample vector), in row order."""

    @abstractmethod
    def view(self, members: np.ndarray | None, vocabulary: Vocabulary | None = None) -> "Source":
        """The same rows with only some members, and perhaps in another vocabulary."""

    def without(self, dropped: np.ndarray) -> "Source":
        """The same rows, with no vote in place of some base clusters."""
        whole, kept = self.vocabulary, ~dropped
        starts = starts_of(kept.astype(np.int64))[whole.starts]
        return self._recoded(Vocabulary(starts, whole.names[kept], whole.first_rows[kept]))

    @abstractmethod
    def _recoded(self, vocabulary: Vocabulary) -> "Source":
        """A view in which code 0 is the only one that has no vote."""

    def collect(
        self, function: Callable[[Block], np.ndarray], dtype: Any, *width: int, out: Any = None
    ) -> Any:
        """Return function(block) for all rows, as one array."""
        if out is None:
            out = np.empty((self.n_samples, *width), dtype)
        for start, values in self.map(lambda block: (block.start, function(block))):
            out[start : start + len(values)] = values
        return out


class Resident(Source):
    """One block, in memory."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.vocabulary = block.vocabulary
        self.n_samples, self.n_members = block.codes.shape

    def map(self, function: Callable[..., T], *vectors: Any) -> list[T]:
        return [function(self.block, *map(np.asarray, vectors))]

    def view(self, members: np.ndarray | None, vocabulary: Vocabulary | None = None) -> "Resident":
        return Resident(viewed(self.block, members, vocabulary, 0))

    def _recoded(self, vocabulary: Vocabulary) -> "Resident":
        return Resident(viewed(self.block, None, vocabulary, 0, recode=True))

    def collect(
        self, function: Callable[[Block], np.ndarray], dtype: Any, *width: int, out: Any = None
    ) -> Any:
        return function(self.block) if out is None else super().collect(function, dtype, out=out)


def viewed(
    block: Block,
    members: np.ndarray | None,
    vocabulary: Vocabulary | None,
    start: int,
    recode: bool = False,
) -> Block:
    if members is not None:
        block = block.select(members)
    if vocabulary is not None:
        block = block.read_as(vocabulary)
    if recode:
        block = Block.canonical(block.ranks(), block.vocabulary)
    return replace(block, start=start)


def side_by_side(blocks: Sequence[Block]) -> Block:
    """The members of blocks that have the same rows."""
    parts = [block.vocabulary for block in blocks]
    vocabulary = Vocabulary(
        starts_of(np.concatenate([part.n_labels for part in parts])),
        np.concatenate([part.names for part in parts]),
        np.concatenate([part.first_rows for part in parts]),
    )
    codes = np.empty((len(blocks[0]), len(vocabulary.n_labels)), vocabulary.code_type)
    bounds = starts_of([len(part.n_labels) for part in parts])
    for block, start, stop in zip(blocks, bounds, bounds[1:], strict=False):
        codes[:, start:stop] = block.ranks()
    return Block.canonical(codes, vocabulary)


def checksum(block: Block) -> int:
    """Of sums of the codes, since NumPy adds many times faster than a hash reads."""
    raw, names = block.codes.reshape(-1).view(np.uint8), block.vocabulary.names
    whole = len(raw) - len(raw) % (8 * _SUMS)
    sums = raw[:whole].view(np.uint64).reshape(-1, _SUMS).sum(axis=0)
    labels = repr(names.tolist()).encode() if names.dtype == object else names.tobytes()
    return zlib.crc32(b"".join([sums.tobytes(), raw[whole:].tobytes(), labels]))


def summary(block: Block) -> tuple[Vocabulary, int]:
    return block.vocabulary, len(block)


class Deferred(Source):
    """Blocks that are each encoded alone, and read in the common vocabulary when they are used."""

    members: np.ndarray | None = None
    recode = False

    @abstractmethod
    def summaries(self) -> Iterable[tuple[Vocabulary, int]]:
        """Yield each block's own vocabulary and length."""

    @cached_property
    def vocabulary(self) -> Vocabulary:  # type: ignore[override]
        return merge(self.summaries(), self.n_members)

    def view(self, members: np.ndarray | None, vocabulary: Vocabulary | None = None) -> Self:
        view = copy.copy(self)
        if members is not None:
            view.members = members if self.members is None else self.members[members]
            view.n_members = len(members)
        if vocabulary is None:
            vocabulary = self.vocabulary if members is None else self.vocabulary.select(members)
        view.vocabulary = vocabulary
        return view

    def _recoded(self, vocabulary: Vocabulary) -> Self:
        view = self.view(None, vocabulary)
        view.recode = True
        return view


class Streamed(Deferred):
    """Blocks that are read from storage anew on every pass, and must be the same each time."""

    def __init__(self, read: Callable[[], Iterator[Block]], n_samples: int, n_members: int) -> None:
        self.read = read
        self.n_samples, self.n_members = n_samples, n_members
        self.checksums: list[int] | None = None

    def summaries(self) -> Iterator[tuple[Vocabulary, int]]:
        checksums = []
        for block in self.read():
            checksums.append(checksum(block))
            yield summary(block)
        self.checksums = checksums

    def _unchanged_blocks(self) -> Iterator[Block]:
        if self.checksums is None:
            yield from self.read()
            return
        try:
            for block, expected in zip(self.read(), self.checksums, strict=True):
                if checksum(block) != expected:
                    raise ValueError("A block differs.")
                yield block
        except (ValueError, TypeError, LookupError, OSError, RuntimeError) as error:
            raise ValueError(CHANGED) from error

    def map(self, function: Callable[..., T], *vectors: Any) -> Iterator[T]:
        start, vocabulary = 0, self.vocabulary
        for block in self._unchanged_blocks():
            parts = [np.asarray(vector[start : start + len(block)]) for vector in vectors]
            yield function(viewed(block, self.members, vocabulary, start, self.recode), *parts)
            start += len(block)
            advance(len(block))
