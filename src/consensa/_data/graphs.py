"""Every form of graph, as a symmetric matrix of weights."""

from typing import Any, NamedTuple

import numpy as np

from .._checks import is_a, is_integer
from .factorize import factorize, name_array
from .labellings import vertex_names
from .matrices import is_anndata, is_sparse
from .names import positions


class Edges(NamedTuple):
    """Edges between nodes 0 to n_nodes - 1. `numbered` says that those are the user's own ids."""

    heads: np.ndarray
    tails: np.ndarray
    weights: np.ndarray
    n_nodes: int
    names: Any = None
    numbered: bool = False


def is_graph(value: object) -> bool:
    """Whether this can only be a graph; a matrix or an AnnData may also be features."""
    return is_a(value, "igraph", "Graph") or is_a(value, "networkx", "Graph")


def as_graph(graph: Any, representation: str | None = None) -> tuple[Any, Any]:
    """Return symmetric CSR weights without loops, and the nodes' names or None.

    Of an AnnData, `representation` is a key of `obsp`, by default "connectivities".
    """
    edges = as_edges(graph, representation)
    return symmetric(edges.heads, edges.tails, edges.weights, edges.n_nodes), edges.names


def graph_on(graph: Any, index: Any, n_samples: int, representation: str | None = None) -> Any:
    """As `as_graph`, with one node for each sample; a sample that the graph lacks has no edges."""
    edges = as_edges(graph, representation)
    heads, tails, names = edges.heads, edges.tails, edges.names
    if edges.numbered and index is not None and np.asarray(index).dtype.kind in "iu":
        used = np.bincount(np.append(heads, tails)) > 0
        names, ranks = np.flatnonzero(used), used.cumsum() - 1
        heads, tails = ranks[heads], ranks[tails]
    if names is not None and index is not None:
        places = positions(index, names, "graph")
    elif _are_rows(names, n_samples):
        places = np.asarray(names, np.int64)
    elif edges.n_nodes == n_samples or (edges.numbered and edges.n_nodes < n_samples):
        places = None
    else:
        raise ValueError(
            f"graph has {edges.n_nodes:,} nodes, but the members label {n_samples:,} samples."
        )
    if places is not None:
        if len(absent := np.flatnonzero(places < 0)):
            raise ValueError(
                f"graph has {len(absent):,} nodes that the members lack, such as "
                f"{names[absent[:1]].tolist()[0]!r}."
            )
        heads, tails = places[heads], places[tails]
    return symmetric(heads, tails, edges.weights, n_samples)


def _are_rows(names: Any, n_samples: int) -> bool:
    if names is None or not all(map(is_integer, names)):
        return False
    return bool(names.min() >= 0 and names.max() < n_samples)


def symmetric(heads: np.ndarray, tails: np.ndarray, weights: np.ndarray, n_nodes: int) -> Any:
    """Parallel edges add up, and of the two directions the heavier counts."""
    from scipy.sparse import csr_array

    if not (kept := (heads != tails) & (weights > 0)).all():
        heads, tails, weights = heads[kept], tails[kept], weights[kept]
    ends = heads.astype(np.int32, copy=False), tails.astype(np.int32, copy=False)
    directed = csr_array((weights, ends), (n_nodes, n_nodes))
    return directed.maximum(directed.T).tocsr()


def as_edges(graph: Any, representation: str | None = None) -> Edges:
    if is_anndata(graph):
        if (key := representation or "connectivities") not in graph.obsp:
            raise ValueError(f"The AnnData has no graph obsp[{key!r}]; it has {list(graph.obsp)}.")
        edges = _of_matrix(graph.obsp[key], graph.obs_names)
    elif representation is not None:
        raise TypeError("representation goes only with an AnnData.")
    elif is_a(graph, "igraph", "Graph"):
        edges = _of_igraph(graph)
    elif is_a(graph, "networkx", "Graph"):
        edges = _of_networkx(graph)
    elif is_sparse(graph):
        edges = _of_matrix(graph, None)
    else:
        edges = _of_table(graph)
    try:
        weights = np.asarray(edges.weights, np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"The graph's weights must be numbers ({error}).") from None
    if not 0 <= weights.min(initial=0) <= weights.max(initial=0) < np.inf:
        raise ValueError("The graph's weights must not be NaN, infinite or negative.")
    if not edges.n_nodes:
        raise ValueError("The graph has no nodes.")
    return edges._replace(weights=weights)


