"""The scores that scikit-learn has agree with scikit-learn."""

import inspect

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.metrics import cluster as theirs
from sklearn.metrics import make_scorer

from consensa import metrics as ours

INTERNAL = ["davies_bouldin_score", "calinski_harabasz_score"]
SILHOUETTE = ["silhouette_score", "silhouette_samples"]
EXTERNAL = [
    name for name in ours.__all__ if hasattr(theirs, name) and name not in INTERNAL + SILHOUETTE
]
FORMS = {
    "integers": lambda x: x,
    "narrow": lambda x: x.astype(np.int8)[::-1],
    "negative": lambda x: x - 3,
    "huge": lambda x: x * 10**17,
    "floats": lambda x: x.astype(float),
    "booleans": lambda x: x > 1,
    "strings": lambda x: x.astype(str),
    "list": lambda x: x.tolist(),
    "series": lambda x: pd.Series(x.astype(str), index=np.argsort(x)),
    "categories": lambda x: pd.Categorical(x),
}
pytestmark = pytest.mark.filterwarnings("ignore:The number of unique classes")


def check(name, a, b, **options):
    expected, found = getattr(theirs, name)(a, b, **options), getattr(ours, name)(a, b, **options)
    assert np.shape(found) == np.shape(expected)
    assert isinstance(found, type(expected)) or isinstance(expected, type(found))
    assert np.allclose(found, expected, rtol=0, atol=1e-8 if "adjusted_mut" in name else 1e-10)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", EXTERNAL)
def test_agreement(name, form):
    for seed in range(5):
        rng = np.random.default_rng(seed)
        n = rng.integers(30, 400)
        a, b = rng.integers(rng.integers(1, 12, (2, 1)), size=(2, n))
        check(name, FORMS[form](a), FORMS[form](np.where(rng.random(n) < seed / 4, a, b)))


@pytest.mark.parametrize(
    "pair",
    [([], []), ([1], [2]), ([0, 0, 0], [1, 1, 1]), ([0, 0, 0], [0, 1, 2]), ([0, 1, 2], [0, 0, 1])],
)
@pytest.mark.parametrize("name", EXTERNAL)
def test_edge_cases(name, pair):
    try:
        getattr(theirs, name)(*pair)
    except ValueError:
        assert getattr(ours, name)(*pair) == 0
    else:
        check(name, *pair)


@pytest.mark.parametrize("k", [3, 900, 40_000])
@pytest.mark.kernel
def test_long_vectors_with_a_late_surprise(k):
    a, b = np.random.default_rng(k).integers(k, size=(2, 300_001))
    a[-2], b[5] = k + 500, -40
    check("adjusted_rand_score", a, b)
    check("normalized_mutual_info_score", a.astype(np.int32), b)


def test_options():
    a, b = np.random.default_rng(0).integers([[4], [7]], size=(2, 200))
    for average in ("min", "geometric", "arithmetic", "max"):
        check("normalized_mutual_info_score", a, b, average_method=average)
        check("adjusted_mutual_info_score", a, b, average_method=average)
    check("v_measure_score", a, b, beta=0.3)
    check("contingency_matrix", a, b, eps=0.5)
    table = ours.contingency_matrix(a, b, sparse=True)
    assert (table != theirs.contingency_matrix(a, b, sparse=True)).nnz == 0
    check("mutual_info_score", None, None, contingency=table)
    check("mutual_info_score", None, None, contingency=table.toarray())


@pytest.mark.parametrize("name", EXTERNAL + INTERNAL + SILHOUETTE)
def test_signatures(name):
    def shape(function):
        parameters = inspect.signature(function).parameters.values()
        return [(p.name, p.kind, p.default) for p in parameters if p.name != "sparse"]

    assert shape(getattr(ours, name)) == shape(getattr(theirs, name))


@pytest.mark.parametrize("pair", [([0, 1], [0]), ([[0, 1]], [[0, 1]]), ([0, np.nan], [0, 1])])
@pytest.mark.parametrize("name", EXTERNAL)
def test_errors(name, pair):
    with pytest.raises(ValueError, match=r"inconsistent|1D|NaN"):
        getattr(ours, name)(*pair)


def test_fractions_warn():
    with pytest.warns(UserWarning, match="discrete"):
        assert ours.rand_score([0.5, 0.5, 1.5], ["a", "a", "b"]) == 1


def test_in_make_scorer():
    X = np.array([[0], [1], [8], [9]])
    assert make_scorer(ours.adjusted_rand_score)(KMeans(2).fit(X), X, [1, 1, 0, 0]) == 1


def test_values_that_trip_other_tools():
    n = 200_000
    assert ours.adjusted_rand_score(np.arange(n) < n // 2, np.arange(n) % 2) == -1 / (n - 2)
    halves = np.repeat([0, 1], 46_341)
    assert ours.mutual_info_score(halves, halves) == pytest.approx(np.log(2), abs=1e-15)
    assert ours.adjusted_rand_score(np.arange(100_000), np.arange(100_000)) == 1
    assert ours.adjusted_mutual_info_score([1, 2], [3, 4]) == 1
    assert ours.adjusted_mutual_info_score([0] * 9, range(9)) == 0


@pytest.mark.parametrize("name", INTERNAL)
@pytest.mark.parametrize("d", [1, 8, 19])
@pytest.mark.kernel
def test_internal_scores(name, d):
    rng = np.random.default_rng(d)
    labels = rng.integers(-1, 5, 70_000)
    X = (rng.normal(size=(70_000, d)) * 3 + labels[:, None]).round()
    expected = getattr(theirs, name)(X, labels)
    forms = (X, X.astype("f4"), X.astype(int), np.asfortranarray(X), pd.DataFrame(X), csr_array(X))
    for form in forms:
        assert getattr(ours, name)(form, labels) == pytest.approx(expected, rel=1e-10)


def test_davies_bouldin_where_scikit_learn_is_wrong():
    X, labels = np.array([[0.0], [1], [4], [5]]), [0, 0, 1, 1]
    for moved in (X, X * 1e-9, X + 1e9):
        assert ours.davies_bouldin_score(moved, labels) == pytest.approx(0.25)
    assert ours.davies_bouldin_score([[0], [2], [0], [2]], labels) == np.inf


@pytest.mark.parametrize(
    ("X", "labels"),
    [
        ([[0], [1]], [0, 1]),
        ([[0], [1], [2]], [0, 0, 0]),
        ([0, 1, 2], [0, 0, 1]),
        ([[0], [np.nan], [2]], [0, 0, 1]),
        ([[np.inf], [0], [2]], [0, 0, 1]),
        ([[0], [1], [2]], [0, 1]),
        ([[0], [1e200], [5e200]], [0, 0, 1]),
    ],
)
@pytest.mark.parametrize("name", INTERNAL)
def test_internal_errors(name, X, labels):
    with pytest.raises(ValueError, match=r"labels|X"):
        getattr(ours, name)(X, labels)
