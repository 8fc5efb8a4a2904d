"""Refuse what only looks like an ensemble: ids, measurements, long tables and MCMC draws.

Each rule reads the members' numbers of clusters, and looks at rows only once those are suspect.
"""

import re
from collections.abc import Collection, Sequence
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from .. import _tuning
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
    "Read it with Ensemble.from_long(data, sample={sample!r}, member={member!r}, label=...). "
    "If the columns are members after all, pass sample_axis=0 for an array, or columns=[...]."
)
_DRAWS_CURE = "Pass sample_axis=1 to cluster the columns, or sample_axis=0 to confirm."


def check_members(
    ensemble: Any, chosen: Collection[Any] = (), cure: str = _CURE, long_cure: str = _LONG_CURE
) -> None:
    """Refuse a long table, and any named column that is an id or a measurement and not `chosen`.

    `cure` may use the field {name}, and `long_cure` the fields {sample} and {member}.
    """
    source, n = ensemble.source, ensemble.n_samples
    names = ensemble.member_names or range(1, ensemble.n_members + 1)
    counts = source.vocabulary.n_labels.tolist()
    check_not_long(source, names, chosen, long_cure)
    finest = _least_far_finer(counts, n)
    rows = None
    for place, (name, k) in enumerate(zip(names, counts, strict=True)):
        if name in chosen or not (k >= finest or k == n > 2):
            continue
        if not ID_NAME.fullmatch(str(name)):
            if k < finest:
                continue
            rows = _some_rows(source) if rows is None else rows
            if _refines(rows[:, place], rows[:, np.less(counts, finest)]):
                continue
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
        factor = _tuning.FAR_FINER_IF_DISTINCT if k == n else _tuning.FAR_FINER
        if k >= factor * usual and k > _tuning.PLAUSIBLE_ROOTS * n**0.5:
            return k
    return n + 1


def _refines(fine: np.ndarray, coarse: np.ndarray) -> bool:
    """Whether some coarse member keeps together what `fine` does, well beyond chance."""
    order = np.random.default_rng(0).permutation(np.flatnonzero(fine))
    order = order[fine[order].argsort(kind="stable")]
    paired = fine[order[1:]] == fine[order[:-1]]
    for member in coarse.T:
        a, b = member[order[1:][paired]], member[order[:-1][paired]]
        if n_pairs := np.count_nonzero(both := (a > 0) & (b > 0)):
            chance = np.square(np.bincount(a[both]) / n_pairs).sum()
            # Three standard errors, so that a few lucky pairs prove nothing.
            needed = _tuning.NESTED_SHARE + 3 / n_pairs**0.5
            if np.mean(a[both] == b[both]) - chance > needed * (1 - chance):
                return True
    return False


def _some_rows(source: Source) -> np.ndarray:
    """Evenly spaced rows, in canonical codes."""
    step = -(-source.n_samples * source.n_members // _tuning.LABELS_TO_JUDGE_COLUMNS)
    return np.concatenate(list(source.map(partial(_every, step=step))))


def _every(block: Block, step: int) -> np.ndarray:
    return block.ranks(np.ascontiguousarray(block.codes[-block.start % step :: step]))


def check_not_long(
    source: Source, names: Sequence[Any], chosen: Collection[Any] = (), cure: str = _LONG_CURE
) -> None:
    """Refuse two columns that span a well-filled grid, in which no cell has two rows."""
    if source.n_members not in _tuning.LONG_TABLE_COLUMNS:
        return
    n, counts = source.n_samples, source.vocabulary.n_labels.tolist()
    if sum(k < n for k in counts) < 3:  # Labels recur, as samples and members do.
        return
    most_cells = min(n / _tuning.LONG_TABLE_FILL, n * n / 2 / _tuning.LONG_TABLE_REPEATS)
    for a, b in permutations(range(len(counts)), 2):
        is_grid = counts[b] <= counts[a] < n <= counts[a] * counts[b] <= most_cells
        if (
            is_grid
            and names[a] not in chosen
            and all(source.view(np.array([a, b])).map(_has_distinct_rows))
        ):
            raise ValueError(
                f"This looks like a long table, with one row for each pair of values in the "
                f"columns {names[a]!r} and {names[b]!r}. "
                + cure.format(sample=names[a], member=names[b])
            )


def _has_distinct_rows(block: Block) -> bool:
    return len(number_rows(block.codes)[1]) == len(block)


def check_not_draws(source: Source, cure: str = _DRAWS_CURE) -> None:
    """Refuse rows that each number their clusters in order of first appearance."""
    vocabulary = source.vocabulary
    if (
        vocabulary.starts[1] != 1
        or source.n_members < _tuning.FEWEST_DRAWN_ITEMS
        or vocabulary.names.dtype == object
        or vocabulary.names[0] not in (0, 1)
    ):
        return
    ranks = _some_rows(source).astype(np.int64)
    if not ranks.all():
        return
    labels = vocabulary.names[vocabulary.starts[:-1] + ranks - 1] - vocabulary.names[0]
    highest = np.maximum.accumulate(labels, axis=1)
    in_order = labels.min() == 0 and np.diff(highest).max() == 1
    if in_order and highest.max() + 1 >= _tuning.FEWEST_DRAWN_CLUSTERS:
        raise ValueError(
            "Each row of data numbers its clusters in order of first appearance, as MCMC draws "
            f"do, so the rows look like the members. {cure}"
        )
