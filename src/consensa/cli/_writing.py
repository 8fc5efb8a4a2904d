"""Write results: to standard output, or whole and at once to a file."""

import csv
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from .._files import atomic_write
from ._arrow import arrow_of, may_contain, pc

OWN_COLUMNS = ("id", "label", "confidence")
_FORMULA = r"'*[=+\-@]"
_SIGNED_NUMBER = r"^[+-][0-9.]+$"


def guarded(texts: Any) -> Any:
    """Put an apostrophe before what a spreadsheet would run as a formula."""
    if not may_contain(texts, "=+-@"):
        return texts
    risky = pc.match_substring_regex(texts, f"^{_FORMULA}")
    risky = pc.and_not(risky, pc.match_substring_regex(texts, _SIGNED_NUMBER))
    return pc.if_else(risky, pc.utf8_replace_slice(texts, 0, 0, "'"), texts)


def unguarded(texts: Any) -> Any:
    if not may_contain(texts, "'"):
        return texts
    return pc.replace_substring_regex(texts, f"^'({_FORMULA})", r"\1")


def check_outputs(outputs: Sequence[str | None], inputs: Sequence[str | None]) -> None:
    taken = [path for path in inputs if path and path != "-"]
    for output in filter(None, outputs):
        same_name = os.path.realpath(output) in map(os.path.realpath, taken)
        existing = filter(os.path.exists, taken) if os.path.isfile(output) else ()
        if same_name or any(os.path.samefile(output, path) for path in existing):
            raise ValueError(f"Writing to {output} would replace another file of this command.")
        taken.append(output)


@contextmanager
def destination(path: str | None) -> Iterator[BinaryIO]:
    if path is None or path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with atomic_write(path) as file:
            yield file


def write_labels(
    file: BinaryIO, path: str | None, ids: Any, labels: np.ndarray, confidence: Any, raw_ids: bool
) -> None:
    """In the format that the path's suffix names; `confidence` is a function that returns it."""
    name = (path or "").lower()
    if name.endswith(".npy"):
        if ids is not None:
            raise ValueError("A .npy file cannot hold the ids: write CSV or Parquet.")
        np.save(file, labels)
        return
    numbers = [arrow_of(labels), arrow_of(np.round(confidence(), 6))]
    columns = numbers if ids is None else [ids, *numbers]
    names = OWN_COLUMNS[-len(columns) :]
    if name.endswith((".parquet", ".pq")):
        import pyarrow.parquet as parquet

        parquet.write_table(pa.Table.from_arrays(columns, names), file)
        return
    separator = "\t" if name.removesuffix(".gz").endswith(".tsv") else ","
    quoted = ids is not None and may_contain(ids, f'"\r\n{separator}')
    if ids is not None and not raw_ids:
        columns[0] = guarded(ids)
    options = pyarrow.csv.WriteOptions(
        include_header=False, delimiter=separator, quoting_style="needed" if quoted else "none"
    )
    with _compressed(file, name.endswith(".gz")) as stream:
        stream.write((separator.join(names) + "\n").encode())
        pyarrow.csv.write_csv(pa.Table.from_arrays(columns, names), stream, options)


@contextmanager
def _compressed(file: BinaryIO, wanted: bool) -> Iterator[Any]:
    if wanted:
        import gzip

        with gzip.GzipFile("", "wb", 6, file, mtime=0) as stream:
            yield stream
    else:
        yield file


def write_scores(path: str | None, rows: list[dict[str, Any]]) -> None:
    """One row a dict, whose first entry is its name."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(rows[0])
    names = guarded(pa.array([next(iter(row.values())) for row in rows])).to_pylist()
    for name, row in zip(names, rows, strict=True):
        writer.writerow([name, *(f"{value:.10g}" for value in list(row.values())[1:])])
    with destination(path) as file:
        file.write(text.getvalue().encode())
