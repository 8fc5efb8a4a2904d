"""The files that come beside the labels: features, a graph, and an earlier result."""

import zipfile
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from .._data.graphs import symmetric
from .._data.names import rows_by_name
from .._model.result import load_consensus
from ._arrow import arrow_of, numpy_of, pc
from ._cells import features_of, ids_of, labels_of, numbers_of
from ._ids import as_names
from ._members import Members
from ._options import say
from ._reading import read_files, read_table
from ._table import Reading, Table, listed


def _beside(path: str, reading: Reading, members: Members) -> Table:
    own = Reading(
        reading.ids, missing=reading.missing, header=reading.header, encoding=reading.encoding
    )
    table = read_table([path], own, members.ids)
    if (table.ids is None) != (members.ids is None):
        say(f"{path}: joined by row order, as only one side has ids")
    return table


def named_features(table: Table) -> Any:
    """With the header's names, if it has one: a model matches new features by them."""
    X = features_of(table)
    return pa.table(list(map(arrow_of, X.T)), list(table.columns)) if table.has_header else X


def read_features(path: str, reading: Reading, members: Members) -> np.ndarray:
    table = _beside(path, reading, members)
    own, names = as_names(table.ids, members.ids)
    X = rows_by_name(features_of(table), names, path, own)
    if len(X) != (n := members.ensemble.n_samples):
        raise ValueError(f"{path} has {len(X):,} rows, but there are {n:,} samples.")
    return X


def read_previous(path: str, reading: Reading, members: Members) -> Any:
    """A model, or labels. Labels with ids come by name, and the ensemble gets its names too."""
    if path != "-" and zipfile.is_zipfile(path):
        return load_consensus(path)
    # An earlier result has a header, though the labels may have none.
    table = _beside(path, replace(reading, header=reading.header or None), members)
    if len(keys := table.find("label") or list(table.columns)) > 1:
        raise ValueError(
            f"{path} must have one column of labels, or one named 'label'; it has "
            f"{listed(table.columns)}."
        )
    labels = labels_of(table, keys[0], reading.missing)
    if table.ids is None or members.ids is None:
        return labels
    own, members.ensemble.index = as_names(table.ids, members.ids)
    labels = labels.tolist() if isinstance(labels, np.ndarray) else labels.to_pylist()
    return dict(zip(own.tolist(), labels, strict=True))


def read_graph(path: str, reading: Reading, members: Members) -> Any:
    """Edges: two ids, or two row numbers from 0, and perhaps a weight."""
    n = members.ensemble.n_samples
    nodes = (pa.array(np.arange(n)) if members.ids is None else members.ids).cast(pa.string())
    own = Reading(header=False, encoding=reading.encoding, also=("1", "2", "3"))
    (table,) = read_files([path], own)
    keys = list(table.columns)
    if not str(table.columns[keys[0]][0]).strip():
        del keys[0]  # The index that pandas or R wrote.
    if len(keys) not in (2, 3):
        raise ValueError(f"{path} must have two columns of ids, and perhaps one of weights.")
    ends = [ids_of(table.columns[key].cast(pa.string())).cast(pa.string()) for key in keys[:2]]
    places = [pc.index_in(end, nodes) for end in ends]
    # No guess is needed here: a header names no samples.
    top = int(not (table.has_header or any(rows[0].is_valid for rows in places)))
    for end, rows in zip(ends, places, strict=True):
        if len(absent := end[top:].filter(rows[top:].is_null())):
            known = f"a row number from 0 to {n - 1}" if members.ids is None else "a sample's id"
            raise ValueError(f"{path} has the node {absent[0].as_py()!r}, which is not {known}.")
    heads, tails = (numpy_of(rows[top:]) for rows in places)
    table.columns = {key: column[top:] for key, column in table.columns.items()}
    weights = numbers_of(table, keys[2]) if keys[2:] else np.ones(len(heads))
    if not len(weights) or weights.min() < 0:
        raise ValueError(f"{path} must have edges, and no negative weights.")
    return symmetric(heads, tails, weights, n)
