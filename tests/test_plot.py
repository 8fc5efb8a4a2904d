import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.datasets import make_blobs
from sklearn.neighbors import kneighbors_graph

import consensa as cs
from consensa._features.resolution import select_resolution
from consensa.plot._dendrogram import Dendrogram
from tests.helpers import planted

LABELS, TRUTH = planted(500, 6, 3, missing=0.1, decay=0.5)
IDS = pd.Index([f"s{row}" for row in range(500)])
DATA = pd.DataFrame(LABELS, IDS).add_prefix("m")
X = make_blobs(90, random_state=1)[0]


@pytest.fixture
def ax():
    yield plt.subplots()[1]
    plt.gcf().canvas.draw()
    plt.close("all")


def boxes(collection):
    return [path.get_extents() for path in collection.get_paths()]


def test_the_heat_map_is_ordered_at_any_size(ax):
    labels, truth = planted(1_000_000, 5, 2, 0, dtype=np.int8)
    assert cs.plot.heatmap(labels, truth, size=100, ax=ax) is ax
    assert np.array_equal(ax.images[0].get_array(), np.kron(np.eye(2), np.ones((50, 50))))


def test_members_are_sorted_by_agreement(ax):
    result = cs.ipvc(LABELS, 3, weights=range(6))
    assert cs.plot.members(LABELS, result, ax=ax) is ax
    expected = sorted(cs.metrics.member_agreement(result, LABELS), reverse=True)
    assert [bar.x1 for bar in boxes(ax.collections[0])] == pytest.approx(expected)


def test_confidence_has_a_box_a_cluster(ax):
    result = cs.ipvc(LABELS, 3)
    assert cs.plot.confidence(result, ax=ax) is ax
    quartile = np.percentile(result.confidence[result.labels == 2], 25)
    assert boxes(ax.collections[1])[2].y0 == pytest.approx(quartile)


