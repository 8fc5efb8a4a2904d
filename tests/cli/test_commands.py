import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import consensa as cs
from tests.helpers import ari, planted

LABELS, TRUTH = planted(200, 4, 3)
FRAME = pd.DataFrame(LABELS, columns=list("abcd"))
X = np.random.default_rng(0).normal(size=(200, 6)) + 6 * np.tile(np.eye(3), 2)[TRUTH]


@pytest.fixture(autouse=True)
def files(scratch):
    FRAME.to_csv("runs.csv", index=False)
    FRAME.assign(kind=TRUTH).to_csv("known.csv", index=False)
    pd.DataFrame(X).to_csv("features.csv", index=False)


def table(done):
    return pd.read_csv(io.StringIO(done.stdout))


def test_as_a_real_process():
    command = [sys.executable, "-m", "consensa", "combine", "-"]
    done = subprocess.run(command, input=Path("runs.csv").read_bytes(), capture_output=True)
    assert done.stdout.splitlines()[0] == b"label,confidence"
    assert b"auto: 3 clusters" in done.stderr


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.csv.gz", "out.parquet", "out.npy"])
def test_output_formats(cli, name):
    cli(f"combine runs.csv -k 3 --method ivc --weights 3,1,1,0 -o {name}")
    if name.endswith("npy"):
        labels = np.load(name)
    elif name.endswith("parquet"):
        labels = pd.read_parquet(name)["label"]
    else:
        labels = pd.read_csv(name, sep="\t" if "tsv" in name else ",")["label"]
    assert np.array_equal(labels, cs.ivc(LABELS, 3, weights=[3, 1, 1, 0]))


def test_predict(cli):
    fitted = table(cli("combine runs.csv -k 3 --save-model model"))
    FRAME[list("dcba")].iloc[:2].assign(size=0.5).to_csv("new.csv", index=False)
    assert table(cli("predict model new.csv --drop size")).equals(fitted[:2])
    FRAME.rename(columns=str.upper).assign(size=X[:, 0]).to_csv("new.csv", index=False)
    assert table(cli("predict model new.csv")).equals(fitted)
    assert "damaged" in cli("predict runs.csv new.csv", status=2).stderr


def test_score(cli):
    scores = table(cli("score known.csv --truth kind --features features.csv")).set_index(
        "clustering"
    )
    assert scores.loc["b", "adjusted_rand"] == pytest.approx(ari(TRUTH, FRAME.b))
    assert scores.loc["b", "davies_bouldin"] == pytest.approx(
        cs.metrics.davies_bouldin_score(X, FRAME.b)
    )
    assert list(table(cli("score runs.csv --metric purity"))) == ["clustering", "purity"]


def test_compare(cli):
    done = cli("compare known.csv -k 3 --truth kind --features features.csv --method ivc,hbgf")
    assert "4 members" in done.stderr
    assert table(done)["ari"][1] == pytest.approx(ari(TRUTH, cs.hbgf(LABELS, 3)))


def test_sites(cli):
    frame = pd.DataFrame(X, columns=list("uvwxyz")).assign(who=[f"{i:03}" for i in range(200)])
    frame[["who", "u", "v", "w"]].to_csv("north.csv", index=False)
    frame[["x", "y", "z", "who"]].iloc[:20:-1].to_csv("south.csv", sep=";", decimal=",")
    for site in ("north", "south"):
        cli(f"site {site}.csv -k 3 --id who -o {site}")
    done = cli("combine north south -k 3")
    assert "south: weight 1.000" in done.stderr
    assert done.stdout.splitlines()[8].startswith("007,")
    assert ari(table(done)["label"], TRUTH) == 1
    assert "only with other reports" in cli("combine north runs.csv", status=2).stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("combine absent.csv", "absent.csv: No such file"),
        ("combine runs.csv -k 0", "-k"),
        ("combine runs.csv -o runs.csv", "would replace"),
        ("combine runs.csv -o nowhere/out.csv --save-model model", "nowhere/out.csv"),
        ("combine runs.csv runs.csv", "twice"),
        ("combine features.csv", "features"),
        ("compare runs.csv --method best", "'best'"),
        ("score runs.csv --truth z", "no column 'z'"),
        ("site features.csv -k 2 -o report", "--id"),
    ],
)
def test_bad_input_changes_no_file(cli, scratch, line, message):
    before = {path: path.read_bytes() for path in scratch.iterdir()}
    assert message in cli(line, status=2).stderr
    assert {path: path.read_bytes() for path in scratch.iterdir()} == before


IDS = [f"c{i}" for i in range(200)]


