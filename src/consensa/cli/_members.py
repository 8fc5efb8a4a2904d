"""The ensemble that a command's files hold."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from .._data.ensemble import Ensemble
from .._data.orientation import check_orientation
from .._data.roles import check_members, check_not_draws
from .._features.sites import SiteReport, read_reports
from .._model.result import Consensus
from ._arrow import numpy_of
from ._cells import ids_of, labels_of
from ._options import say
from ._reading import joined, read_files
from ._table import ID_CURE, Reading, Table


@dataclass(frozen=True)
class Members:
    ensemble: Ensemble
    ids: Any = None
    notes: Sequence[str] = ()
    are_sites: bool = False

    def summarise(self) -> None:
        say("Read {:,} samples and {:,} members.".format(*self.ensemble.shape))
        for note in self.notes:
            say(note)


def read_members(
    files: Sequence[str], reading: Reading, long: str | None,
    weighting: str = "calibrated", model: Consensus | None = None,
) -> Members:  # fmt: skip
    """With a `model`, the samples are new ones: any number of them, labelled as it knows."""
    if long is not None:
        return _long(files, reading, long.split(","), model)
    if (
        len(files) == 1
        and not (reading.named or reading.missing)
        and (ensemble := _mapped(files[0], reading))
    ):
        if model is None:
            _check(ensemble, (), reading)
        return Members(ensemble)
    contents = read_files(files, reading, reports=model is None)
    if isinstance(contents[0], SiteReport):
        ensemble = read_reports(contents, weighting=weighting)
        notes = [f"{path}: weight {w:.3f}" for path, w in zip(files, ensemble.weights, strict=True)]
        return Members(ensemble, ids_of(pa.chunked_array([ensemble.index])), notes, True)
    table = joined(contents, reading)
    return members_of(table, list(table.columns), reading, model)


def members_of(
    table: Table, keys: list[str], reading: Reading, model: Consensus | None = None
) -> Members:
    if not keys:
        raise ValueError("No column is left to be a clustering.")
    fitted, known = _as_fitted(model)
    names: Sequence[Any] = keys
    if fitted and table.has_header:
        # The model's members, as it spells them; other columns may be anything.
        names, keys = fitted, [table.key(str(name)) for name in fitted]
    labels = {
        name: labels_of(table, key, reading.missing, known.get(member, ()))
        for member, (name, key) in enumerate(zip(names, keys, strict=True))
    }
    ensemble = Ensemble(labels, sample_axis=1)
    if model is None:
        _check(ensemble, table.chosen, reading)
    if not table.has_header:
        ensemble.member_names = None
    return Members(ensemble, table.ids, table.notes)


def _check(ensemble: Ensemble, chosen: Collection[str], reading: Reading) -> None:
    if reading.members_in_rows is None:
        cure = "Pass --members-in-rows, or --samples-in-rows to confirm."
        check_orientation(*ensemble.shape, cure)
        check_not_draws(ensemble.source, cure=cure)
    check_members(ensemble, chosen, ID_CURE, "Pass --long {sample},{member},LABEL to combine.")


def _as_fitted(model: Consensus | None) -> tuple[Any, dict[int, set[Any]]]:
    """A model's member names, and the labels that it knows by each member's place."""
    if model is None:
        return None, {}
    predictor = model._require_labeller().predictor
    vocabulary = predictor.vocabulary
    return predictor.member_names, {
        member: set(vocabulary.names[vocabulary.span(voter)].tolist())
        for voter, member in enumerate(predictor.voters.tolist())
    }


def _mapped(path: str, reading: Reading) -> Ensemble | None:
    """A .npy matrix is mapped, not read, so that it may be larger than memory."""
    if not path.lower().endswith(".npy"):
        return None
    try:
        array = np.load(path, mmap_mode="r")
    except (ValueError, EOFError) as error:
        raise ValueError(f"{path} is damaged, or is not a .npy file of labels.") from error
    if not isinstance(array, np.ndarray) or array.ndim != 2:
        return None
    return Ensemble(array, sample_axis=int(bool(reading.members_in_rows)))


def _long(
    files: Sequence[str], reading: Reading, roles: list[str],
    model: Consensus | None,
) -> Members:  # fmt: skip
    if len(roles) != 3 or reading.named:
        raise ValueError("--long takes three columns, and no --id, --columns or --drop.")
    tables = read_files(files, replace(reading, also=roles))
    parts = [[table.columns[table.key(role)] for table in tables] for role in roles]
    sample, member, label = (
        pa.chunked_array([chunk.cast(pa.string()) for part in role for chunk in part.chunks])
        for role in parts
    )
    known = set().union(*_as_fitted(model)[1].values())
    labels = Table(" + ".join(files), {roles[2]: label})
    rows = {
        "sample": numpy_of(ids_of(sample)),
        "member": numpy_of(ids_of(member).cast(pa.string())),
        "label": labels_of(labels, roles[2], reading.missing, known),
    }
    for role, name in zip(("sample", "member"), roles, strict=False):
        if rows[role].dtype == object and not rows[role].all():
            raise ValueError(f"Column {name!r} has an empty cell, where a {role} must be named.")
    ensemble = Ensemble.from_long(rows, sample="sample", member="member", label="label")
    return Members(ensemble, pa.array(np.asarray(ensemble.index)))
