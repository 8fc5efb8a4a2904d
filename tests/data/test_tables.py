"""Tables: their ids, their columns, long ones, and Parquet."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import consensa as cs

RNG = np.random.default_rng(0)
N = 240
TRUTH = RNG.integers(4, size=N)
FRAME = pd.DataFrame({name: np.where(RNG.random(N) < 0.1, 4, TRUTH) for name in "abc"})
IDS = [f"c{x}" for x in RNG.permutation(N)]
CODES = cs.Ensemble(FRAME).to_numpy()


@pytest.fixture(params=["pandas", "polars", "arrow", "dask", "parquet", "records"])
def held(request, tmp_path):
    def parquet(frame):
        frame.to_parquet(tmp_path / "x.parquet")
        return tmp_path / "x.parquet"

    return {
        "pandas": lambda frame: frame,
        "polars": pl.from_pandas,
        "arrow": pa.Table.from_pandas,
        "dask": lambda frame: dd.from_pandas(frame, npartitions=2),
        "parquet": parquet,
        "records": lambda frame: frame.to_records(index=False),
    }[request.param]


def test_id_and_columns(held):
    data = held(FRAME.assign(customer_id=IDS))
    with pytest.raises(ValueError, match=r"'customer_id' looks like ids.*columns="):
        cs.consensus(data)
    ensemble = cs.Ensemble(data, id="customer_id")
    assert list(ensemble.index) == IDS
    assert np.array_equal(ensemble, CODES)
    assert cs.Ensemble(data, columns=["customer_id", "a"]).n_clusters.tolist() == [N, 5]
    result = cs.ivc(ensemble, 4)
    assert np.array_equal(np.asarray(result.predict(data)), result)
    for options, message in [({"id": "a"}, "duplicate"), ({"columns": ["z"]}, "names 'z'")]:
        with pytest.raises(ValueError, match=message):
            cs.Ensemble(data, **options)


def test_counts_are_refused_by_name():
    counts = {"nCount_RNA": RNG.poisson(3000, N), "nFeature_RNA": RNG.poisson(900, N)}
    with pytest.raises(ValueError, match="nCount_RNA"):
        cs.Ensemble(FRAME[["a", "b"]].assign(batch=0, **counts, cell=IDS))
    with pytest.raises(ValueError, match="'id'"):
        cs.Ensemble(pd.DataFrame({"id": [1, 2, 3, 4], "a": [0, 0, 1, 1]}))


def test_fine_clusterings_pass():
    rows = np.arange(N)
    linkages = {f"cluster_{j}_id": np.maximum(rows, 8 * j) for j in range(1, 5)}
    sweep = {f"k{k}": rows * k // N for k in (2, 3, 5, 8, 15, 30, 60)}
    for columns in (linkages | {"strict": rows}, linkages | {"source": rows % 2}, sweep):
        assert cs.Ensemble(pd.DataFrame(columns)).n_members == len(columns)
    with_singles = np.column_stack([FRAME, rows])
    for data in (with_singles, list(with_singles.T), pd.DataFrame(with_singles)):
        assert cs.Ensemble(data).n_clusters[-1] == N
    with pytest.raises(ValueError, match="record_id"):
        cs.Ensemble(pd.DataFrame(linkages).assign(record_id=rows))


def test_a_far_finer_member_passes_if_it_nests_in_the_others():
    truth, within = RNG.integers(4, size=3000), RNG.integers(60, size=3000)
    frame = pd.DataFrame({"a": truth, "b": truth // 2})
    assert cs.Ensemble(frame.assign(fine=truth * 60 + within)).n_clusters[-1] == 240
    with pytest.raises(ValueError, match="'count'"):
        cs.Ensemble(frame.assign(count=RNG.integers(240, size=3000) + 10 * truth))


def test_dicts_and_arrays_are_refused_only_on_plain_evidence():
    assert cs.Ensemble({"alone": np.arange(N), "a": TRUTH}).n_members == 2
    with pytest.raises(ValueError, match="'customer_id'"):
        cs.Ensemble({"customer_id": np.arange(N), "a": TRUTH})
    long = np.array([(i, j, CODES[i, j]) for i in range(N) for j in range(3)])
    with pytest.raises(ValueError, match="sample=0, member=1"):
        cs.Ensemble(long)
    assert np.array_equal(cs.Ensemble.from_long(long, sample=0, member=1, label=2), CODES)
    assert cs.Ensemble(long, sample_axis=0).shape == long.shape


def test_long_tables(held):
    long = FRAME.assign(cell=IDS).melt("cell", var_name="run", value_name="label")[:-1]
    with pytest.raises(ValueError, match=r"from_long.*sample='cell', member='run'"):
        cs.Ensemble(held(long))
    ensemble = cs.Ensemble.from_long(held(long), sample="cell", member="run", label="label")
    assert (list(ensemble.index), ensemble.member_names) == (IDS, ("a", "b", "c"))
    assert np.array_equal(ensemble.to_numpy().ravel(), np.append(CODES.ravel()[:-1], -1))
    result = cs.ivc(ensemble, 4)
    assert np.array_equal(result.predict(FRAME[:-1]), result.labels[:-1])


def test_long_tables_by_resolution_and_with_faults():
    roles = {"sample": "id", "member": "at", "label": "label"}
    rows = {"id": [-1, 7, -1], "at": [0.5, 0.5, 1.0], "label": ["x", "-1", "y"]}
    ensemble = cs.Ensemble.from_long(rows, **roles)
    assert (ensemble.member_names, list(ensemble.index)) == ((0.5, 1), [-1, 7])
    assert ensemble.to_numpy().tolist() == [[0, 0], [-1, -1]]
    for change, message in [({"at": [1, 1, 1]}, "duplicate"), ({"id": [1, None, 2]}, "Row 1")]:
        with pytest.raises(ValueError, match=message):
            cs.Ensemble.from_long(rows | change, **roles)


def test_concat_joins_by_name_and_keeps_labels_and_weights():
    named = FRAME.set_axis(IDS)
    first = cs.Ensemble(named[["a", "b"]], weights=[2, 3])
    both = cs.Ensemble.concat([first, named[["c"]][::-1]])
    assert np.array_equal(both, CODES)
    assert (both.weights.tolist(), both.member_names) == ([2, 3, 1], ("a", "b", "c"))
    assert np.array_equal(cs.ivc(both, 4).predict(FRAME), cs.ivc(FRAME, 4, weights=[2, 3, 1]))
    assert cs.Ensemble.concat([first, named[["a"]]]).member_names == ("0:a", "b", "1:a")
    assert cs.Ensemble.concat([CODES, CODES]).shape == (N, 6)
    with pytest.raises(ValueError, match="ragged"):
        cs.Ensemble.concat([CODES, CODES[1:]])


@pytest.mark.parametrize("first", [0, 1])
def test_mcmc_draws_are_refused(first):
    draws = np.array([pd.factorize(row)[0] for row in RNG.integers(4, size=(500, 12))]) + first
    with pytest.raises(ValueError, match=r"MCMC.*sample_axis=1"):
        cs.consensus(draws)
    assert cs.Ensemble(draws, sample_axis=1).shape == (12, 500)
    assert cs.Ensemble(draws, sample_axis=0).shape == (500, 12)
    cuts = np.column_stack([np.arange(N) * k // N for k in range(1, 9)])[RNG.permutation(N)]
    cuts = np.column_stack([pd.factorize(cut)[0] for cut in cuts.T]) + first
    assert cs.Ensemble(cuts).shape == (N, 8)


INDEXES = {
    "named": pd.Index(IDS, name="cell"),
    "unnamed": pd.Index(IDS),
    "two levels": pd.MultiIndex.from_arrays([np.arange(N) % 2, IDS], names=["site", None]),
    "sliced range": pd.RangeIndex(10, 10 + 2 * N, 2),
    "days": pd.date_range("2020", periods=N, tz="UTC"),
}


@pytest.mark.parametrize("kind", INDEXES)
def test_the_stored_index_names_the_samples(kind, tmp_path):
    frame = FRAME.set_axis(INDEXES[kind])
    frame.to_parquet(path := tmp_path / "x.parquet")
    (folder := tmp_path / "parts").mkdir()
    for part in range(12):
        frame.iloc[20 * part : 20 * part + 20].to_parquet(folder / f"part.{part}.parquet")
    for data in (path, pq.ParquetFile(path), pq.read_table(path), f"{folder}/"):
        ensemble = cs.Ensemble(data)
        assert np.array_equal(ensemble, CODES)
        assert list(ensemble.index) == list(frame.index)
        assert ensemble.index.names == frame.index.names


def test_dask_frames_have_names_unless_they_count_rows(tmp_path):
    named = dd.from_pandas(FRAME.set_axis(IDS), npartitions=11, sort=False)
    named.to_parquet(tmp_path / "named")
    counted = named.reset_index(drop=True)
    counted.to_parquet(tmp_path / "counted")
    for data in (named, tmp_path / "named"):
        assert list(cs.Ensemble(data).index) == IDS
    for data in (counted, tmp_path / "counted"):
        assert cs.Ensemble(data).index is None
        assert np.array_equal(cs.Ensemble(data), CODES)


def test_hive_keys_do_not_vote_and_later_columns_do(tmp_path):
    for site, part in [(2, FRAME[:100][["a", "b"]]), (10, FRAME[100:].astype({"a": "i1"}))]:
        (tmp_path / f"site={site}").mkdir()
        part.to_parquet(tmp_path / f"site={site}" / "0.parquet")
    (tmp_path / "README").write_text("Two sites.")
    ensemble = cs.Ensemble(tmp_path)
    assert ensemble.member_names == ("a", "b", "c")
    assert np.array_equal(ensemble.to_numpy()[:, :2], CODES[:, :2])
    assert (ensemble.member(2) < 0).tolist() == [True] * 100 + [False] * 140
    assert cs.Ensemble(tmp_path, columns=["site"]).member(0).tolist() == [0] * 100 + [1] * 140
