"""Clusterings side by side: which of their clusters to draw, and in what order."""

from collections.abc import Sequence

import numpy as np

from .._data.cells import Cells

# More cannot be told apart, or named, on a page.
MOST_CLUSTERS = 50


def arranged(
    sizes: Sequence[np.ndarray], flows: Sequence[Cells]
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Return each level's clusters to draw, from the top, and the dense flows between them."""
    shown, tables = [_largest(sizes[0])], []
    for level, cells in enumerate(flows):
        cells = cells.where(np.isin(cells.rows, shown[-1]))
        # What the clusters drawn pass on counts twice, so that their heirs are drawn too.
        later = sizes[level + 1]
        shown.append(_largest(later + np.bincount(cells.columns, cells.values, len(later))))
        rows, columns, counts = cells.where(np.isin(cells.columns, shown[-1]))
        places = shown[-2].searchsorted(rows), shown[-1].searchsorted(columns)
        tables.append(Cells(*places, counts).dense(len(shown[-2]), len(shown[-1])))
    # The first level follows the second, which brings the parts of a merger together.
    orders = [_following(tables[0][:, _following(tables[0])].T) if tables else slice(None)]
    for level, table in enumerate(tables):
        orders.append(_following(table[orders[-1]]))
        tables[level] = table[orders[-2]][:, orders[-1]]
    return [clusters[order] for clusters, order in zip(shown, orders, strict=True)], tables


def _largest(sizes: np.ndarray) -> np.ndarray:
    return np.sort(np.argsort(-sizes, kind="stable")[:MOST_CLUSTERS])


def _following(table: np.ndarray) -> np.ndarray:
    """Order the columns by their main row, then by their mean row, so that flows seldom cross."""
    # A last row takes in the columns that nothing flows to.
    table = np.vstack([table, ~table.any(axis=0)])
    if not table.size:
        return np.arange(0)
    return np.lexsort((np.arange(len(table)) @ table / table.sum(axis=0), table.argmax(axis=0)))


def heading(title: object, n_shown: int, n_clusters: int) -> str:
    return f"{title}" + (f"\n{n_shown} of {n_clusters:,}" if n_shown < n_clusters else "")
