"""Every public function as a call on one input, with the peers' calls for the same job."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from click.testing import CliRunner
from matplotlib.figure import Figure
from sklearn import metrics as sklearn_metrics

import consensa as cs
from consensa import compat, metrics, plot
from consensa._methods.dispatch import METHODS
from consensa.cli._commands import consensa as command_line

from .. import peers
from ..cases import EVERY_METHOD, Call
from ..workloads import neighbour_graph

_VOTES = ("auto", "ivc", "ipvc", "ipc", "majority_vote", "weighted_vote")
_GRAPHS = ("cspa", "mcla", "hbgf", "lwgp")
_OF_FEATURES = (
    "davies_bouldin_score",
    "calinski_harabasz_score",
    "silhouette_score",
    "silhouette_samples",
)
_OF_LABELS_AND_MEMBERS = ("anmi", "member_agreement", "cluster_agreement", "item_consensus")
_OF_EITHER = ("rand_distance", "symmetric_difference", "element_centric")
_OF_MEMBERS = ("pac", "consensus_cdf", "pairwise")
_OF_TWO = sorted(
    {name for name in metrics.__all__ if name.islower()}
    - {*_OF_FEATURES, *_OF_MEMBERS, *_OF_LABELS_AND_MEMBERS}
)
_MOST_CELLS = 20_000_000
# Past this, most peers would take longer than all the rest of the survey.
_MOST_ROWS_FOR_PEERS = 1_000_000


class Job(NamedTuple):
    """`size` is the values that the call reads, or those it writes if they are more."""

    name: str
    size: int
    call: Call
    peers: dict[str, Call] = {}  # noqa: RUF012


def _peers(names: list[str], *arguments: Any) -> dict[str, Call]:
    if arguments[0].shape[0] > _MOST_ROWS_FOR_PEERS:
        names = [name for name in names if name == "genieclust"]
    return {name: partial(f, *arguments) for name in names if (f := peers.load(name))}


def _column(data: Any, j: int) -> Any:
    return data.iloc[:, j] if hasattr(data, "iloc") else data[:, j]


def methods(data: Any, k: int, names: Any = EVERY_METHOD) -> Iterator[Job]:
    size = data.shape[0] * data.shape[1]
    # These peers take many minutes for thousands of clusters.
    k_modes = _peers(["kluster-fudge" if k < 5000 else "SciPy components"], np.asarray(data), k)
    hbgf = _peers(["cchbgf"] * (k < 500), data, k)
    for name in names:
        rivals = k_modes if name in _VOTES else hbgf if name in _GRAPHS else {}
        yield Job(name, size, partial(EVERY_METHOD[name], data, k, sample_axis=0), rivals)
    yield Job("consensus", size, partial(cs.consensus, data, sample_axis=0), k_modes)
    yield Job("LabelConsensus", size, partial(cs.LabelConsensus(k).fit, data), k_modes)


def results(data: Any, k: int, folder: Path) -> Iterator[Job]:
    (n, m), result = data.shape, cs.ipvc(data, k, sample_axis=0)
    yield Job("Ensemble", n * m, partial(cs.Ensemble, data, sample_axis=0))
    for name in (
        "predict",
        "predict_confidence",
        "predict_support",
        *["membership"] * (n * k <= _MOST_CELLS),
    ):
        size = n * max(m, k * (name == "membership"))
        yield Job(name, size, partial(getattr(result, name), data))
    yield Job("align", 2 * n, partial(cs.align, result, _column(data, -1)))
    yield Job("transitions", 2 * n, partial(cs.transitions, result, _column(data, -1)))
    yield Job(
        "consensus, with previous",
        n * m,
        partial(cs.consensus, data, k, previous=result, sample_axis=0),
    )
    yield Job("save", n * m, partial(result.save, folder / "model.npz"))
    yield Job("load", n * m, partial(cs.load, folder / "model.npz"))
    for name in _OF_LABELS_AND_MEMBERS + _OF_EITHER:
        size = n * max(m, k * (name == "item_consensus"))
        if size <= max(n * m, _MOST_CELLS):
            yield Job(
                f"{name}, of an ensemble", size, partial(getattr(metrics, name), result, data)
            )


def scores(data: Any) -> Iterator[Job]:
    (n, m), a, b = data.shape, _column(data, 0), _column(data, 1)
    k = len(np.unique(np.asarray(a)))
    for name in _OF_TWO:
        if name == "contingency_matrix" and k * k > _MOST_CELLS:
            continue
        # scikit-learn's AMI takes minutes, and genieclust's table gigabytes, for many clusters.
        slow = k > 100 and name == "adjusted_mutual_info_score"
        names = [f"sklearn:{name}"] * (hasattr(sklearn_metrics, name) and not slow)
        whole = isinstance(a, np.ndarray) and a.dtype.kind == "i" and a.max() < 5000
        names += ["genieclust"] * bool(whole and name == "adjusted_rand_score")
        size = max(2 * n, k * k * (name == "contingency_matrix"))
        yield Job(name, size, partial(getattr(metrics, name), a, b), _peers(names, a, b))
    if m < 1000:
        yield Job("pairwise", n * m * m // 2, partial(metrics.pairwise, data))


def pairs_of_samples(data: np.ndarray, k: int) -> Iterator[Job]:
    """What is quadratic by its definition gets the first rows."""
    few = data[:3000]
    n_pairs, similarity = len(few) ** 2, cs.coassociation(few, sample_axis=0)
    for function in (metrics.pac, metrics.consensus_cdf, cs.coassociation):
        call = partial(function, few, sample_axis=0)
        yield Job(function.__name__, n_pairs * few.shape[1], call)
    yield Job("ipc, of a matrix", n_pairs, partial(cs.ipc, None, min(k, 50), similarity=similarity))


def outer_layer(data: np.ndarray, k: int) -> Iterator[Job]:
    ensemble = cs.Ensemble(data, sample_axis=0)
    result = cs.ipvc(ensemble, k)
    calls = {
        "compare": partial(cs.compare, ensemble, k, methods=("auto", "ivc"), truth=data[:, -1]),
        "linkage": lambda: cs.eac(ensemble, k).linkage,
        "cluster_ensembles": partial(compat.cluster_ensembles, data.T, k),
        "get_rand_distance": partial(compat.get_rand_distance, data.T),
        "heatmap": lambda: plot.heatmap(ensemble, result, ax=Figure().subplots()),
        "members": lambda: plot.members(ensemble, result, ax=Figure().subplots()),
        "transitions, drawn": lambda: plot.transitions(result, data[:, 0], ax=Figure().subplots()),
        "stability": lambda: cs.consensus(ensemble, k).stability,
        "confidence": lambda: plot.confidence(result, ax=Figure().subplots()),
    }
    for name in (
        "find_consensus",
        "ccHBGF",
        *(x for x in dir(compat) if x.startswith("iterative")),
    ):
        calls[name] = partial(getattr(compat, name), data, k)
    for name in ("cspa", "mcla", "hbgf", "hgpa"):
        calls[f"{name}, balanced"] = partial(METHODS[name], ensemble, k, balanced=True)
    for name in ("CSPA", "HGPA", "MCLA"):
        calls[name] = partial(getattr(compat, name), None, data.T, N_clusters_max=k)
    return (Job(name, data.size, call) for name, call in calls.items())


def _run(*arguments: Any) -> None:
    done = CliRunner().invoke(command_line, list(map(str, arguments)), catch_exceptions=False)
    if done.exit_code:
        raise RuntimeError(done.output)


def commands(data: Any, k: int, folder: Path) -> Iterator[Job]:
    """Without the start of Python, which `python -m bench overheads` measures."""
    table, out, model = folder / "runs.csv", folder / "out.csv", folder / "model.npz"
    names = [f"run{member}" for member in range(data.shape[1])]
    pd.DataFrame(np.asarray(data), columns=names).to_csv(table, index=False)
    common = [table, "--samples-in-rows", "--columns", ",".join(names), "-o", out]
    for arguments in (
        ["combine", "-k", k, "--save-model", model],
        ["predict", model],
        ["score", "--metric", "adjusted_rand"],
        ["compare", "-k", k, "--method", "auto,ivc"],
    ):
        call = partial(_run, *arguments, *common)
        yield Job(f"consensa {arguments[0]}", data.shape[0] * data.shape[1], call)


def of_features(X: Any, labels: np.ndarray, k: int, folder: Path) -> Iterator[Job]:
    """Their sizes count each base fit's reading of X."""
    size, ids = X.shape[0] * X.shape[1], np.arange(len(X))
    for name in _OF_FEATURES:
        call = partial(getattr(metrics, name), X, labels)
        yield Job(name, size, call, _peers([f"sklearn:{name}"], X, labels))
    yield Job("make_ensemble", 20 * size, partial(cs.make_ensemble, X, n_clusters=k))
    yield Job("ConsensusClustering", 30 * size, partial(cs.ConsensusClustering(None, k).fit, X))
    select = partial(cs.select_k, X, [k], n_resamples=20, n_references=0)
    yield Job(
        "select_k", 20 * size, select, _peers(["pyckmeans"] * (len(X) <= 6000), np.asarray(X), k)
    )
    selection = select()
    yield Job("predict, of a selection", size, partial(selection.predict, X))
    yield Job(
        "select_resolution",
        20 * size,
        partial(cs.select_resolution, neighbour_graph(np.asarray(X), 15), [0.5, 1], n_resamples=10),
    )
    members = cs.make_ensemble(X, n_clusters=k)
    yield Job("consensus, with features", size, partial(cs.consensus, members, k, features=X))
    yield Job("item_consensus, of a selection", 20 * len(X), partial(selection.item_consensus, k))
    yield Job("k_curves", size, lambda: plot.k_curves(selection, ax=Figure().subplots()))
    levels = {k: labels, k + 1: selection.labels}
    yield Job("splits", 2 * len(X), lambda: plot.splits(levels, ax=Figure().subplots()))
    weights = partial(cs.davies_bouldin_weights, [X] * 3, [labels] * 3)
    yield Job("davies_bouldin_weights", 3 * size, weights)
    yield Job("site_report", size, partial(cs.site_report, X, k, ids=ids))
    reports = [cs.site_report(X, labels=labels, ids=ids)] * 3
    yield Job("read_reports", 3 * len(X), partial(cs.read_reports, reports))
    pd.DataFrame(X).add_prefix("x").to_csv(folder / "site.csv", index_label="id")
    site = "site", folder / "site.csv", "-k", k, "--id", "id", "-o", folder / "site.json"
    yield Job("consensa site", size, partial(_run, *site))
    select = "select-k", folder / "site.csv", "-k", k, "--id", "id", "-o", folder / "out.csv"
    yield Job(
        "consensa select-k", 20 * size, partial(_run, *select, "--resamples", 20, "--references", 0)
    )
