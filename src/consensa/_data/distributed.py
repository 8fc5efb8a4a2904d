"""Blocks that live on Dask's workers. Only vocabularies, samples and counts travel."""

import copy
import pickle
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from .._checks import is_a
from .._lazy import cached_property
from .._progress import advance
from .._threads import thread_limit
from .block import Block
from .encode import encode
from .forms import as_table, check_two_dimensions
from .sources import CHANGED, Deferred, checksum, summary, viewed
from .vocabulary import Vocabulary

T = TypeVar("T")

# Dask leaves arrays wherever they lie in a message, but kernels need them aligned.
_COPYING_PROTOCOL = 4


def _encode(part: Any, missing_label: Any) -> Block:
    # Dask already runs one task a core.
    with thread_limit(1):
        return encode(as_table(part), missing_label)


class _Task:
    """A function of a block. Dask ships it whole, where it would search a partial or a tuple."""

    def __init__(self, function: Callable[..., Any], source: "Distributed") -> None:
        self.function, self.members, self.vocabulary = function, source.members, source.vocabulary
        self.recode = source.recode

    def __call__(self, block: Block, start: int, expected: int, *vectors: Any) -> Any:
        codes, offsets, slots = map(_aligned, (block.codes, block.offsets, block.slots))
        block = replace(block, codes=codes, offsets=offsets, slots=slots)
        if checksum(block) != expected:
            raise ValueError(CHANGED)
        with thread_limit(1):
            block = viewed(block, self.members, self.vocabulary, start, self.recode)
            return self.function(block, *map(_aligned, vectors))

    def __getstate__(self) -> bytes:
        import cloudpickle

        return cloudpickle.dumps(vars(self), _COPYING_PROTOCOL)

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))


def _aligned(array: np.ndarray) -> np.ndarray:
    return np.require(array, requirements=["A"])


def _run(task: _Task, *arguments: Any) -> Any:
    return task(*arguments)


class Distributed(Deferred):
    """A Dask array or data frame; a vector is read as a single member."""

    def __init__(self, data: Any, sample_axis: int | None, missing_label: Any) -> None:
        import dask

        self.member_names = None
        if is_a(data, "dask.array", "Array"):
            data = data[:, None] if data.ndim == 1 else data
            check_two_dimensions(data.shape)
            data = (data.T if sample_axis else data).rechunk({1: -1})
            parts = data.to_delayed().ravel().tolist()
        elif sample_axis:
            raise ValueError("sample_axis must be 0 for a Dask data frame.")
        else:
            data = data.to_frame() if data.ndim == 1 else data
            self.member_names = tuple(data.columns)
            parts = data.to_delayed()
        self.n_members = data.shape[1]
        if not self.n_members:
            raise ValueError("data has no members.")
        self.blocks = [dask.delayed(_encode)(part, missing_label) for part in parts]
        # A cluster can spill the codes to disk; a local scheduler would hold them all in memory.
        scheduler = dask.base.get_scheduler(collections=self.blocks)
        if is_a(getattr(scheduler, "__self__", None), "distributed", "Client"):
            self.blocks = list(dask.persist(*self.blocks))
        self._summaries, self._checksums = dask.compute(
            *([dask.delayed(f)(block) for block in self.blocks] for f in (summary, checksum))
        )
        self.lengths = tuple(length for _, length in self._summaries)
        self.n_samples = sum(self.lengths)

    def summaries(self) -> list[tuple[Vocabulary, int]]:
        return list(self._summaries)

    @cached_property
    def _starts(self) -> list[int]:
        return np.cumsum((0, *self.lengths[:-1])).tolist()

    def _tasks(self, function: Callable[..., Any], *vectors: Any) -> list[Any]:
        import dask

        task = dask.delayed(_Task(function, self), traverse=False)
        tasks = []
        blocks = zip(self.blocks, self._starts, self.lengths, self._checksums, strict=True)
        for block, start, length, expected in blocks:
            parts = [vector[start : start + length] for vector in vectors]
            tasks.append(dask.delayed(_run)(task, block, start, expected, *parts))
        return tasks

    def map(self, function: Callable[..., T], *vectors: Any) -> list[T]:
        import dask

        results = dask.compute(*self._tasks(function, *vectors))
        advance(self.n_samples)
        return copy.deepcopy(list(results))

    def collect(
        self, function: Callable[[Block], np.ndarray], dtype: Any, *width: int, out: Any = None
    ) -> Any:
        import dask.array as da

        tasks = zip(self._tasks(function), self.lengths, strict=True)
        array = da.concatenate([da.from_delayed(task, (n, *width), dtype) for task, n in tasks])
        if out is None:
            return array
        # Workers would write to their own copies of `out`, so the blocks come here.
        start = 0
        for part in array.blocks:
            out[start : start + len(part)] = part.compute()
            start += len(part)
        return out
