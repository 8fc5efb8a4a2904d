"""A progress bar on standard error, which any loop inside a call can advance."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_bar: ContextVar[Any] = ContextVar("progress", default=None)


@contextmanager
def progress_bar(
    show: bool | None, title: str, unit: str = " rows", total: int | None = None
) -> Iterator[None]:
    """With `show=None` the bar appears on a terminal, once the work has lasted a second."""
    wanted = show or (show is None and sys.stderr is not None and sys.stderr.isatty())
    bar = None
    if wanted and (show or _bar.get() is None):
        from tqdm import tqdm

        bar = tqdm(
            desc=title, unit=unit, total=total, unit_scale=total is None,
            delay=0 if show else 1, leave=bool(show),
        )  # fmt: skip
    token = _bar.set(bar)
    try:
        yield
    finally:
        _bar.reset(token)
        if bar is not None:
            bar.close()


def advance(amount: int) -> None:
    if (bar := _bar.get()) is not None:
        bar.update(amount)
