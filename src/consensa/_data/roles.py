"""Refuse what only looks like an ensemble: ids, measurements, long tables and MCMC draws.

Each rule reads the members' numbers of clusters, and looks at rows only once those are suspect.
"""

import re
from collections.abc import Collection
from itertools import combinations
from typing import Any

import numpy as np

from .. import _tuning_data
from .block import Block
from .factorize import number_rows
from .sources import Source

ID_NAME = re.compile(
    r"(.*[ _.])?(ids?|index|idx|barcode|uuid)|.*(?-i:[a-z]I[dD])"
    r"|unnamed: \d+.*|level_0|__index_\w+",
    re.IGNORECASE,
)
_CURE = (
    "Name the samples by it with Ensemble(data, id={name!r}), or list the members in "
    "Ensemble(data, columns=[...]), which may include it."
)
_LONG_CURE = (
    "Read it with Ensemble.from_long(data, sample={sample!r}, member={member!r}, label=...)."
)
_DRAWS_CURE = "Pass sample_axis=1 to cluster the columns, or sample_axis=0 to confirm."
_DRAWS_CHECKED = 1000


def check_members(
    ensemble: Any, chosen: Collection[Any] = (), cure: str = _CURE, long_cure: str = _LONG_CURE
) -> None:
    """Refuse a long table, and any named column that is an id or a measurement and not `chosen`.

    `cure` may use the field {name}, and `long_cure` the fields {sample} and {member}.
    """
    source, n = ensemble.source, ensemble.n_samples
    names = ensemble.member_names or range(1, ensemble.n_members + 1)
    counts = source.vocabulary.n_labels.tolist()
    if (pair := _long_keys(source, counts)) and names[pair[0]] not in chosen:
        sample, member = (names[place] for place in pair)
        raise ValueError(
            f"This looks like a long table, with one row for each {sample!r} and {member!r}. "
            + long_cure.format(sample=sample, member=member)
        )
    finest = _least_far_finer(counts, n)
    for name, k in zip(names, counts, strict=True):
        if (k >= finest or (k == n > 2 and ID_NAME.fullmatch(str(name)))) and name not in chosen:
            raise ValueError(
                f"Column {name!r} looks like ids or a measurement, not a clustering: it has "
                f"{k:,} values in {n:,} rows. {cure.format(name=name)}"
            )


def _least_far_finer(counts: list[int], n: int) -> int:
    """The least number of clusters that is far above the median of the columns below it."""
    counts = sorted(k for k in counts if k > 1)
    # Where nearly all columns are fine, as record linkages are, a coarse one proves nothing.
    for place in range(max(1, -(-len(counts) // 3)), len(counts)):
        k, usual = counts[place], counts[place // 2]
        factor = _tuning_data.FAR_FINER_IF_DISTINCT if k == n else _tuning_data.FAR_FINER
        if k >= factor * usual and k > _tuning_data.PLAUSIBLE_ROOTS * n**0.5:
            return k
    return n + 1


def _long_keys(source: Source, counts: list[int]) -> tuple[int, int] | None:
    """Two columns that span a well-filled grid, in which no cell has two rows."""
    if len(counts) not in _tuning_data.LONG_TABLE_COLUMNS:
        return None
    n = source.n_samples
    most_cells = min(n / _tuning_data.LONG_TABLE_FILL, n * n / 2 / _tuning_data.LONG_TABLE_REPEATS)
    pairs = [(counts[a] * counts[b], a, b) for a, b in combinations(range(len(counts)), 2)]
    for n_cells, a, b in sorted(pairs):
        is_grid = n <= n_cells <= most_cells and max(counts[a], counts[b]) < n
        if is_grid and all(source.view(np.array([a, b])).map(_has_distinct_rows)):
            return (a, b) if counts[a] >= counts[b] else (b, a)
    return None


def _has_distinct_rows(block: Block) -> bool:
    return len(number_rows(block.codes)[1]) == len(block)


def check_not_draws(source: Source, cure: str = _DRAWS_CURE) -> None:
    """Refuse rows that each number their clusters in order of first appearance."""
    vocabulary = source.vocabulary
    if (
        vocabulary.starts[1] != 1
        or source.n_members < _tuning_data.FEWEST_DRAWN_ITEMS
        or vocabulary.names.dtype == object
        or vocabulary.names[0] not in (0, 1)
    ):
        return
    ranks = next(rows for rows in source.map(_first_rows) if len(rows)).astype(np.int64)
    if not ranks.all():
        return
    labels = vocabulary.names[vocabulary.starts[:-1] + ranks - 1] - vocabulary.names[0]
    highest = np.maximum.accumulate(labels, axis=1)
    in_order = labels.min() == 0 and np.diff(highest).max() == 1
    if in_order and highest.max() + 1 >= _tuning_data.FEWEST_DRAWN_CLUSTERS:
        raise ValueError(
            "Each row of data numbers its clusters in order of first appearance, as MCMC draws "
            f"do, so the rows look like the members. {cure}"
        )


def _first_rows(block: Block) -> np.ndarray:
    return block.ranks(block.codes[:_DRAWS_CHECKED])
