"""The model file: a NumPy .npz archive of plain arrays and one JSON header."""

import math
from typing import Any

import numpy as np

from .._data.cells import Cells
from .._data.factorize import name_array
from .._data.vocabulary import Vocabulary, starts_of
from .._data.voters import MOST_WHOLE_WEIGHT
from .._files import FilePath, atomic_write
from .._formats import check_version, expect, reading
from .model import Model, Overrides
from .predictor import Predictor
from .votes import NO_VOTES, Votes

FORMAT, VERSION = "consensa model", 1
_CELLS = ("vote_clusters", "vote_labels", "votes")


def write_model(path: FilePath, predictor: Predictor, summary: dict[str, Any]) -> None:
    import json

    model, vocabulary = predictor.model, predictor.vocabulary
    names = predictor.member_names
    header = {
        "format": FORMAT,
        "version": VERSION,
        "method": summary["method"],
        "objective": summary["objective"],
        "n_iter": summary["n_iter"],
        "converged": summary["converged"],
        "member_names": None if names is None else [_storable(name) for name in names],
        "label_names": [_storable(name) for name in vocabulary.names.tolist()],
        "missing_label": _storable(predictor.missing_label),
        "sample_axis": predictor.sample_axis,
        "temperature": model.votes.temperature,
    }
    arrays: dict[str, Any] = {
        "sizes": summary["sizes"],
        "weights": summary["weights"],
        "voters": predictor.voters,
        "voter_weights": model.weights,
        "n_labels": vocabulary.n_labels,
        "names": model.names,
    }
    if not model.votes.is_empty:
        arrays.update(zip(_CELLS, model.votes.cells, strict=True))
        arrays.update(floors=model.votes.floors, bias=model.votes.bias)
    if model.overrides is not None:
        arrays.update(pinned_rows=model.overrides.rows, pinned_clusters=model.overrides.clusters)
    arrays = {name: array for name, array in arrays.items() if array is not None}
    # Zip checks each array's content, but not its own list of them.
    header["arrays"] = ["header", *arrays]
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    with atomic_write(path) as file:
        np.savez_compressed(file, **arrays)


def _storable(name: Any) -> Any:
    name = name.item() if isinstance(name, np.generic) else name
    if isinstance(name, tuple):
        return [_storable(part) for part in name]
    if isinstance(name, bytes):
        return {"hex": name.hex()}
    if name is None or isinstance(name, str | int | float):
        return name
    raise TypeError(
        f"The name {name!r} cannot be saved: name labels and members by text or number."
    )


def _restored(name: Any) -> Any:
    if isinstance(name, list):
        return tuple(map(_restored, name))
    return bytes.fromhex(name["hex"]) if isinstance(name, dict) else name


def read_model(path: FilePath) -> tuple[Predictor, dict[str, Any]]:
    import json

    with open(path, "rb") as file, reading(path, FORMAT):
        expect(file.read(2) == b"PK", "no zip archive")
        file.seek(0)
        with np.load(file, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            check_version(header, FORMAT, VERSION, path)
            arrays = dict(archive)
        expect(sorted(arrays) == sorted(header["arrays"]), "arrays are missing")
        sizes = _array(arrays, "sizes", np.int64, None, low=1)
        weights = _array(arrays, "weights", np.float64, None)
        summary = {
            "method": str(header["method"]),
            "objective": float(header["objective"]),
            "n_iter": int(header["n_iter"]),
            "converged": bool(header["converged"]),
            "sizes": sizes,
            "weights": weights,
        }
        return _predictor(header, arrays, len(sizes), len(weights)), summary


def _predictor(header: Any, arrays: dict[str, np.ndarray], k: int, n_members: int) -> Predictor:
    """Kernels trust their input, so every size and index is checked here."""
    voters = _array(arrays, "voters", np.int64, None, high=n_members - 1)
    labels = name_array([_restored(name) for name in header["label_names"]])
    n_labels = _array(arrays, "n_labels", np.int64, len(voters), low=1, high=len(labels))
    expect(n_labels.sum() == len(labels), "label_names")
    vocabulary = Vocabulary(starts_of(n_labels), labels, np.zeros(len(labels), np.int64))
    expect(len(set(vocabulary.keys())) == len(labels), "label_names")
    weights = _array(arrays, "voter_weights", np.float64, len(voters), high=MOST_WHOLE_WEIGHT)
    expect(weights.max() >= 1, "voter_weights")
    names = _array(arrays, "names", np.int32, k, high=k - 1)
    expect(len(set(names.tolist())) == k, "names")

    overrides, votes = (
        None,
        _votes(header, arrays, k, vocabulary) if "votes" in arrays else NO_VOTES,
    )
    if "pinned_rows" in arrays or votes.is_empty:
        rows = _array(arrays, "pinned_rows", vocabulary.ranks.dtype, None, len(voters))
        overrides = Overrides(
            rows, _array(arrays, "pinned_clusters", np.int32, len(rows), high=k - 1)
        )

    members = _restored(header["member_names"])
    expect(members is None or len(members) == n_members, "member_names")
    expect(header["sample_axis"] in (None, 0, 1), "sample_axis")
    return Predictor(
        Model(k, weights, votes, overrides, names), vocabulary, voters, n_members, members,
        _restored(header["missing_label"]), header["sample_axis"],
    )  # fmt: skip


def _votes(header: Any, arrays: dict[str, np.ndarray], k: int, vocabulary: Vocabulary) -> Votes:
    temperature, n_voters = header["temperature"], len(vocabulary.n_labels)
    expect(temperature is None or 0 < temperature < math.inf, "temperature")
    values = _array(arrays, "votes", np.float64, None, high=1)
    rows = _array(arrays, "vote_clusters", np.int32, len(values), high=k - 1)
    columns = _array(arrays, "vote_labels", np.int32, len(values), high=len(vocabulary) - 1)
    expect((np.diff(columns * np.int64(k) + rows) > 0).all(), "the order of the votes")
    floors = bias = None
    if "floors" in arrays:
        floors = _array(
            arrays, "floors", np.float64, n_voters, k, high=1 + 1e-9 - values.max(initial=0)
        )
    if "bias" in arrays:
        bias = _array(arrays, "bias", np.float64, k)
    return Votes(Cells(rows, columns, values), floors, bias, temperature)


def _array(
    arrays: dict[str, np.ndarray],
    name: str,
    dtype: Any,
    *shape: int | None,
    low: float = 0,
    high: float = np.finfo(float).max,
) -> np.ndarray:
    array = arrays[name]
    expect(array.dtype.newbyteorder("=") == dtype and array.ndim == len(shape), name)
    expect(all(size in (None, found) for size, found in zip(shape, array.shape, strict=True)), name)
    expect(array.size or name in _CELLS, name)
    expect(not array.size or (low <= array.min().item() and array.max().item() <= high), name)
    return np.ascontiguousarray(array, dtype)
