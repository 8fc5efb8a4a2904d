"""The default method."""

from typing import Any

from .._fit.options import Options
from .._fit.run import run
from .._model.result import Consensus
from .default import DEFAULT
from .guided import guided


def auto(
    data: Any, n_clusters: int | None = None, *,
    features: Any = None, graph: Any = None, representation: str | None = None,
    weights: Any = None, sample_axis: int | None = None, missing_label: Any = -1,
    min_support: float = 0.0, previous: Any = None, random_state: Any = 0,
    n_threads: int | None = None, progress: bool | None = None, out: Any = None,
) -> Consensus:  # fmt: skip
    """The default method: find out how the members err, and combine them accordingly.

    If the members are independent once a sample's cluster is known, they are noisy copies of one
    partition, and each sample gets its likeliest cluster. Very many small clusters get majority
    linkage. Otherwise samples are linked by where short random walks from them end up, and the
    clusters are the nodes of that tree that the members bear out best.

    Given features or a graph, each member is weighed by how little it cuts the graph (of
    neighbours, for features), and the graph's own clusters get a say.

    Parameters
    ----------
    data, n_clusters, weights, ..., out
        As for `consensus`.
    features : array, sparse matrix, data frame or AnnData, optional
        Of shape (n_samples, n_features). Distances are Euclidean, on the scale given.
    graph : sparse matrix, edges, igraph or NetworkX graph, or AnnData, optional
        Edges have shape (n_edges, 2), or (n_edges, 3) with weights.
    representation : str, optional
        Of an AnnData: for `features`, "X" or a key of ``obsm`` or ``layers``, by default "X_pca"
        if it has that; for `graph`, a key of ``obsp``, by default "connectivities".

    Returns
    -------
    Consensus
        ``strategy`` is "likelihood", "linkage" or "diffusion"; or "cuts" or "communities" where a
        graph decided. ``weights`` has the members' weights as used. ``objective`` is that of
        `ipvc`.

    Examples
    --------
    >>> cs.consensus([[0, 0, 1, 1], [1, 1, 0, 0]], method="auto").labels
    array([0, 0, 1, 1], dtype=int32)
    """
    options = Options.among(locals())
    if features is None and graph is None:
        if representation is not None:
            raise TypeError("representation goes only with features or a graph.")
        return run(DEFAULT, data, n_clusters, options)
    return guided(data, n_clusters, options, features, graph, representation)
