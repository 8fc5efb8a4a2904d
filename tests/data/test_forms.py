"""The forms that members come in, and what counts as a vote."""

import subprocess
import sys
import uuid
from decimal import Decimal

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import zarr

import consensa as cs
from consensa import _tuning
from consensa._data.ensemble import numbered_labels
from consensa._data.names import names_of, positions, rows_by_name


def members(data, **options):
    return cs.Ensemble(data, **options).to_numpy().T.tolist()


def test_sets_dicts_and_igraph_join_by_name():
    graph = igraph.Graph(4, vertex_attrs={"name": list("dcba")})
    ensemble = cs.Ensemble(
        [
            [{"b", "a"}, frozenset("cd")],
            {"d": "x", "a": "y", "c": "x"},
            igraph.VertexClustering(graph, [0, 0, 1, 1]),
            iter([{"a", "b"}, {"d"}]),
        ]
    )
    assert ensemble.index.tolist() == list("abcd")
    assert ensemble.to_numpy().T.tolist() == [
        [0, 0, 1, 1],
        [0, -1, 1, 1],
        [0, 0, 1, 1],
        [0, 0, -1, 1],
    ]


def test_networkx_communities_of_nodes_that_are_tuples():
    graph = nx.grid_2d_graph(4, 4)
    runs = [nx.community.louvain_communities(graph, seed=1)] * 2
    result = cs.consensus(runs, len(runs[0]))
    found = dict(zip(result.index, result.labels, strict=True))
    assert all(len({found[node] for node in community}) == 1 for community in runs[0])
    assert names_of(graph).tolist() == list(graph)


def test_sets_of_row_numbers_meet_plain_vectors():
    assert members([[{0, 2}, {1, 3}], [5, 6, 5, 6]]) == [[0, 1, 0, 1]] * 2
    assert numbered_labels([{3}, {0, 1}], 4, None, -1, "x")[0].tolist() == [0, 0, -1, 1]
    with pytest.raises(ValueError, match="no names"):
        cs.Ensemble([[{"a"}, {"b"}], [0, 1]])
    with pytest.raises(ValueError, match="no names"):
        numbered_labels([{"a"}, {"b"}], 2, None, -1, "x")
    with pytest.raises(ValueError, match="1 in two sets"):
        cs.Ensemble([[{0, 1}, {1, 2}]])


def test_results_are_members_and_rows_may_be_dicts():
    frame = pd.DataFrame({"a": [0, 0, 0, 1]}, list("wxyz"))
    assert members([cs.ivc(frame, 2), cs.ivc(frame[::-1], 2)]) == [[0, 0, 0, 1]] * 2
    ensemble = cs.Ensemble({"s": {"a": 0, "b": "x"}, "t": {"b": "y"}}, sample_axis=0)
    assert (ensemble.index.tolist(), ensemble.member_names) == (["s", "t"], ("a", "b"))
    assert ensemble.to_numpy().tolist() == [[0, 0], [-1, 1]]


def test_minus_one_in_a_result_is_never_a_cluster():
    result = cs.ivc([[0, 0, -1]], 1, previous=[1, 1, 0])
    assert result.labels.tolist() == [1, 1, -1]
    assert members([result]) == [[0, 0, -1]]
    assert numbered_labels(result, 3, None, -1, "x")[0].tolist() == [0, 0, -1]


def test_new_samples_may_be_records():
    result = cs.ivc({"a": [0, 0, 1], "b": [0, 0, 1]}, 2)
    assert result.predict([{"b": 1, "a": 1}, {"a": 0, "b": 0}]).tolist() == [1, 0]


def test_positions():
    assert positions(np.array([3, 1]), pd.Index([1, 2, 3]), "x").tolist() == [1, -1, 0]
    assert positions(pd.Index([7, 7]), np.array([7, 7]), "x") is None
    days = pd.date_range("2020", periods=3)
    assert positions(days, days[::-1].as_unit("s"), "x").tolist() == [2, 1, 0]
    for names, message in [([1, 1, 2], "1 stands twice"), (["1", "2"], "shares no")]:
        with pytest.raises(ValueError, match=message):
            positions(pd.Index(names), pd.Index([1, 2]), "x")
    with pytest.raises(ValueError, match="no row for 1 of the samples, such as 'c'"):
        rows_by_name(pd.DataFrame({"x": [1, 2]}, list("ab")), pd.Index(list("ac")), "features")


