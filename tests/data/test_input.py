import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import consensa as cs
from tests.helpers import messy

LABELS = messy(0, 300)
GAPS = LABELS < 0
FLOATS = np.where(GAPS, np.nan, LABELS)
TEXT = np.where(GAPS, None, np.char.add("c", LABELS.astype(str)).astype(object))
NAMES = [f"m{j}" for j in range(LABELS.shape[1])]


def by_name(array):
    return dict(zip(NAMES, array.T.tolist(), strict=True))


FORMS = {
    **{
        dtype: lambda dtype=dtype: LABELS.astype(dtype) for dtype in ("i1", "i2", "i4", ">i8", "U3")
    },
    **{dtype: lambda dtype=dtype: FLOATS.astype(dtype) for dtype in ("f2", "f4", "f8", ">f8", "O")},
    "fortran": lambda: np.asfortranarray(LABELS),
    "strided": lambda: LABELS.repeat(2, axis=0).repeat(3, axis=1)[::2, ::3],
    "reversed": lambda: LABELS[::-1].copy()[::-1],
    "huge": lambda: np.where(GAPS, -1, LABELS + 10**12),
    "negative": lambda: np.where(GAPS, -1, -2 - LABELS),
    "gappy": lambda: np.where(GAPS, -1, LABELS * 1000),
    "past int64": lambda: np.ma.array(LABELS.astype("u8") + np.uint64(2**63), mask=GAPS),
    "masked": lambda: np.ma.array(np.abs(LABELS), mask=GAPS),
    "text": lambda: TEXT,
    "vectors": lambda: list(LABELS.T),
    "lists with NaN": lambda: [[np.nan if x is None else x for x in m] for m in TEXT.T],
    "big ints with None": lambda: [
        [None if x < 0 else 2**60 + x for x in m] for m in LABELS.T.tolist()
    ],
    "dict": lambda: by_name(TEXT),
    "pandas": lambda: pd.DataFrame(LABELS),
    "pandas nullable": lambda: pd.DataFrame(FLOATS).astype("Int64"),
    "pandas string": lambda: pd.DataFrame(TEXT).astype("string"),
    "pandas category": lambda: pd.DataFrame(TEXT).astype("category"),
    "pandas arrow": lambda: pd.DataFrame(FLOATS).astype("int64[pyarrow]"),
    "polars": lambda: pl.DataFrame(by_name(LABELS)),
    "polars NaN": lambda: pl.DataFrame(by_name(FLOATS)),
    "polars null": lambda: pl.DataFrame(by_name(FLOATS)).fill_nan(None).cast(pl.Int64),
    "polars text": lambda: pl.DataFrame(by_name(TEXT)),
    "polars category": lambda: pl.DataFrame(by_name(TEXT)).cast(pl.Categorical),
    "arrow": lambda: pa.table(by_name(TEXT)),
    "arrow dictionary": lambda: pa.table(
        {name: pa.array(x).dictionary_encode() for name, x in by_name(TEXT).items()}
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.kernel
def test_every_form_gives_the_same_codes(form):
    expected = np.column_stack([pd.factorize(member)[0] for member in FLOATS.T])
    ensemble = cs.Ensemble(FORMS[form]())
    assert np.array_equal(ensemble.to_numpy(), expected)
    assert ensemble.source.block.codes.dtype == np.uint8


@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"])
@pytest.mark.parametrize("missing", [-1, None, 0, 255])
@pytest.mark.kernel
def test_labels_at_the_edges_of_each_type(dtype, missing):
    edges = [0, 1, -1, -2, 126, 127, 254, 255, 256, 65534, 65535, 65536, 2**32 - 1]
    for edge in np.array(edges).astype(dtype):
        member = np.append((np.arange(700) % 3).astype(dtype), edge)
        names = [None if x == missing else x for x in member.tolist()]
        found = cs.Ensemble(member[:, None], missing_label=[missing]).member(0)
        assert np.array_equal(found, pd.factorize(np.array(names, object))[0])


@pytest.mark.parametrize(("k", "dtype"), [(255, "u1"), (256, "u2"), (65535, "u2"), (65536, "u4")])
def test_codes_are_the_narrowest(k, dtype):
    assert cs.Ensemble([np.arange(1, k + 1)]).source.block.codes.dtype == dtype


def test_booleans_and_arrow_nulls():
    data = [
        np.array([True, False, False, True]),
        pa.array(["b", None, "a", "b"]).dictionary_encode(),
    ]
    assert cs.Ensemble(data).to_numpy().T.tolist() == [[0, 1, 1, 0], [0, -1, 1, 0]]


def test_series_join_by_index():
    a, b = pd.Series([2**60, 2**60 + 1], list("xy")), pd.Series(["p", "q", "p"], list("zyx"))
    ensemble = cs.Ensemble([a, b])
    assert list(ensemble.index) == list("xyz")
    assert ensemble.to_numpy().T.tolist() == [[0, 1, -1], [0, 1, 0]]


def test_sample_axis_overrides_the_container():
    expected = cs.Ensemble(LABELS).to_numpy()
    for data, axis in [
        (LABELS.T, 1),
        (LABELS.tolist(), 0),
        (TEXT.tolist(), 0),
        (pd.DataFrame(TEXT.T), 1),
    ]:
        assert np.array_equal(cs.Ensemble(data, sample_axis=axis), expected)


def test_weights_go_by_name():
    data = {"a": [0, 1], "b": [1, 1]}
    for weights in ({"b": 3, "a": 1}, pd.Series({"b": 3, "a": 1})):
        assert cs.Ensemble(data, weights=weights).weights.tolist() == [1, 3]


def test_pickles():
    ensemble = cs.Ensemble(TEXT)
    assert np.array_equal(pickle.loads(pickle.dumps(ensemble)), ensemble)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (np.zeros((20, 100_000), int), {}, "sample_axis=1"),
        ([[0, 1, 1], [0, 1]], {}, "ragged"),
        (np.zeros((0, 3), int), {}, "empty"),
        ([], {}, "empty"),
        ([0, 1, 1], {}, "2-D"),
        (np.zeros((3, 3, 3)), {}, "2-D"),
        (np.full((3, 2), 0.5), {}, "features"),
        ([[0, np.inf]], {}, "no cluster label"),
        ([[{}, {}]], {}, "label"),
        (np.ones((2, 2), complex), {}, "label"),
        (7, {}, "data must be"),
        ("runs.csv", {}, "data frame"),
        ([[0, 1]], {"sample_axis": 2}, "sample_axis"),
        ([[0, 1]], {"missing_label": [[1]]}, "missing_label"),
        ([[0, 1], [0, 1]], {"weights": [1, -1]}, "negative"),
        ([[0, 1], [0, 1]], {"weights": [0, 0]}, "all zero"),
        ([[0, 1], [0, 1]], {"weights": [1, np.nan]}, "finite"),
        ([[0, 1], [0, 1]], {"weights": [1]}, "shape"),
        ([pd.Series([0, 1], [0, 0]), pd.Series([0, 1])], {}, "twice"),
        ([pd.Series([0, 1], [1, 0]), pd.Series([0, 1]), [0, 1]], {}, "Series"),
    ],
)
def test_bad_input_names_its_cause(data, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        cs.Ensemble(data, **options)
