"""Keep BLAS to one thread for modest work.

Its idle threads spin long after a call, and make each OpenMP region wait for a core.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from . import _tuning

_WORK_PER_CALL = 1 << 32

_lock, _limit, _users = Lock(), ExitStack(), 0


@cache
def _pools(with_scipy: bool) -> Any:
    """SciPy brings a BLAS of its own, which a controller sees only if it is loaded first."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def serial_blas(multiplications: int) -> Iterator[None]:
    global _users
    if int(multiplications) not in _tuning.MODEST_BLAS_WORK:
        yield
        return
    # The limit is the whole process's, so the last caller to leave lifts it.
    with _lock:
        if not _users:
            _limit.enter_context(_pools("scipy.linalg" in sys.modules).limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()


def gram(matrix: np.ndarray) -> np.ndarray:
    """matrix @ matrix.T, in parts short enough for Ctrl-C to get through."""
    step = max(1, _WORK_PER_CALL // matrix.size)
    if step >= len(matrix):
        return matrix @ matrix.T
    out = np.empty((len(matrix), len(matrix)))
    for start in range(0, len(matrix), step):
        part = slice(start, start + step)
        out[part, start:] = matrix[part] @ matrix[start:].T
        out[start:, part] = out[part, start:].T
    return out


def _renew_lock() -> None:
    global _lock
    _lock = Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew_lock)
