"""The evidence for each number of clusters, or each resolution."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .._checks import one_of
from .._features.resolution import ResolutionSelection
from .._features.selection_result import KSelection
from .._model.result import Consensus
from ._canvas import axes, font_for, room, set_names

_TITLES = {
    "ambiguity": "ambiguity",
    "gap": "gap to the references",
    "pac": "PAC",
    "delta_area": "gain in area under the CDF",
}
_MOST_IN_LEGEND = 10


def k_curves(
    selection: KSelection | ResolutionSelection | Consensus,
    kind: str = "ambiguity",
    *,
    ax: Any = None,
) -> Any:
    """The evidence for each number of clusters, or for each resolution.

    Parameters
    ----------
    selection : KSelection, ResolutionSelection, or a Consensus that chose its k
    kind : {"ambiguity", "gap", "pac", "delta_area", "cdf"}, default "ambiguity"
        The curve of a KSelection, with each k's p-value above it; "ambiguity" has the references'
        band. A ResolutionSelection shows its stability and score, a Consensus its ``k_evidence``.
    ax : matplotlib Axes, optional

    Returns
    -------
    matplotlib Axes

    Examples
    --------
    >>> ax = cs.plot.k_curves(cs.consensus([[0, 0, 1, 1], [0, 0, 1, 2]]))
    """
    one_of(kind, [*_TITLES, "cdf"], "kind")
    if not isinstance(selection, KSelection | ResolutionSelection | Consensus):
        raise TypeError("k_curves takes a result of select_k, select_resolution or consensus.")
    if isinstance(selection, Consensus) and "k_evidence" not in selection.details:
        raise ValueError(
            "This result holds no scores of k: it was given n_clusters, or compared none."
        )
    if isinstance(selection, KSelection) and kind == "gap" and not _has_references(selection):
        raise ValueError("The gap needs references: run select_k with n_references above 0.")
    ax = axes(ax)
    if isinstance(selection, ResolutionSelection):
        _resolutions(ax, selection)
    elif isinstance(selection, Consensus):
        _curve(ax, selection.k_evidence, "consensus")
        _chosen_k(ax, selection.n_clusters, "score")
    elif kind == "cdf":
        _cdfs(ax, selection)
    else:
        _evidence(ax, selection, kind)
    ax.legend(fontsize=9)
    return ax


def _has_references(selection: KSelection) -> bool:
    return not np.isnan(list(selection.p_values.values())).all()


def _curve(ax: Any, values: Mapping[Any, float], label: str, style: str = "o-") -> None:
    ax.plot(*zip(*sorted(values.items()), strict=True), style, label=label, markersize=4)


def _chosen_k(ax: Any, k: int, title: str) -> None:
    ax.axvline(k, color="gray", linestyle=":", label=f"chosen: k = {k}")
    ax.set(xlabel="number of clusters", ylabel=title)
    ax.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)


def _write_above(ax: Any, texts: Mapping[Any, str], title: str) -> None:
    places = np.array(list(texts), float)
    points = np.diff(places).min(initial=np.inf) / np.ptp(ax.get_xlim()) * room(ax)[0]
    fit_across = points > 5.5 * max(map(len, texts.values()))
    above = ax.secondary_xaxis("top", xlabel=title)
    style = {"fontsize": min(font_for(points), 8), "rotation": 0 if fit_across else 90}
    set_names(above.xaxis, places, texts.values(), **style)


def _evidence(ax: Any, selection: KSelection, kind: str) -> None:
    curve = getattr(selection, kind)
    _curve(ax, curve, "data")
    if others := [k for k in selection.good_ks if k != selection.best_k and k in curve]:
        ax.plot(others, [curve[k] for k in others], "C1o", mfc="none", ms=10, label="also good")
    _chosen_k(ax, selection.best_k, _TITLES[kind])
    if not _has_references(selection):
        return
    if kind == "ambiguity":
        low, high = np.transpose(list(selection.reference_band.values()))
        ax.fill_between(list(curve), low, high, color="0.8", label="references without clusters")
    _write_above(ax, {k: f"{p:.2g}" for k, p in selection.p_values.items()}, "p-value")


def _resolutions(ax: Any, selection: ResolutionSelection) -> None:
    _curve(ax, selection.score, "score")
    _curve(ax, selection.stability, "stability", "s--")
    best = selection.best_resolution
    ax.axvline(best, color="gray", linestyle=":", label=f"chosen: {best:g}")
    ax.set(xlabel="resolution", ylabel="stability and score")
    _write_above(ax, {r: f"{k:,}" for r, k in selection.n_clusters.items()}, "number of clusters")


def _cdfs(ax: Any, selection: KSelection) -> None:
    from matplotlib import colormaps

    ks = list(selection.cdf)
    # The colours run in order of k, so a few entries explain them all.
    named = {selection.best_k, *ks[:: -(-len(ks) // _MOST_IN_LEGEND)]}
    for k, colour in zip(ks, colormaps["viridis"](np.linspace(0, 0.9, len(ks))), strict=True):
        style = {"c": "C3", "lw": 2.5, "zorder": 3} if k == selection.best_k else {"c": colour}
        cdf, label = selection.cdf[k], f"k = {k}" if k in named else None
        ax.step(cdf.values, cdf.at_most, where="post", label=label, **{"lw": 1.1} | style)
    ax.set(xlabel="co-association", ylabel="share of pairs at or below", ylim=(0, 1.02))
