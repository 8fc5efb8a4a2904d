"""What the readers of our own file formats share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ._files import FilePath


class _NewerFile(ValueError):
    pass


@contextmanager
def reading(path: FilePath, kind: str) -> Iterator[None]:
    """Damage shows as any of a dozen exceptions from zip, JSON and NumPy; make it one."""
    try:
        yield
    except _NewerFile as error:
        raise ValueError(str(error)) from None
    except Exception as error:
        raise ValueError(f"{path} is damaged, or is not a {kind} ({error}).") from error


def expect(condition: Any, what: str) -> None:
    if not condition:
        raise ValueError(f"bad content: {what}")


def check_version(header: Any, kind: str, version: int, path: FilePath) -> None:
    expect(header["format"] == kind, "format")
    expect(type(header["version"]) is int and header["version"] >= 1, "version")
    if header["version"] > version:
        raise _NewerFile(
            f"{path} is a {kind} of version {header['version']}, newer than this release reads "
            f"({version}): upgrade consensa."
        )
