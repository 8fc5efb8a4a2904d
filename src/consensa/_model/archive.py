"""What our model files are: a NumPy .npz archive of plain arrays and one JSON header."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from .._files import FilePath, atomic_write
from .._formats import check_version, expect, reading

Arrays = dict[str, np.ndarray]

# Packing more bytes than this would take many times as long as writing them.
_MOST_COMPRESSED = 1 << 20


def write_archive(path: FilePath, header: dict[str, Any], arrays: Arrays) -> None:
    import json

    # Zip checks each array's content, but not its own list of them.
    text = json.dumps(header | {"arrays": ["header", *arrays]})
    content: dict[str, Any] = arrays | {"header": np.frombuffer(text.encode(), np.uint8)}
    is_small = sum(array.nbytes for array in content.values()) <= _MOST_COMPRESSED
    with atomic_write(path) as file:
        (np.savez_compressed if is_small else np.savez)(file, **content)


@contextmanager
def open_archive(path: FilePath, kind: str, version: int) -> Iterator[tuple[Any, Arrays]]:
    """Yield the header and the arrays. Whatever fails inside is reported as damage."""
    with open(path, "rb") as file, reading(path, kind), _opened(file) as (header, archive):
        check_version(header, kind, version, path)
        expect(sorted(archive) == sorted(header["arrays"]), "arrays are missing")
        yield header, dict(archive)


def format_of(path: FilePath) -> str | None:
    """None if the header cannot be read, which `open_archive` then reports."""
    with suppress(Exception), open(path, "rb") as file, _opened(file) as (header, _):
        return str(header["format"])
    return None


@contextmanager
def _opened(file: Any) -> Iterator[tuple[Any, Any]]:
    import json

    expect(file.read(2) == b"PK", "no zip archive")
    file.seek(0)
    with np.load(file, allow_pickle=False) as archive:
        yield json.loads(archive["header"].tobytes()), archive


def storable(name: Any) -> Any:
    name = name.item() if isinstance(name, np.generic) else name
    if name is None or isinstance(name, (str, int, float)):
        return name
    if isinstance(name, tuple):
        return [storable(part) for part in name]
    if isinstance(name, bytes):
        return {"hex": name.hex()}
    raise TypeError(
        f"The name {name!r} cannot be saved: name labels, members and clusters by text or number."
    )


def restored(name: Any) -> Any:
    if isinstance(name, list):
        return tuple(map(restored, name))
    return bytes.fromhex(name["hex"]) if isinstance(name, dict) else name


def checked_array(
    arrays: Arrays,
    name: str,
    dtype: Any,
    *shape: int | None,
    low: float = 0,
    high: float = np.finfo(float).max,
    empty: bool = False,
) -> np.ndarray:
    array = arrays[name]
    expect(array.dtype.newbyteorder("=") == dtype and array.ndim == len(shape), name)
    expect(all(size in (None, found) for size, found in zip(shape, array.shape, strict=True)), name)
    expect(array.size or empty, name)
    expect(not array.size or (low <= array.min().item() and array.max().item() <= high), name)
    return np.ascontiguousarray(array, dtype)
