"""The model file."""

import math
from typing import Any

import numpy as np

from .._data.cells import Cells
from .._data.factorize import name_array
from .._data.vocabulary import Vocabulary, starts_of
from .._data.voters import MOST_WHOLE_WEIGHT
from .._files import FilePath
from .._formats import expect
from .archive import Arrays, checked_array, open_archive, restored, storable, write_archive
from .labeller import ClusterNames, Labeller
from .model import Model, Overrides
from .predictor import Predictor
from .votes import NO_VOTES, Votes

FORMAT, VERSION = "consensa model", 2
# A whole vote, and rounding.
_MOST_VOTE = 1 + 1e-9
_VOTES = ("vote_clusters", "vote_labels", "votes")
_COUNTS = ("count_clusters", "count_labels", "counts")


def write_model(path: FilePath, labeller: Labeller, summary: dict[str, Any]) -> None:
    predictor = labeller.predictor
    model, vocabulary = predictor.model, predictor.vocabulary
    names = predictor.member_names
    header = {
        "format": FORMAT,
        "version": VERSION,
        "method": summary["method"],
        "objective": summary["objective"],
        "n_iter": summary["n_iter"],
        "converged": summary["converged"],
        "member_names": None if names is None else [storable(name) for name in names],
        "missing_label": storable(predictor.missing_label),
        "sample_axis": predictor.sample_axis,
        "temperature": model.votes.temperature,
        "min_support": labeller.min_support,
        "unused_name": labeller.names.unused,
    }
    arrays: dict[str, Any] = {
        "sizes": summary["sizes"],
        "weights": summary["weights"],
        "voters": predictor.voters,
        "voter_weights": model.weights,
        "n_labels": vocabulary.n_labels,
        "names": model.names,
    }
    for key, labels in ("label_names", vocabulary.names), ("cluster_names", labeller.names.labels):
        if labels.dtype == object:
            header[key] = list(map(storable, labels))
        else:
            arrays[key] = labels.astype(np.int64, copy=False)
    if labeller.counts is not None:
        arrays.update(zip(_COUNTS, labeller.counts, strict=True))
    if not model.votes.is_empty:
        arrays.update(zip(_VOTES, model.votes.cells, strict=True))
        arrays.update(floors=model.votes.floors, bias=model.votes.bias)
    if model.overrides is not None:
        arrays.update(pinned_rows=model.overrides.rows, pinned_clusters=model.overrides.clusters)
    write_archive(path, header, {key: array for key, array in arrays.items() if array is not None})


def read_model(path: FilePath) -> tuple[Labeller, dict[str, Any]]:
    with open_archive(path, FORMAT, VERSION) as (header, arrays):
        if header["version"] == 1:
            header, arrays = _from_version_1(header, arrays)
        sizes = checked_array(arrays, "sizes", np.int64, None, low=1, empty=True)
        weights = checked_array(arrays, "weights", np.float64, None)
        summary = {
            "method": str(header["method"]),
            "objective": float(header["objective"]),
            "n_iter": int(header["n_iter"]),
            "converged": bool(header["converged"]),
            "sizes": sizes,
            "weights": weights,
        }
        predictor = _predictor(header, arrays, len(weights))
        return _labeller(header, arrays, predictor, len(sizes)), summary


def _from_version_1(header: Any, arrays: Arrays) -> tuple[Any, Arrays]:
    """Its one mark was literal, and its bytes were not text. It has no counts."""
    k, mark = len(arrays["sizes"]), header["missing_label"]
    expect(k == len(arrays["names"]), "sizes")
    labels = [
        restored(name).decode(errors="backslashreplace") if isinstance(name, dict) else name
        for name in header["label_names"]
    ]
    changes = {
        "label_names": labels,
        "missing_label": None if mark is None else [mark],
        "min_support": 0.0,
        "unused_name": k,
    }
    return header | changes, arrays | {"cluster_names": np.arange(k, dtype=np.int64)}