def ticks(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def texts(artist):
    return [text.get_text() for text in artist.texts]


@pytest.fixture(scope="module")
def selection():
    return cs.select_k(X, [2, 3, 4], n_resamples=6)


@pytest.mark.parametrize("method", ["ipvc", "eac"])
def test_the_row_order_is_that_of_the_picture(method, ax):
    result = cs.consensus(DATA.sample(frac=1, random_state=0), 3, method=method)
    rows = cs.plot.heatmap(DATA, result, size=200, ax=ax).row_order
    assert len(set(rows)) == 200
    assert np.allclose(ax.images[0].get_array(), cs.coassociation(LABELS[rows]))
    if method == "eac":
        leaves = result.index[hierarchy.leaves_list(result.linkage)]
        assert IDS[rows].tolist() == leaves[leaves.isin(IDS[rows])].tolist()
        assert len(ax.collections[1].get_segments()) == 199
    else:
        assert pd.Series(result.labels, result.index)[IDS[rows]].is_monotonic_increasing
        assert len(ax.collections) == 1


@pytest.mark.parametrize("method", ["single", "average"])
def test_a_pruned_tree_keeps_the_heights_between_its_leaves(method):
    linkage, leaves = hierarchy.linkage(X, method), np.arange(1, 90, 4)
    places, joins, heights = Dendrogram.of(linkage).pruned(leaves)
    row = leaves[places.argsort()]
    assert np.allclose(heights[joins], squareform(hierarchy.cophenet(linkage))[row[:-1], row[1:]])


def test_a_grown_tree_keeps_each_cluster_whole(ax):
    clusters = np.arange(500) % 4
    rows = cs.plot.heatmap(LABELS, clusters, tree=True, ax=ax).row_order
    assert np.count_nonzero(np.diff(clusters[rows])) == 3
    assert len(ax.collections[1].get_segments()) == 499


def test_tracks_go_by_name_and_match_their_legend(ax):
    notes = pd.DataFrame({"type": np.array(["$_$", "b", "c"])[TRUTH], "age": range(500)}, IDS)
    notes["dose"] = np.linspace(0, 1, 500)
    rows = cs.plot.heatmap(DATA, TRUTH, annotations=notes.iloc[:0:-1], ax=ax).row_order
    legend = ax.get_legend()
    assert texts(legend) == [
        "type",
        "$_$",
        "b",
        "c",
        "age",
        "1",
        "250",
        "499",
        "dose",
        "0",
        "0.5",
        "1",
    ]
    colours = np.array([patch.get_facecolor()[:3] for patch in legend.get_patches()[1:4]])
    kinds, *scales = (image.get_array()[0][rows.argsort()] for image in ax.images[1:])
    assert np.allclose(kinds[1:], colours[TRUTH[1:]])
    for track in (kinds, *scales):
        assert (track[0] == 1).all()
    for track in scales:
        assert (np.diff(track.sum(axis=1)) <= 0).all()


@pytest.mark.parametrize("column", [[0, 1], [0.5, 1.5], pd.Series([0.5], ["other"])])
def test_a_bad_track_is_named_before_anything_is_drawn(column, ax):
    with pytest.raises(ValueError, match="annotation 'age'"):
        cs.plot.heatmap(DATA, TRUTH, annotations={"age": column}, ax=ax)
    assert not ax.images


@pytest.mark.parametrize("names", [["a", "b", "c"], [1, 40, 700]])
def test_clusters_keep_their_names(names):
    data = DATA.mask(DATA.index.to_series() == "s0", -1, axis=0)
    result = cs.ipvc(data, 3, previous=np.array(names)[TRUTH])
    sized = [f"{name} ({size})" for name, size in zip(names, result.sizes, strict=True)]
    assert ticks(cs.plot.heatmap(data, result).xaxis) == list(map(str, names))
    assert ticks(cs.plot.confidence(result).xaxis) == sized
    assert sorted(texts(cs.plot.splits({"only": result}))) == sized
    assert sorted(ticks(cs.plot.transitions(result, TRUTH).yaxis)) == sized
    plt.close("all")


def test_weights_follow_the_members_names(ax):
    result = cs.ipvc(DATA, 3, weights=range(6))
    cs.plot.members(DATA.iloc[::-1, ::-1], result, ax=ax)
    assert ax.lines[0].get_xdata() == pytest.approx([int(name[1]) / 5 for name in ticks(ax.yaxis)])
    with pytest.raises(ValueError, match="other members"):
        cs.plot.members(LABELS[:, :2], result)


@pytest.mark.parametrize("kind", ["ambiguity", "gap", "pac", "delta_area", "cdf"])
def test_curves(selection, kind, ax):
    assert cs.plot.k_curves(selection, kind, ax=ax) is ax
    expected = (
        selection.cdf[2].at_most if kind == "cdf" else list(getattr(selection, kind).values())
    )
    assert np.array_equal(ax.lines[0].get_ydata(), expected)


def test_the_band_and_the_p_values(selection, ax):
    cs.plot.k_curves(selection, ax=ax)
    assert set(ax.collections[0].get_paths()[0].vertices[:, 1]) == set(
        np.ravel(list(selection.reference_band.values()))
    )
    written = list(map(float, ticks(ax.child_axes[0].xaxis)))
    assert written == pytest.approx(list(selection.p_values.values()), rel=0.05)
    assert not cs.plot.k_curves(cs.select_k(X, [3], n_references=0)).child_axes


def test_a_resolution_sweep(ax):
    pytest.importorskip("igraph")
    sweep = select_resolution(kneighbors_graph(X, 8), [0.1, 2.5], n_resamples=3)
    assert list(cs.plot.k_curves(sweep).lines[0].get_ydata()) == list(sweep.score.values())
    assert ticks(cs.plot.splits(sweep, ax=ax).xaxis) == ["0.1", "2.5"]
    clusters = [int(text.split()[0]) for text in texts(ax)[-sweep.n_clusters[2.5] :]]
    assert np.allclose(ax.collections[-1].get_array(), sweep.cluster_stability[2.5][clusters])


def test_the_tree_of_a_selection_shows_its_cluster_consensus(selection, ax):
    cs.plot.splits(selection, ax=ax)
    clusters = [int(text.split()[0]) for text in texts(ax)[-4:]]
    assert np.allclose(ax.collections[-1].get_array(), selection.cluster_consensus[4][clusters])


def test_the_tree_of_any_ensemble(ax):
    coarse, fine = pd.Series(list("aaaabb")), pd.Series(list("zzzxyy"))
    cs.plot.splits({3: fine[::-1], 2: coarse}, ax=ax)
    edges, first, second = ax.collections
    assert len(edges.get_segments()) == 3
    found = dict(zip(texts(ax), [*first.get_array(), *second.get_array()], strict=True))
    assert found == {"a (4)": 0.75, "b (2)": 1, "z (3)": 0.75, "x (1)": 0.25, "y (2)": 1}
    assert texts(ax)[-2] != "y (2)"


def test_bands_are_as_wide_as_their_flows_and_coloured_by_event(ax):
    before = dict(enumerate("aaaaabbccd"))
    after = dict(enumerate("xxxyyzzzz")) | {20: "w"}
    bands, left, right = cs.plot.transitions(before, after, ax=ax).collections
    widths = [band.vertices[-2, 1] - band.vertices[0, 1] for band in bands.get_paths()]
    assert sorted(widths) == pytest.approx([2, 2, 2, 3])
    swatches = zip(texts(ax.get_legend()), ax.get_legend().get_patches(), strict=True)
    events = {patch.get_facecolor()[:3]: text for text, patch in swatches}
    found = [
        events.get(tuple(c[:3])) for part in (bands, left, right) for c in part.get_facecolor()
    ]
    assert sorted(filter(None, found)) == [
        "gone: 1",
        *["merged: 1"] * 2,
        "new: 1",
        *["split: 1"] * 2,
    ]


def test_of_very_many_clusters_linked_ones_are_drawn(ax):
    before = np.arange(40_000) // 2
    after = np.random.default_rng(0).permutation(20_000)[before]
    assert len(cs.plot.transitions(before, after, ax=ax).collections[0].get_paths()) == 50
    assert ticks(ax.xaxis) == ["before\n50 of 20,000", "after\n50 of 20,000"]
    assert len(cs.plot.splits([before, after]).collections[0].get_segments()) == 50


def test_one_sample_and_an_empty_level(ax):
    assert cs.plot.heatmap([[0, 1]], [-1, 0], tree=True, ax=ax).row_order.tolist() == [1]
    assert texts(cs.plot.splits({1: [0, 0], 2: [-1, -1], 3: [0, 1]})) == ["0 (2)", "0 (1)", "1 (1)"]
    assert ticks(cs.plot.transitions([0, 0], [-1, -1]).yaxis) == ["0 (2)"]
