"""Wherever two inputs meet, the order of a side that has names does not matter."""

import inspect
from functools import partial

import dask.dataframe as dd
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy.spatial.distance import cdist

import consensa as cs
from consensa._methods.dispatch import METHODS
from consensa._methods.transitions import transitions
from tests.helpers import planted

N = 90
RNG = np.random.default_rng(0)
IDS = [f"s{number}" for number in RNG.permutation(N)]
LABELS, TRUTH = planted(N, 5, 3, 0.45)
DATA = pd.DataFrame(LABELS, IDS).add_prefix("m")
RESULT = cs.ivc(DATA, 3)
OTHER = pd.Series(TRUTH, IDS)
X = pd.DataFrame(3 * np.eye(3)[TRUTH] + RNG.normal(size=(N, 3)), IDS)
WEIGHTS = pd.Series(RNG.integers(1, 5, N), IDS)
SHUFFLED = list(RNG.permutation(IDS))
SCORES = {name: getattr(cs.metrics, name) for name in cs.metrics.__all__}


def taking(functions, *wanted):
    return {
        name: function
        for name, function in functions.items()
        if inspect.isfunction(function)
        and set(wanted) <= inspect.signature(function).parameters.keys()
    }


def with_keyword(function, keyword, value):
    return function(DATA, **{keyword: value})


def drawn(plot, *arguments):
    canvas = FigureCanvasAgg(Figure(dpi=25))
    ax = canvas.figure.subplots()
    plot(*arguments, ax=ax)
    ax.set_axis_off()
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def assert_same(found, expected):
    if isinstance(expected, cs.Consensus):
        assert found.objective == pytest.approx(expected.objective)
    found, expected = (
        np.asarray(list(x.values()) if isinstance(x, dict) else x, float) for x in (found, expected)
    )
    np.testing.assert_allclose(found, expected, atol=1e-9)


TWO_LABELLINGS = (
    taking(SCORES, "labels_true", "labels_pred")
    | taking(SCORES, "a", "b")
    | taking(SCORES, "labels", "other")
)
OF_A_LABELLING = {
    **{name: partial(score, RESULT) for name, score in TWO_LABELLINGS.items()},
    **{name: partial(f, ensemble=DATA) for name, f in taking(SCORES, "labels", "ensemble").items()},
    **{name: partial(score, X) for name, score in taking(SCORES, "X", "labels").items()},
    **{
        f"{name}-{keyword}": partial(with_keyword, method, keyword)
        for keyword in ("init", "reference", "previous")
        for name, method in taking(METHODS, keyword).items()
        if name != "hgpa"
    },
    "rand_distance to an ensemble": lambda labels: cs.metrics.rand_distance(labels, DATA),
    "align": partial(cs.align, RESULT),
    "members": lambda labels: cs.Ensemble([DATA["m0"], labels]),
    "concat": lambda labels: cs.Ensemble.concat([DATA, [labels]]),
    "compare": lambda labels: cs.compare(DATA, 3, methods="ivc", truth=labels)[0]["ari"],
    "transitions": lambda labels: [ord(x) for x in repr(transitions(RESULT, labels))],
    "site_report": lambda labels: cs.site_report(X, labels=labels).davies_bouldin,
    "heatmap": partial(drawn, cs.plot.heatmap, DATA),
    "tracks": lambda labels: drawn(partial(cs.plot.heatmap, annotations=labels), DATA, RESULT),
    "plot.splits": lambda labels: drawn(cs.plot.splits, [RESULT, labels]),
    "plot.transitions": partial(drawn, cs.plot.transitions, RESULT),
    "similarity": lambda labels: cs.ipc(
        similarity=pd.DataFrame(np.exp(-cdist(X, X)), IDS, IDS),
        n_clusters=3,
        init=labels,
        max_iter=1,
    ),
}
# Its rows follow the labelling, so it is the ensemble that is shuffled.
del OF_A_LABELLING["item_consensus"]
OF_A_TABLE = {
    "item_consensus": (DATA, partial(cs.metrics.item_consensus, RESULT)),
    **{
        f"{name}-sample_weight": (WEIGHTS, lambda w, f=score: f(RESULT, OTHER, sample_weight=w))
        for name, score in taking(TWO_LABELLINGS, "sample_weight").items()
    },
    "anmi": (DATA, partial(cs.metrics.anmi, RESULT)),
    "pairwise": (WEIGHTS, lambda weights: cs.metrics.pairwise(DATA, sample_weight=weights)),
    "features": (X, lambda x: cs.consensus(DATA, 3, features=x)),
    "views": (X, lambda x: cs.weighted_vote(DATA, 3, views=[x] * 5).weights),
    "view weights": (X, lambda x: cs.davies_bouldin_weights([x] * 5, DATA)),
    "compare": (X, lambda x: cs.compare(DATA, 3, methods="ivc", features=x)[0]["davies_bouldin"]),
    "plot.members": (DATA, lambda data: drawn(cs.plot.members, data, RESULT)),
    "soft member": (X.abs().div(X.abs().sum(axis=1), axis=0), lambda x: cs.ipvc([OTHER, x], 3)),
}
FORMS = {
    "series": lambda labels: labels,
    "dict": pd.Series.to_dict,
    "result": lambda labels: cs.ivc(labels.to_frame(), 3, previous=labels),
    "dask": lambda labels: dd.from_pandas(labels, npartitions=2, sort=False),
}


@pytest.mark.parametrize("name", OF_A_LABELLING)
def test_a_shuffled_labelling(name):
    function = OF_A_LABELLING[name]
    expected = function(OTHER)
    for form in FORMS.values():
        assert_same(function(form(OTHER[SHUFFLED])), expected)
    with pytest.raises(ValueError, match="shares no"):
        function(OTHER.add_prefix("other"))
    with pytest.raises(ValueError, match="duplicate"):
        function(OTHER.set_axis([IDS[1], *IDS[1:]]))


@pytest.mark.parametrize("name", OF_A_TABLE)
def test_a_shuffled_table(name):
    table, function = OF_A_TABLE[name]
    assert_same(function(table.loc[SHUFFLED]), function(table))


def test_a_graph_with_its_nodes_in_another_order():
    edges = [(IDS[i], IDS[j]) for i, j in np.argwhere(np.triu(cdist(X, X) < 2.5, 1))]
    graphs = [nx.empty_graph(nodes) for nodes in (IDS, SHUFFLED)]
    for graph in graphs:
        graph.add_edges_from(edges)
    assert_same(*(cs.consensus(DATA, 3, graph=graph) for graph in graphs))
