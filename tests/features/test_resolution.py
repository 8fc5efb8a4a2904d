"""The choice of the resolution."""

import anndata
import numpy as np
import pytest
from scipy import sparse

import consensa as cs
from tests.helpers import ari

TYPES = np.arange(240) // 40


def nested_graph():
    """Two lineages of three types each."""
    chance = 0.03 * (TYPES[:, None] // 3 == TYPES // 3) + 0.5 * (TYPES[:, None] == TYPES)
    return sparse.csr_array(np.triu(np.random.default_rng(0).random(chance.shape) < chance))


def test_the_finer_of_two_stable_levels_wins():
    selection = cs.select_resolution(nested_graph(), [8, 1, 0.01])
    assert list(selection.n_clusters.values())[:2] == [2, 6]
    assert selection.stability[0.01] == 1 > selection.stability[8]
    assert (selection.best_resolution, ari(selection.labels, TYPES)) == (1, 1)
    assert np.array_equal(selection.labels, selection.labels_by_resolution[1])
    assert (selection.cluster_stability[1] == 1).all()
    assert 0 < selection.cluster_stability[8].mean() < 0.8
    assert selection.to_frame().index.tolist() == [0.01, 1, 8]


def test_stability_is_element_centric_similarity():
    selection = cs.select_resolution(nested_graph(), 6, n_resamples=1)
    whole, part = selection.ensembles[6].to_numpy().T
    expected = cs.metrics.element_centric(whole[part >= 0], part[part >= 0]).mean()
    assert selection.stability[6] == pytest.approx(expected)


def test_an_anndata_keeps_its_names_and_every_cell_gets_a_label():
    adata = anndata.AnnData(np.zeros((240, 1)), obsp={"knn": nested_graph()})
    one, two = (
        cs.select_resolution(adata, [1, 5], n_resamples=2, representation="knn") for _ in "12"
    )
    assert one.table == two.table
    assert one.index.equals(adata.obs_names) and one.labels.min() == 0


def test_neither_one_cluster_nor_singletons_win():
    linked = nested_graph() + np.full((240, 240), 1e-4)
    selection = cs.select_resolution(linked, [1e-9, 3, 1e6])
    assert (selection.n_clusters[1e-9], selection.n_clusters[1e6]) == (1, 240)
    assert selection.best_resolution == 3


def test_a_graph_without_edges_has_only_singletons():
    assert len(set(cs.select_resolution(sparse.csr_array((9, 9)), [1]).labels)) == 9


@pytest.mark.parametrize("resolutions", [[], [0], [np.nan], "high"])
def test_bad_resolutions(resolutions):
    with pytest.raises(ValueError, match="resolutions must"):
        cs.select_resolution(nested_graph(), resolutions)
