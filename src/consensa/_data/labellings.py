"""The forms of one clustering: a vector, a result, a dict, a list of sets, or igraph's."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from itertools import chain
from typing import Any

import numpy as np

from .factorize import name_array


def is_dask(data: Any) -> bool:
    return type(data).__module__.startswith("dask") and hasattr(data, "to_delayed")


def listed(value: Any) -> Any:
    """NetworkX gives some communities as a generator, which can be read only once."""
    return list(value) if isinstance(value, Iterator | ValuesView) else value


def is_result(value: Any) -> bool:
    return hasattr(value, "index") and not hasattr(value, "iloc") and hasattr(value, "labels")


def is_list_of_sets(value: Any) -> bool:
    return (
        isinstance(value, list | tuple | Set)
        and len(value) > 0
        and all(isinstance(item, Set) for item in value)
    )


def labels_and_names(value: Any, what: str) -> tuple[Any, Any]:
    """Return a clustering as one label a sample, and the samples' names or None.

    Dask's labels stay lazy, and so its names are left to `names_of`.
    """
    if isinstance(value, np.ndarray) or is_dask(value):
        return value, None
    if hasattr(value, "iloc"):
        return value, value.index
    if isinstance(value, Mapping):
        return list(value.values()), name_array(list(value))
    value = listed(value)
    if is_list_of_sets(value):
        return _from_sets(list(value), what)
    if not callable(membership := getattr(value, "membership", len)):
        return membership, vertex_names(getattr(value, "graph", None))
    if is_result(value):
        return value.labels, value.index
    return value, None


def vertex_names(graph: Any) -> np.ndarray | None:
    """The names in an igraph graph: its own, or those that it took over from NetworkX."""
    known = graph.vs.attributes() if hasattr(graph, "vs") else ()
    return next((name_array(graph.vs[key]) for key in ("name", "_nx_name") if key in known), None)


def name_order(names: np.ndarray) -> np.ndarray:
    try:
        return names.argsort()
    except TypeError:
        return np.argsort([repr(name) for name in names])


def _from_sets(clusters: Sequence[Set[Any]], what: str) -> tuple[np.ndarray, np.ndarray]:
    nodes = list(chain.from_iterable(clusters))
    if len(set(nodes)) < len(nodes):
        raise ValueError(
            f"{what} has {Counter(nodes).most_common(1)[0][0]!r} in two sets, but clusters "
            "must not overlap."
        )
    names = name_array(nodes)
    # The order within a set changes from one process to the next.
    order = name_order(names)
    labels = np.arange(len(clusters)).repeat([len(cluster) for cluster in clusters])
    return labels[order], names[order]