def _labeller(header: Any, arrays: Arrays, predictor: Predictor, n_clusters: int) -> Labeller:
    k, min_support, unused = (
        predictor.model.n_clusters,
        header["min_support"],
        header["unused_name"],
    )
    expect(0 <= min_support <= 1, "min_support")
    expect(type(unused) is int, "unused_name")
    names = _names(header, arrays, "cluster_names")
    expect(len(names) == n_clusters <= k and _are_distinct(names), "cluster_names")
    counts = None
    if "counts" in arrays:
        values = checked_array(arrays, "counts", np.int64, None, low=1)
        counts = _cells(arrays, _COUNTS, values, k, predictor.vocabulary)
    return Labeller(predictor, ClusterNames.of(names, unused), counts, float(min_support))


def _predictor(header: Any, arrays: Arrays, n_members: int) -> Predictor:
    """Kernels trust their input, so every size and index is checked here."""
    voters = checked_array(arrays, "voters", np.int64, None, high=n_members - 1)
    labels = _names(header, arrays, "label_names")
    n_labels = checked_array(arrays, "n_labels", np.int64, len(voters), low=1, high=len(labels))
    expect(n_labels.sum() == len(labels), "label_names")
    vocabulary = Vocabulary(starts_of(n_labels), labels, np.zeros(len(labels), np.int64))
    expect(all(map(_are_distinct, np.split(labels, vocabulary.starts[1:-1]))), "label_names")
    weights = checked_array(
        arrays, "voter_weights", np.float64, len(voters), high=MOST_WHOLE_WEIGHT
    )
    expect(weights.max() >= 1, "voter_weights")
    k = len(arrays["names"])
    names = checked_array(arrays, "names", np.int32, k, high=k - 1)
    expect(_are_distinct(names), "names")

    votes = _votes(header, arrays, k, vocabulary) if "votes" in arrays else NO_VOTES
    overrides = None
    if "pinned_rows" in arrays or votes.is_empty:
        rows = checked_array(arrays, "pinned_rows", vocabulary.code_type, None, len(voters))
        expect(bool((rows <= vocabulary.n_labels).all()), "pinned_rows")
        overrides = Overrides(
            rows, checked_array(arrays, "pinned_clusters", np.int32, len(rows), high=k - 1)
        )

    members = restored(header["member_names"])
    expect(members is None or len(members) == n_members, "member_names")
    expect(header["sample_axis"] in (None, 0, 1), "sample_axis")
    return Predictor(
        Model(k, weights, votes, overrides, names), vocabulary, voters, n_members, members,
        restored(header["missing_label"]), header["sample_axis"],
    )  # fmt: skip


def _votes(header: Any, arrays: Arrays, k: int, vocabulary: Vocabulary) -> Votes:
    temperature, n_voters = header["temperature"], len(vocabulary.n_labels)
    expect(temperature is None or 0 < temperature < math.inf, "temperature")
    values = checked_array(arrays, "votes", np.float64, None, high=_MOST_VOTE, empty=True)
    floors = bias = None
    if "floors" in arrays:
        floors = checked_array(
            arrays, "floors", np.float64, n_voters, k, high=_MOST_VOTE - values.max(initial=0)
        )
    if "bias" in arrays:
        bias = checked_array(arrays, "bias", np.float64, k)
    return Votes(_cells(arrays, _VOTES, values, k, vocabulary), floors, bias, temperature)


def _cells(
    arrays: Arrays, keys: tuple[str, ...], values: np.ndarray, k: int, vocabulary: Vocabulary
) -> Cells:
    rows = checked_array(arrays, keys[0], np.int32, len(values), high=k - 1, empty=True)
    columns = checked_array(
        arrays, keys[1], np.int32, len(values), high=len(vocabulary) - 1, empty=True
    )
    expect((np.diff(columns.astype(np.int64) * k + rows) > 0).all(), f"the order of the {keys[2]}")
    return Cells(rows, columns, values)


def _names(header: Any, arrays: Arrays, key: str) -> np.ndarray:
    if key in arrays:
        return checked_array(arrays, key, np.int64, None, low=-math.inf, empty=True)
    return name_array(list(map(restored, header[key])))


def _are_distinct(names: np.ndarray) -> bool:
    if names.dtype == object:
        return len(set(names.tolist())) == len(names)
    return bool(np.diff(np.sort(names)).all())