def _of_matrix(matrix: Any, names: Any) -> Edges:
    from scipy.sparse import coo_array

    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"A graph's matrix must be square, but has shape {matrix.shape}.")
    cells = coo_array(matrix)
    return Edges(cells.row, cells.col, cells.data, matrix.shape[0], names)


def _of_igraph(graph: Any) -> Edges:
    heads, tails = np.array(graph.get_edgelist(), np.int64).reshape(-1, 2).T
    weights = graph.es["weight"] if "weight" in graph.es.attributes() else np.ones(len(heads))
    return Edges(heads, tails, weights, graph.vcount(), vertex_names(graph))


def _of_networkx(graph: Any) -> Edges:
    nodes = sorted(graph) if all(map(is_integer, graph)) else list(graph)
    places = {node: place for place, node in enumerate(nodes)}
    edges = [(places[a], places[b], w) for a, b, w in graph.edges(data="weight", default=1)]
    heads, tails, weights = np.array(edges, object).reshape(-1, 3).T
    ends = heads.astype(np.int64), tails.astype(np.int64)
    return Edges(*ends, weights, len(nodes), name_array(nodes))


def _of_table(table: Any) -> Edges:
    """Rows of (node, node) or (node, node, weight), or else a dense square matrix."""
    if hasattr(table, "iloc") and table.ndim == 2 and table.index.equals(table.columns):
        return _of_matrix(table.to_numpy(np.float64), table.index)
    if hasattr(table, "columns") and len(table.columns) in (2, 3):
        # Column by column, as a cast to one type would turn large ids into floats.
        names = getattr(table, "column_names", table.columns)
        columns = [np.asarray(table[name]) for name in names]
    else:
        rows = np.array(table, object) if isinstance(table, list | tuple) else np.asarray(table)
        if rows.ndim == 2 and 3 < len(rows) == rows.shape[1]:
            return _of_matrix(rows.astype(np.float64, copy=False), None)
        if rows.ndim != 2 or rows.shape[1] not in (2, 3):
            raise ValueError(
                "A graph must be a square matrix, edges of shape (n_edges, 2) or (n_edges, 3), or "
                f"an igraph or NetworkX graph, but this has shape {rows.shape}."
            )
        columns = list(rows.T)
    n_edges = len(columns[0])
    weights = columns[2] if len(columns) == 3 else np.ones(n_edges)
    ends, names = _numbered_nodes(np.concatenate(columns[:2]))
    n_nodes = int(ends.max(initial=-1)) + 1
    return Edges(ends[:n_edges], ends[n_edges:], weights, n_nodes, names, names is None)


def _numbered_nodes(ends: np.ndarray) -> tuple[np.ndarray, Any]:
    """Whole numbers are row numbers, unless they are far too large for that."""
    if ends.dtype == object and all(map(is_integer, ends)):
        ends = ends.astype(np.int64)
    if ends.dtype.kind == "f":
        if not (np.isfinite(ends) & (ends == ends.round())).all():
            raise ValueError("The graph's edges have a node that is NaN or a fraction.")
        ends = ends.astype(np.int64)
    if ends.dtype.kind in "iu":
        if 0 <= ends.min(initial=0) <= ends.max(initial=0) < 10 * len(ends) + 1000:
            return ends, None
        names, numbers = np.unique(ends, return_inverse=True)
        return numbers, names
    numbers, names = factorize(ends, None, "The graph's edges")
    if numbers.min(initial=0) < 0:
        raise ValueError("The graph's edges have a node that is NaN or missing.")
    return numbers, names
