"""Write files whole or not at all."""

import errno
import os
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, BinaryIO

FilePath = str | os.PathLike[str]

_drafts: ContextVar[dict[str, str] | None] = ContextVar("drafts", default=None)


@contextmanager
def atomic_write(path: FilePath) -> Iterator[BinaryIO]:
    descriptor = _descriptor(path)
    if descriptor is not None or (os.path.exists(path) and not os.path.isfile(path)):
        # A pipe, a device or what the shell has opened must be written to, not replaced.
        with open(path if descriptor is None else os.dup(descriptor), "wb") as file:
            yield file
        return
    check_writable(path)
    target = os.path.realpath(path)
    with together() as drafts:
        draft = _beside(target)
        drafts[draft] = target
        with open(draft, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, os.stat(target).st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def together() -> Iterator[dict[str, str]]:
    """The files that `atomic_write` writes inside land at the end: all of them, or none."""
    if (drafts := _drafts.get()) is not None:
        yield drafts
        return
    token = _drafts.set(drafts := {})
    with _unwinding_signals():
        try:
            yield drafts
            _land(list(drafts.items()))
        finally:
            _drafts.reset(token)
            for draft in drafts:
                with suppress(OSError):
                    os.remove(draft)


def check_writable(path: FilePath) -> None:
    """Raise what `open` would. A rename alone would replace a file that is read-only."""
    target, fault = os.path.realpath(path), 0
    folder = os.path.dirname(target)
    if os.path.isdir(target) or os.fspath(path).endswith(os.sep):
        fault = errno.EISDIR
    elif _descriptor(path) is not None or (os.path.exists(path) and not os.path.isfile(path)):
        return
    elif not os.path.isdir(folder):
        fault = errno.ENOENT
    elif not os.access(folder, os.W_OK) or (os.path.exists(target) and _is_read_only(target)):
        fault = errno.EACCES
    if fault:
        raise OSError(fault, os.strerror(fault), os.fspath(path))


def _is_read_only(path: str) -> bool:
    # To root, `access` grants everything.
    return not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222)


def _descriptor(path: FilePath) -> int | None:
    """The open descriptor that the path stands for, as /dev/stdout and /dev/fd/3 do."""
    folder, name = os.path.split(os.path.abspath(path))
    for descriptor in [int(name)] if folder.endswith("/fd") and name.isdigit() else [1, 2]:
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None


def _beside(target: str) -> str:
    return os.path.join(os.path.dirname(target), f".consensa-{os.urandom(6).hex()}")


def _land(moves: list[tuple[str, str]]) -> None:
    """Move each draft onto its target, and undo that if a later one fails."""
    if not moves:
        return
    (draft, target), *later = moves
    if not later:
        os.replace(draft, target)
        return
    old = _beside(target) if os.path.exists(target) else None
    if old:
        try:
            os.link(target, old)
        except OSError:  # Not every file system has links.
            shutil.copy2(target, old)
    try:
        os.replace(draft, target)
        _land(later)
    except BaseException:
        if old:
            os.replace(old, target)
        elif os.path.exists(target):
            os.remove(target)
        raise
    finally:
        if old and os.path.exists(old):
            os.remove(old)


@contextmanager
def _unwinding_signals() -> Iterator[None]:
    """Let `finally` clauses run before a signal that would end the process does so."""
    received = []

    def unwind(number: int, frame: Any) -> None:
        received.append(number)
        raise SystemExit(128 + number)

    fatal = [
        number
        for number in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM))
        if threading.current_thread() is threading.main_thread()
        and signal.getsignal(number) is signal.SIG_DFL
    ]
    for number in fatal:
        signal.signal(number, unwind)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
