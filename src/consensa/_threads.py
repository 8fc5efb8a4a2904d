"""How many threads a kernel gets, and how long it runs before Python can take Ctrl-C."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import numpy as np

from . import _kernels, _tuning
from ._cgroups import cgroup_folders
from ._checks import positive_int

_PAGE = 4096

T = TypeVar("T")

_limit: ContextVar[int | None] = ContextVar("n_threads", default=None)
_child_may_thread = True
_may_thread = True


@cache
def _cgroup_cpus() -> int:
    limits = []
    for controller, names in (
        ("", ["cpu.max"]),
        ("cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]),
    ):
        for folder in cgroup_folders(controller):
            with suppress(OSError, ValueError):
                quota, period = map(
                    int, " ".join((folder / name).read_text() for name in names).split()
                )
                if quota > 0:
                    limits.append(-(-quota // period))
    return min(limits, default=os.cpu_count() or 1)


def max_threads() -> int:
    if not (_may_thread and _kernels.runtime.HAS_OPENMP):
        return 1
    # Asked on every call, so that threadpoolctl can change the answer.
    return _limit.get() or min(_kernels.runtime.max_threads(), _cgroup_cpus())


def threads_for(work: int) -> int:
    """Waking a thread costs more than a small job does."""
    return (
        1
        if work < 2 * _tuning.WORK_PER_THREAD
        else min(work // _tuning.WORK_PER_THREAD, max_threads())
    )


@contextmanager
def thread_limit(n_threads: int | None) -> Iterator[None]:
    if n_threads is None:
        yield
        return
    # OpenMP aborts the process if it cannot start a thread.
    token = _limit.set(min(positive_int(n_threads, "n_threads"), 4 * (os.cpu_count() or 1)))
    try:
        yield
    finally:
        _limit.reset(token)


def chunks(n_rows: int, work_per_row: int) -> Iterator[slice]:
    step = max(1, _tuning.WORK_PER_CHUNK // max(work_per_row, 1))
    for start in range(0, n_rows, step):
        yield slice(start, min(start + step, n_rows))


def zeros_apart(n_parts: int, shape: tuple[int, ...], dtype: Any) -> np.ndarray:
    """Zeros of shape (n_parts, *shape), for threads to write. Each part is contiguous.

    Parts lie a page apart: nearer, the cores would take cache lines from each other.
    """
    if n_parts == 1:
        return np.zeros((1, *shape), dtype)
    gap = -(-_PAGE // (np.dtype(dtype).itemsize * math.prod(shape[1:])))
    return np.zeros((n_parts, shape[0] + gap, *shape[1:]), dtype)[:, : shape[0]]


def in_threads(function: Callable[[int], T], items: range, n_threads: int) -> list[T]:
    """Map a function that spends its time outside the interpreter's lock."""
    if n_threads == 1:
        return list(map(function, items))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(n_threads) as pool:
        return list(pool.map(function, items))


def _before_fork() -> None:
    global _child_may_thread
    _child_may_thread = _may_thread and _kernels.runtime.release_threads()


def _in_child() -> None:
    global _may_thread
    _may_thread = _child_may_thread


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)


def runtime_info() -> dict[str, object]:
    """Report the vector level and the threads in use.

    Returns
    -------
    dict
        ``cpu_level`` ("baseline", "avx2" or "avx512"), ``openmp`` and ``n_threads``.

    Examples
    --------
    >>> sorted(cs.runtime_info())
    ['cpu_level', 'n_threads', 'openmp']
    """
    return {
        "cpu_level": _kernels.level,
        "openmp": bool(_kernels.runtime.HAS_OPENMP),
        "n_threads": max_threads(),
    }
