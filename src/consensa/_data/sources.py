"""Where blocks of rows come from. Every algorithm is a function of a block, mapped over these."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from .._progress import advance
from .block import Block
from .vocabulary import Vocabulary, merge

T = TypeVar("T")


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

    def collect(
        self, function: Callable[[Block], np.ndarray], dtype: Any, *width: int, out: Any = None
    ) -> Any:
        return function(self.block) if out is None else super().collect(function, dtype, out=out)


def viewed(
    block: Block, members: np.ndarray | None, vocabulary: Vocabulary | None, start: int
) -> Block:
    if members is not None:
        block = block.select(members)
    if vocabulary is not None:
        block = block.read_as(vocabulary)
    return replace(block, start=start)


def summary(block: Block) -> tuple[Vocabulary, int]:
    return block.vocabulary, len(block)


class Deferred(Source):
    """Blocks that are each encoded alone, and read in the common vocabulary when they are used."""

    members: np.ndarray | None = None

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


class Streamed(Deferred):
    """Blocks that are read from storage anew on every pass."""

    def __init__(self, read: Callable[[], Iterator[Block]], n_samples: int, n_members: int) -> None:
        self.read = read
        self.n_samples, self.n_members = n_samples, n_members

    def summaries(self) -> Iterator[tuple[Vocabulary, int]]:
        return map(summary, self.read())

    def map(self, function: Callable[..., T], *vectors: Any) -> Iterator[T]:
        start = 0
        for block in self.read():
            parts = [np.asarray(vector[start : start + len(block)]) for vector in vectors]
            yield function(viewed(block, self.members, self.vocabulary, start), *parts)
            start += len(block)
            advance(len(block))