def test_names_need_no_pandas(tmp_path):
    pd.DataFrame({"a": [0, 1]}, list("yx")).to_parquet(tmp_path / "x.parquet")
    code = f"""
import sys
class Without:
    def find_spec(self, name, *_):
        if name == "pandas":
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, Without())
import consensa as cs
both = cs.Ensemble.concat([{str(tmp_path / "x.parquet")!r}, [{{"x": 4, "z": 4}}]])
print(both.index.tolist(), both.to_numpy().tolist())"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == "['y', 'x', 'z'] [[0, -1], [1, 0], [-1, 0]]"


KEYS = [uuid.UUID(int=x).bytes for x in (1, 2)]
COLUMNS = {
    "bytes": lambda: np.array([b"a", b"-1", b"b", b"a"]),
    "object bytes": lambda: np.array([b"a", b"-1", b"b", "a"], object),
    "string_view": lambda: pa.array(["a", None, "b", "a"], pa.string_view()),
    "dictionary of views": lambda: pa.array(
        ["a", None, "b", "a"], pa.string_view()
    ).dictionary_encode(),
    "chunks": lambda: pa.chunked_array([["a", None], [], ["b", "a"]], pa.string()),
    "float16": lambda: pa.array(np.array([1, 0, 2, 1], "f2"), mask=np.arange(4) == 1),
    "uuid": lambda: pa.array([KEYS[0], None, KEYS[1], KEYS[0]], pa.uuid()),
    "arrow decimal": lambda: pa.array([Decimal(1), None, Decimal(2), Decimal(1)]),
    "polars decimal": lambda: pl.Series([Decimal("1.0"), Decimal(-1), Decimal(2), Decimal(1)]),
    "polars binary": lambda: pl.Series([b"a", None, b"b", b"a"]),
    "pandas view": lambda: pd.Series(
        pd.arrays.ArrowExtensionArray(pa.array(["a", None, "b", "a"], pa.string_view()))
    ),
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_label_types_are_read_saved_and_predicted(kind, tmp_path):
    data = [COLUMNS[kind]()]
    assert members(data) == [[0, -1, 1, 0]]
    cs.ivc(data, 2).save(tmp_path / "model")
    assert cs.load(tmp_path / "model").predict(data).tolist() == [0, -1, 1, 0]


def test_bytes_are_text():
    assert cs.ivc([np.array([b"a", b"a", b"b"])], 2).predict([["b", "a"]]).tolist() == [1, 0]


@pytest.mark.parametrize("container", [np.array, zarr.array, lambda x: np.array(x).astype(str)])
@pytest.mark.parametrize(
    ("labels", "missing_label", "expected"),
    [
        ([-1, -1, 1, 1, -1], -1, [0, 0, 1, 1, 0]),
        ([-1, -1, 1, 1, -1], [-1], [-1, -1, 0, 0, -1]),
        ([-1, 1, 1, -1, 0], -1, [-1, 0, 0, -1, 1]),
        ([-3, -2, 0, 1, -1], -1, [-1, -1, 0, 1, -1]),
        ([-3, -2, 0, -1, -4], -1, [0, 1, 2, -1, 3]),
        ([-3, -2, 0, 1, -1], None, [0, 1, 2, 3, 4]),
        ([99, 4, 0, 5, -1], (0, 99), [-1, 0, -1, 1, 2]),
    ],
)
def test_marks_are_judged_on_the_whole_member(
    container, labels, missing_label, expected, monkeypatch
):
    monkeypatch.setattr(_tuning, "LABELS_PER_BLOCK", 2)
    if container is zarr.array:
        data = zarr.array(np.array([labels]).T, chunks=(2, 1))
    else:
        data = container([labels]).T
    assert members(data, missing_label=missing_label) == [expected]
    result = cs.ivc(data, max(expected) + 1, missing_label=missing_label)
    assert pd.factorize(np.where(result.labels < 0, np.nan, result.labels))[0].tolist() == expected
    assert np.array_equal(result.predict(data), result.labels)
    marks = cs.Ensemble(data, missing_label=missing_label).missing_label
    assert numbered_labels(data[:, 0], 5, None, marks, "x")[0].tolist() == expected


@pytest.mark.parametrize("kind", [int, str])
def test_minus_one_is_a_mark_for_all_once_a_member_shows_it(kind):
    data = [[-1, -1, -1, 1, 1], [0, 0, -1, 1, 1]]
    assert members([list(map(kind, x)) for x in data]) == [[-1, -1, -1, 0, 0], [0, 0, -1, 1, 1]]
    assert members([data[0], [-1] * 5])[0] == [0, 0, 0, 1, 1]


def test_signs_in_new_samples(tmp_path):
    data = [[-1, -1, -1, 1, 1], [0, 0, 0, 1, 1]]
    assert members(data) == [[0, 0, 0, 1, 1]] * 2
    cs.ivc(data, 2).save(tmp_path / "model")
    assert cs.load(tmp_path / "model").predict([[-1], [-1]]).tolist() == [0]


def test_a_crashed_run_is_left_out_with_a_warning():
    data = {"good": [0, 0, 1], "crashed": [np.nan] * 3, "off": [None] * 3}
    with pytest.warns(cs.ConsensusWarning, match=r"left out: 'crashed'\.$"):
        assert cs.consensus(data, 2, weights=[1, 1, 0]).labels.tolist() == [0, 0, 1]