def test_scores_are_those_of_the_functions(cli):
    weights = np.arange(200) % 7 + 0.5
    sparse = np.where(np.arange(200) < 20, TRUTH, -1)
    pd.DataFrame({"kind": TRUTH, "b": FRAME.b, "few": sparse, "w": weights}).to_csv("x.csv")
    b, few = table(cli("score x.csv --drop w --features features.csv")).to_dict("records")
    assert few["purity"] == cs.metrics.purity(TRUTH, sparse) == few["coverage"] == 0.1
    assert b["bcubed_f1"] == pytest.approx(cs.metrics.bcubed(TRUTH, FRAME.b).f1)
    assert b["pair_recall"] == pytest.approx(cs.metrics.pair_scores(TRUTH, FRAME.b).recall)
    assert b["element_centric"] == pytest.approx(cs.metrics.element_centric(TRUTH, FRAME.b).mean())
    assert b["silhouette"] == pytest.approx(cs.metrics.silhouette_score(X, FRAME.b))
    b, few = table(cli("score x.csv --sample-weight w --metric purity --unlabelled drop")).purity
    assert b == pytest.approx(cs.metrics.purity(TRUTH, FRAME.b, sample_weight=weights))
    assert few == 1


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ("--loss vi", {"method": "median_partition", "loss": "vi"}),
        ("--method majority_linkage", {"method": "majority_linkage"}),
        ("--min-support 0.6", {"min_support": 0.6}),
    ],
)
def test_options_reach_the_method(cli, options, keywords):
    labels = np.where(np.random.default_rng(0).random(LABELS.shape) < 0.3, -1, LABELS)
    pd.DataFrame(labels, columns=list(FRAME)).to_csv("x.csv", index=False)
    found = table(cli(f"combine x.csv {options}"))["label"]
    assert np.array_equal(found, cs.consensus(labels, **keywords))


def test_features_and_graph_join_by_id(cli):
    FRAME.assign(cell=IDS).to_csv("x.csv", index=False)
    pd.DataFrame(X, IDS).add_prefix("x").rename_axis("barcode")[::-1].to_csv("f.tsv", sep="\t")
    found = table(cli("combine x.csv --id cell -k 3 --features f.tsv"))["label"]
    assert np.array_equal(found, cs.consensus(LABELS, 3, features=X))

    edges = np.column_stack(np.nonzero(np.triu(np.abs(X[:, None] - X).sum(axis=2) < 6, 1)))
    expected = cs.consensus(LABELS, 3, graph=edges)
    named = pd.DataFrame(np.array(IDS)[edges], columns=["source", "target"]).assign(weight=1.0)
    named.to_csv("g.csv")
    named.to_parquet("g.parquet")
    named.to_csv("g.txt", sep="\t", header=False, index=False)
    np.savetxt("rows.txt", edges, "%d")
    lines = [f"x.csv --id cell --graph g.{suffix}" for suffix in ("csv", "parquet", "txt")]
    for line in [*lines, "runs.csv --graph rows.txt"]:
        assert np.array_equal(table(cli(f"combine {line} -k 3"))["label"], expected)
    assert "not a sample's id" in cli("combine x.csv --id cell --graph rows.txt", status=2).stderr


def test_previous_names_carry_over(cli):
    FRAME.assign(cell=IDS).to_csv("x.csv", index=False)
    names = np.array(["B cell", "=T", "NK"])[TRUTH]
    pd.DataFrame({"who": IDS, "kind": names})[:20:-1].to_csv("old.csv", index=False)
    line = "combine x.csv --id cell -k 3 --previous"
    cli(f"{line} old.csv -o out.csv --save-model m")
    first = pd.read_csv("out.csv")
    assert np.mean(first["label"].str.lstrip("'") == names) > 0.8
    for again in (f"{line} out.csv", f"{line} m", "predict m x.csv --id cell"):
        assert table(cli(again)).equals(first)


def test_select_k(cli):
    genes = pd.DataFrame(X[:60].T, columns=IDS[:60], index=["BID", *"vwxyz"]).rename_axis("gene")
    Path("x.tsv").write_text("#1.2\n6\t60\n" + genes.to_csv(sep="\t"))
    assert "--samples-in-columns" in cli("select-k x.tsv", status=2).stderr
    line = "select-k x.tsv --samples-in-columns -k 2-3,5 --resamples 10 --progress"
    done = cli(f"{line} --table k.csv --labels-by-k --plot k.png --save-model m")
    assert table(done)["id"].tolist() == IDS[:60]
    assert ari(table(done)["label"], TRUTH[:60]) == 1
    assert pd.read_csv("k.csv")["k"].tolist() == [2, 3, 5]
    assert "100%" in done.stderr
    assert Path("k.png").read_bytes().startswith(b"\x89PNG")
    genes[::-1].T.to_csv("new.csv")
    assert table(cli("predict m new.csv")).equals(table(done)[["id", "label"]])
    assert table(done)["k2"].nunique() == 2


def test_a_picture_of_the_consensus(cli):
    cli("combine runs.csv -k 3 --plot out.svg")
    assert "co-association" in Path("out.svg").read_text()
