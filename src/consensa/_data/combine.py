"""Tables of labels from other shapes: long tables, several ensembles, and soft members."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._checks import check_memory
from .encode import encode
from .factorize import as_vector, factorize
from .forms import Table, joined, taken
from .names import from_columns
from .reading import column_of
from .soft import stand_ins
from .sources import Resident, Source, side_by_side


def pivoted(table: Any, sample: Any, member: Any, label: Any) -> Table:
    """One member a distinct `member`, and one row a distinct `sample`, by first appearance."""
    if isinstance(table, np.ndarray) and table.ndim == 2:
        table = dict(enumerate(table.T))
    roles = {"sample": sample, "member": member, "label": label}
    if len(set(roles.values())) < len(roles):
        raise ValueError("sample, member and label must name three different columns.")
    vectors = {role: as_vector(column_of(table, name, role), role) for role, name in roles.items()}
    if len(set(map(len, vectors.values()))) > 1:
        raise ValueError("sample, member and label must be columns of one length.")
    rows, samples = factorize(vectors["sample"], None, "sample", fractions=True)
    owners, members = factorize(vectors["member"], None, "member", fractions=True)
    numbers, labels = factorize(vectors["label"], None, "label")
    if len(unnamed := np.flatnonzero((rows < 0) | (owners < 0))):
        raise ValueError(f"Row {unnamed[0]} of the table has no {sample!r} or no {member!r}.")
    n, m = len(samples), len(members)
    check_memory(8 * n * m, f"An ensemble of {n:,} samples and {m:,} members")
    wide = np.full((m, n), -1, np.int32)
    wide[owners, rows] = numbers
    if len(clashes := np.flatnonzero(wide[owners, rows] != numbers)):
        raise ValueError(
            f"The table has duplicate rows with different labels for the sample "
            f"{samples.tolist()[rows[clashes[0]]]!r} and the member "
            f"{members.tolist()[owners[clashes[0]]]!r}."
        )
    index = from_columns([samples], [sample])
    return Table(list(wide), n, tuple(members.tolist()), index, [labels] * m)


def concatenated(ensembles: Sequence[Any]) -> Table:
    """The members of all, on the union of their samples."""
    lengths = [ensemble.n_samples for ensemble in ensembles]
    index, places = joined([ensemble.index for ensemble in ensembles], lengths, "ensemble")
    members: list[np.ndarray] = []
    label_names: list[np.ndarray] = []
    names: list[Any] = []
    seats: dict[int, np.ndarray] = {}
    for ensemble, rows in zip(ensembles, places, strict=True):
        vocabulary, first = ensemble.source.vocabulary, len(members)
        seats |= {first + j: taken(dealt, rows) for j, dealt in ensemble.seats.items()}
        members += list(taken(ensemble.to_numpy(), rows).T)
        label_names += [vocabulary.names[vocabulary.span(j)] for j in range(ensemble.n_members)]
        names += ensemble.member_names or range(first, len(members))
    # Members that share a name are told apart by their ensemble's place.
    times = Counter(names)
    owners = np.arange(len(ensembles)).repeat([ensemble.n_members for ensemble in ensembles])
    names = [x if times[x] == 1 else f"{j}:{x}" for j, x in zip(owners, names, strict=True)]
    named = any(ensemble.member_names for ensemble in ensembles)
    return Table(
        members, len(members[0]), tuple(names) if named else None, index, label_names, seats
    )


def with_stand_ins(
    source: Source, members: np.ndarray, seats: Mapping[int, np.ndarray], orders: Mapping[int, Any]
) -> tuple[Source, np.ndarray]:
    """Return these members with stand-ins for the soft ones, and the member of each column."""
    assert isinstance(source, Resident)
    blocks = [
        encode(Table(stand_ins(seats[j], orders[j].astype(np.int64)), source.n_samples), -1)
        if j in seats
        else source.block.select(np.array([j]))
        for j in members.tolist()
    ]
    return Resident(side_by_side(blocks)), members.repeat([b.codes.shape[1] for b in blocks])
