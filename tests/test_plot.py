import matplotlib.pyplot as plt
import numpy as np
import pytest

import consensa as cs
from tests.helpers import planted

LABELS, TRUTH = planted(500, 6, 3, missing=0.1, decay=0.5)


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


@pytest.mark.parametrize("kind", ["ambiguity", "pac", "delta_area", "cdf"])
def test_curves_and_splits(kind, ax):
    selection = cs.select_k(LABELS, [2, 3], n_resamples=4, n_references=1)
    assert cs.plot.k_curves(selection, kind, ax=ax) is ax
    expected = (
        selection.cdf[2].at_most if kind == "cdf" else list(getattr(selection, kind).values())
    )
    assert np.array_equal(ax.lines[0].get_ydata(), expected)
    two, three, bands = cs.plot.splits(selection).collections
    assert (len(boxes(two)), len(boxes(three))) == (2, 3)
    assert sum(
        band.vertices[-2, 1] - band.vertices[0, 1] for band in bands.get_paths()
    ) == pytest.approx(1)
