"""The choice of k."""

import pickle

import anndata
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.stats import spearmanr
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_blobs, make_moons
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import consensa as cs
from consensa import _kernels
from consensa._data import distances
from consensa._features.references import Null
from consensa._features.resampling import Resampling
from consensa._features.significance import as_extreme
from tests import reference
from tests.helpers import ari

QUICK = {"n_resamples": 15, "n_references": 4}


def blobs(k, n=180):
    truth = np.arange(n) % k
    centres = 5 * k * np.c_[np.cos(2 * np.pi * truth / k), np.sin(2 * np.pi * truth / k)]
    return np.random.default_rng(k).normal(size=(n, 2)) + centres, truth


def cohort(n=60, k=3, d=200):
    rng, truth = np.random.default_rng(0), np.arange(n) % k
    return rng.normal(size=(k, d))[truth] + rng.normal(size=(n, d)), truth


def settings(clusterer="kmeans", distance="euclidean", ks=(2, 3)):
    return Resampling(list(ks), clusterer, distance, 5, 0.8, 1.0, None)


X, TRUTH = blobs(3)
GENES, SUBTYPES = cohort()
FRAME = pd.DataFrame(GENES).add_prefix("g").rename(index="s{}".format)


@pytest.mark.kernel
@pytest.mark.parametrize(("n", "d"), [(7, 1), (45, 2), (33, 50)])
def test_no_single_move_improves_the_kernels_clusters(n, d):
    rng, ks = np.random.default_rng(n), [2, 3, 5]
    points, chosen = rng.normal(size=(n, d)), np.arange(n) % 5 > 0
    squares = cdist(points, points, "sqeuclidean").astype(np.float32)

    def scatter(labels):
        return sum(points[labels == c].var(axis=0).sum() * (labels == c).sum() for c in range(k))

    for k, labels in zip(ks, settings(ks=ks).on_matrix(squares, chosen, rng), strict=True):
        assert set(labels[chosen]) == set(range(k)) and (labels[~chosen] == -1).all()
        for i in np.flatnonzero(chosen & (np.bincount(labels[chosen])[labels] > 1)):
            moves = [np.where(np.arange(n) == i, c, labels) for c in range(k)]
            assert min(map(scatter, moves)) > scatter(labels) * (1 - 1e-5)
        whole = labels.clip(0)
        assert _kernels.resample.scatters(squares, whole[None]) == pytest.approx(scatter(whole))


def test_distances_are_scipys():
    for name, expected in [
        ("euclidean", cdist(GENES, GENES) ** 2),
        ("cosine", 2 * cdist(GENES, GENES, "cosine")),
        ("pearson", 2 - 2 * np.corrcoef(GENES)),
        ("spearman", 2 - 2 * spearmanr(GENES, axis=1).statistic),
        ("seuclidean", cdist(GENES, GENES, "seuclidean", V=GENES.var(axis=0, ddof=1)) ** 2),
    ]:
        for form in (GENES, sparse.csr_matrix(GENES)):
            assert np.allclose(distances.squared_distances(form, name), expected)


@pytest.mark.parametrize("data", [X + 100, GENES])
def test_references_keep_the_mean_and_covariance(data):
    rng = np.random.default_rng(0)
    drawn = Null(data, settings(KMeans()), rng).draw(rng)
    assert np.allclose(drawn.mean(axis=0), data.mean(axis=0))
    assert np.allclose(np.cov(drawn.T), np.cov(data.T))


def test_p_values_allow_for_the_several_k():
    scatters = np.random.default_rng(0).normal(size=(100, 9))
    counts = [as_extreme(np.roll(scatters, shift, axis=0)).min() for shift in range(100)]
    assert sorted(counts) == list(range(1, 101))


@pytest.mark.parametrize("k", [2, 3, 4, 5, 6])
def test_the_blobs_are_found(k):
    data, truth = blobs(k)
    selection = cs.select_k(data, [2, k - 1, k, k + 1, 9], **QUICK)
    assert (selection.best_k, ari(selection.labels, truth)) == (k, 1)
    assert selection.p_values[k] < 0.01


@pytest.mark.parametrize("draw", ["normal", "uniform"])
@pytest.mark.parametrize("scales", [[1], [1, 1], [1, 5], np.ones(300), 1 / np.arange(1, 301)])
def test_noise_has_no_structure(draw, scales):
    noise = getattr(np.random.default_rng(1), draw)(size=(90, len(scales))) * scales
    with pytest.warns(cs.ConsensusWarning, match="best_k is 1"):
        selection = cs.select_k(noise, range(2, 6), **QUICK)
    assert (selection.best_k, selection.good_ks) == (1, [1])
    assert not selection.labels.any() and not selection.predict(noise).any()


def test_neither_outliers_nor_a_constant_are_structure():
    noise = np.random.default_rng(0).normal(size=(80, 200))
    noise[:2] *= 4
    for data in (noise, np.ones((20, 3))):
        with pytest.warns(cs.ConsensusWarning, match="best_k is 1"):
            assert cs.select_k(data, range(2, 6), **QUICK).best_k == 1


def test_copies_of_a_sample_stay_together():
    selection = cs.select_k(GENES[SUBTYPES], range(2, 6), **QUICK)
    assert selection.best_k == selection.results[5].n_clusters == 3


