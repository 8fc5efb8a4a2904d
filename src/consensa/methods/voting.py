"""Iterative voting: IVC, IPVC and IPC (Nguyen and Caruana 2007)."""

from typing import Any, Unpack

from ..engine.iterative import Start, vote_iteratively
from ..engine.options import Options, public_method
from ..engine.rules import modes, shares
from ..result import Consensus


@public_method
def ivc(
    data: Any,
    n_clusters: int | None = None,
    *,
    init: Any = None,
    n_init: int | None = None,
    max_iter: int = 100,
    **options: Unpack[Options],
) -> Consensus:
    """Iterative voting consensus (Nguyen and Caruana 2007).

    A cluster's centre is each member's most common label in it. Each sample moves to the centre
    at the least Hamming distance, until nothing moves.

    Parameters
    ----------
    {data}
    {iterative}
    {options}

    Returns
    -------
    Consensus
        ``objective`` is the weighted share of labels that differ from their centre's.

    Examples
    --------
    >>> cs.ivc([[0, 0, 1, 1], [1, 1, 0, 0]], 2).labels
    array([0, 0, 1, 1], dtype=int32)
    """
    return vote_iteratively("ivc", modes, data, n_clusters, Start(init, n_init, max_iter), options)


@public_method
def ipvc(
    data: Any,
    n_clusters: int | None = None,
    *,
    init: Any = None,
    n_init: int | None = None,
    max_iter: int = 100,
    **options: Unpack[Options],
) -> Consensus:
    """Iterative probabilistic voting consensus (Nguyen and Caruana 2007).

    A sample's distance to a cluster is the sum over members of the share of the cluster's samples
    whose label differs from its own. Each sample moves to the nearest cluster, until nothing moves.
    If the moves run in a cycle, the method stops there with ``converged=False``.

    Parameters
    ----------
    {data}
    {iterative}
    {options}

    Returns
    -------
    Consensus
        ``objective`` is the mean distance of a sample to its cluster, per member.

    Examples
    --------
    >>> cs.ipvc([[0, 0, 0, 0], [0, 0, 1, 1], [1, 1, 0, 0]], 2).labels
    array([0, 0, 1, 1], dtype=int32)
    """
    start = Start(init, n_init, max_iter)
    return vote_iteratively("ipvc", shares, data, n_clusters, start, options)
