"""Write results, in the format that the output's suffix names."""

import gzip
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from .._files import atomic_write, check_writable
from .._threads import in_threads, threads_for
from ._arrow import arrow_of, may_contain, pc

_SIGNS = "=+-@\N{FULLWIDTH EQUALS SIGN}"
_FORMULA = r"['\s\pZ]*[=+\-@\x{ff1d}]"
_SIGNED_NUMBER = r"^[+-][0-9.]+$"
_PIECE = 1 << 16
_PARQUET = (".parquet", ".pq")
TABLES = (".csv", ".tsv", ".tab", ".gz", *_PARQUET)
LABELS = (*TABLES, ".npy")
# A file is never written under a suffix that promises another of these formats.
_FORMATS = (
    *LABELS, ".npz", ".json", ".jsonl", ".xlsx", ".xls", ".ods", ".zip", ".bz2", ".xz",
    ".zst", ".feather", ".arrow", ".h5", ".h5ad", ".png", ".svg", ".pdf",
)  # fmt: skip


def guarded(texts: Any) -> Any:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    if not may_contain(texts, _SIGNS):
        return texts
    risky = pc.match_substring_regex(texts, f"^{_FORMULA}")
    risky = pc.and_not(risky, pc.match_substring_regex(texts, _SIGNED_NUMBER))
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)


def unguarded(texts: Any) -> Any:
    if not may_contain(texts, "'"):
        return texts
    return pc.replace_substring_regex(texts, f"^'({_FORMULA})", r"\1")


def _suffix(path: str | None) -> str:
    """That of the content, below any .gz."""
    return Path((path or "").lower().removesuffix(".gz")).suffix


def check_outputs(inputs: Sequence[str | None], *outputs: tuple[str | None, Sequence[str]]) -> None:
    """Refuse before the work what could not be written after it: each a path, and its formats."""
    taken = [path for path in inputs if path]
    for path, formats in outputs:
        if path is None or path == "-":
            continue
        for suffix in (Path(path.lower()).suffix, _suffix(path)):
            if suffix in _FORMATS and suffix not in formats:
                raise ValueError(f"{path} cannot be {suffix}; it can be {', '.join(formats)}.")
        check_writable(path)
        if any(_would_change(path, other) for other in taken):
            raise ValueError(f"Writing to {path} would replace another file of this command.")
        taken.append(path)


def _would_change(output: str, other: str) -> bool:
    with suppress(OSError):
        theirs = os.fstat(sys.stdin.fileno()) if other == "-" else os.stat(other)
        if os.path.samestat(os.stat(output), theirs):
            return os.path.isfile(output)
    return Path(output).resolve().is_relative_to(Path(other).resolve())


@contextmanager
def destination(path: str | None) -> Iterator[Any]:
    """A file that lands whole, gzipped if its name says so; or standard output."""
    if path is None or path == "-":
        try:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            # The reader has left, as `head` does; Python would complain again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    elif path.lower().endswith(".gz"):
        with atomic_write(path) as file, gzip.GzipFile("", "wb", 6, file, mtime=0) as stream:
            yield stream
    else:
        with atomic_write(path) as file:
            yield file


def check_label_format(path: str | None, ids: Any) -> None:
    if _suffix(path) == ".npy" and ids is not None:
        raise ValueError("A .npy file cannot hold the ids: write CSV or Parquet.")


def write_labels(
    path: str | None,
    ids: Any,
    labels: np.ndarray,
    more: Callable[[], dict[str, Any]],
    raw_ids: bool,
) -> None:
    """`more` computes the other columns, which a .npy file does without."""
    if _suffix(path) == ".npy":
        with destination(path) as file:
            is_text = labels.dtype == object
            np.save(file, np.array(_as_arrow(labels).fill_null(""), str) if is_text else labels)
        return
    columns = {name: _as_arrow(values) for name, values in {"label": labels, **more()}.items()}
    write_table(path, columns if ids is None else {"id": ids, **columns}, raw_ids)


def _as_arrow(values: np.ndarray) -> Any:
    if values.dtype.kind in "iuf":
        return arrow_of(values.round(6))
    return pa.array([None if name is None else str(name) for name in values], pa.string())


def write_rows(path: str | None, rows: list[dict[str, Any]]) -> None:
    """Scores, one dict a row; a cell is empty where a row lacks the score."""
    if _suffix(path) not in _PARQUET:
        rows = [{name: _rounded(value) for name, value in row.items()} for row in rows]
    names = dict.fromkeys(name for row in [max(rows, key=len), *rows] for name in row)
    write_table(path, {name: pa.array([row.get(name) for row in rows]) for name in names})


def _rounded(value: Any) -> Any:
    return float(f"{value:.10g}") if isinstance(value, float) else value


def write_table(path: str | None, columns: dict[str, Any], raw_ids: bool = False) -> None:
    if _suffix(path) in _PARQUET:
        from pyarrow import parquet

        with destination(path) as file:
            parquet.write_table(pa.Table.from_arrays(list(columns.values()), list(columns)), file)
        return
    separator = "\t" if _suffix(path) in (".tsv", ".tab") else ","
    texts = {name: column for name, column in columns.items() if pa.types.is_string(column.type)}
    quoted = any(may_contain(column, f'"\r\n{separator}') for column in texts.values())
    columns = columns | {
        name: guarded(column) for name, column in texts.items() if not (raw_ids and name == "id")
    }
    options = pyarrow.csv.WriteOptions(
        include_header=False, delimiter=separator, quoting_style="needed" if quoted else "none"
    )
    table = pa.Table.from_arrays(list(columns.values()), list(columns))

    def as_text(start: int) -> Any:
        pyarrow.csv.write_csv(table.slice(start, _PIECE), sink := pa.BufferOutputStream(), options)
        return sink.getvalue()

    # Arrow spells out numbers on one thread.
    starts, n_threads = range(0, len(table), _PIECE), threads_for(8 * len(table))
    with destination(path) as file:
        file.write((separator.join(columns) + "\n").encode())
        for first in range(0, len(starts), 4 * n_threads):
            file.writelines(in_threads(as_text, starts[first:][: 4 * n_threads], n_threads))
