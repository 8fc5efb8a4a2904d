import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import consensa as cs
from consensa import metrics
from tests.helpers import planted

LABELS, TRUTH = planted(50, 5, 3, 0.3, missing=0.4)
WEIGHTS = np.array([1, 0.3, 0, 2, 1])
PAIRS = np.random.default_rng(0).integers(50, size=(300, 2))


@pytest.mark.kernel
def test_listed_pairs_equal_the_matrix():
    matrix = cs.coassociation(LABELS, weights=WEIGHTS)
    assert np.allclose(
        cs.coassociation(LABELS, pairs=PAIRS, weights=WEIGHTS), matrix[tuple(PAIRS.T)]
    )
    graph = sparse.csr_array((np.ones(300), tuple(PAIRS.T)), (50, 50))
    found = cs.coassociation(LABELS, pairs=graph, weights=WEIGHTS)
    assert np.allclose(found.toarray(), matrix * (graph.toarray() > 0))
    assert cs.coassociation(LABELS, pairs=[]).shape == (0,)


@pytest.mark.parametrize("names", [np.arange(50)[::-1] + 7, np.arange(50).astype(str)[::-1]])
def test_pairs_go_by_name(names):
    found = cs.coassociation(pd.DataFrame(LABELS, names), pairs=names[PAIRS])
    assert (found == cs.coassociation(LABELS, pairs=PAIRS)).all()


@pytest.mark.parametrize("pair", [(0, 50), (0, -1), ("a", "b")])
def test_pairs_of_other_samples_are_refused(pair):
    with pytest.raises(ValueError, match="pairs"):
        cs.coassociation(LABELS, pairs=[pair])


@pytest.mark.kernel
def test_item_consensus():
    both = (LABELS[:, None] >= 0) & (LABELS >= 0) & ~np.eye(50, dtype=bool)[..., None]
    inside = TRUTH[:, None] == np.arange(3)
    together, labelled = (x @ WEIGHTS @ inside for x in (both & (LABELS[:, None] == LABELS), both))
    expected = np.divide(together, labelled, out=1.0 * inside, where=labelled > 0)
    assert np.allclose(metrics.item_consensus(TRUTH, LABELS, weights=WEIGHTS), expected)


def test_element_centric_similarity_to_an_ensemble_is_the_mean_over_those_that_vote():
    each = [metrics.element_centric(TRUTH, member, missing="drop") for member in LABELS.T]
    expected = np.ma.average(np.ma.masked_invalid(each), axis=0, weights=WEIGHTS).filled(np.nan)
    found = metrics.element_centric(TRUTH, LABELS, weights=WEIGHTS)
    assert np.allclose(found, expected, equal_nan=True)