def test_both_levels_of_nested_subtypes_are_listed():
    data, truth = cohort(80, 4)
    data += 1.5 * np.random.default_rng(1).normal(size=(2, 200))[truth // 2]
    assert cs.select_k(data, range(2, 8)).good_ks == [2, 4]


@pytest.mark.parametrize("clusterer", ["kmeans", "pam", "hierarchical"])
@pytest.mark.parametrize("distance", ["euclidean", "pearson", "spearman", "cityblock", "jaccard"])
def test_clusterers_and_distances(clusterer, distance):
    data, truth = cohort(60, d=150)
    data = data > 0 if distance == "jaccard" else data
    selection = cs.select_k(data[:45], [2, 3, 4], clusterer, distance=distance, n_resamples=10)
    assert selection.best_k == 3
    assert ari(np.append(selection.labels, selection.predict(data[45:])), truth) > 0.9


@pytest.mark.parametrize("distance", distances.NAMES)
def test_every_distance_predicts_its_own_labels(distance):
    rng = np.random.default_rng(0)
    data = rng.random((40, 12)) < np.where(
        np.arange(12) % 2 == np.arange(40)[:, None] % 2, 0.8, 0.1
    )
    selection = cs.select_k(data, [2], distance=distance, n_resamples=8, n_references=0)
    assert (selection.predict(data) == selection.labels).mean() >= 0.9


def test_many_samples_and_a_share_of_the_features():
    data, truth = blobs(4, 2400)
    selection = cs.select_k(np.tile(data, 3), [3, 4, 5], feature_fraction=0.7, n_resamples=6)
    assert (selection.best_k, ari(selection.labels, truth)) == (4, 1)
    assert selection.cdf[4].error > 0


def test_an_estimator_may_find_any_shape():
    moons, truth = make_moons(150, noise=0.03, random_state=0)
    single = AgglomerativeClustering(linkage="single")
    selection = cs.select_k(moons, [2, 4, 8], single, n_resamples=10, n_references=2)
    assert selection.best_k == 2
    assert ari(selection.predict(moons + 0.01), truth) == 1


def test_frames_keep_their_names_in_the_references_too():
    by_name = make_column_transformer((StandardScaler(), ["g0", "g1", "g2"]))
    own = make_pipeline(by_name, KMeans(n_init=1))
    selection = cs.select_k(FRAME, [3], own, n_resamples=4, n_references=1)
    assert selection.index.equals(FRAME.index) and selection.results[3].index.equals(FRAME.index)
    with pytest.raises(ValueError, match="no model for new samples"):
        selection.predict(FRAME)


def test_every_form_of_features_gives_one_answer():
    adata = anndata.AnnData(FRAME, obsm={"X_pca": np.zeros((60, 2))})
    forms = [GENES * 1e20 + 1e22, sparse.csr_array(GENES), pl.DataFrame(GENES), adata]
    for form in forms:
        selection = cs.select_k(
            form, [2, 3], representation="X" if form is adata else None, **QUICK
        )
        assert ari(selection.labels, SUBTYPES) == 1
        assert np.array_equal(selection.predict(form), selection.labels)
    assert pickle.loads(pickle.dumps(selection)).table == selection.table


def test_a_saved_model_matches_features_by_name(tmp_path):
    selection = cs.select_k(FRAME, [3], distance="spearman", n_references=0)
    selection.save(path := tmp_path / "model.npz")
    model = cs.load(path)
    assert np.array_equal(model.predict(FRAME.iloc[:, ::-1].assign(note="x")), selection.labels)
    with pytest.raises(ValueError, match="such as 'g7'"):
        model.predict(FRAME.drop(columns="g7"))
    with pytest.raises(ValueError, match="has 5 features"):
        model.predict(GENES[:, :5])
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(ValueError, match="damaged"):
        cs.load(path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"X": FRAME.assign(g3=np.nan)}, "column 'g3'"),
        ({"X": GENES * (np.arange(60) != 4)[:, None], "distance": "pearson"}, "Row 4"),
        ({"clusterer": "ward"}, "'hierarchical'"),
        ({"distance": "manhatten"}, "'cityblock'"),
        ({"distance": "mahalanobis"}, "more samples than features"),
        ({"distance": "pearson", "clusterer": KMeans()}, "named clusterer"),
        ({"ks": [1]}, "ks must"),
        ({"ks": [55]}, "ks must"),
        ({"alpha": 0.001}, "n_references"),
        ({"sample_fraction": 1.5}, "sample_fraction"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        cs.select_k(**{"X": GENES} | options)


def test_every_figure_is_defined_without_resampling_and_for_any_n_jobs():
    data = np.vstack([X, [[900, 900]]])
    one, two = (cs.select_k(data, [2, 4], sample_fraction=1.0, n_jobs=j, **QUICK) for j in (1, 2))
    assert one.table == two.table
    assert one.results[4].sizes[-1] == 1
    assert np.isfinite(one.to_frame().to_numpy(float)).all()
    assert np.isfinite(one.item_consensus(4)).all()
    assert np.isfinite(one.cluster_consensus[4]).all()


def test_item_consensus_is_mean_coassociation():
    selection = cs.select_k(X, [5], sample_fraction=1.0, n_resamples=8, n_references=0)
    matrix = reference.coassociation(selection.ensembles[5].to_numpy())
    np.fill_diagonal(matrix, np.nan)
    expected = [np.nanmean(matrix[:, selection.labels == c], axis=1) for c in range(5)]
    assert np.allclose(selection.item_consensus(), np.transpose(expected))


def test_a_level_past_the_true_k_splits_a_cluster_and_has_no_speck():
    X, _ = make_blobs(400, 5, centers=4, cluster_std=2, random_state=3)
    assert cs.select_k(X, [4, 5], n_references=0).results[5].sizes[-1] > 20
