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
