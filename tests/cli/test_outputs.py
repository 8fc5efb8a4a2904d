"""What the commands write has its suffix's format, reads back, and replaces nothing by accident."""

import gzip
import io
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.helpers import planted, same_partition

LABELS, TRUTH = planted(60, 4, 3, 0.1)
FRAME = pd.DataFrame(LABELS, columns=list("abcd"))
SUFFIXES = [".csv", ".tsv", ".csv.gz", ".TSV.gz", ".parquet"]


def read(name):
    if name.endswith(".parquet"):
        return pd.read_parquet(name)
    return pd.read_csv(name, sep="\t" if "tsv" in name.lower() else ",")


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("line", ["score x.csv", "compare x.csv -k 3 --method ivc,mcla"])
def test_scores_honour_the_suffix(cli, line, suffix):
    FRAME.to_csv("x.csv", index=False)
    expected = pd.read_csv(io.StringIO(cli(line).stdout)).drop(columns="seconds", errors="ignore")
    cli(f"{line} -o out{suffix}")
    pd.testing.assert_frame_equal(read(f"out{suffix}")[list(expected)], expected, check_dtype=False)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    "form", ["{}", "0{}", "D{};P1", "a|{}|b", "={}", 'a, "{}"', "a\n{}", "a\t{}"]
)
def test_labels_read_back(cli, suffix, form):
    named = FRAME.assign(cell=[form.format(i) for i in range(60)])
    named.to_csv("x.csv", index=False)
    named[["cell"]].assign(kind=TRUTH)[::-1].to_csv("truth.csv", index=False)
    cli(f"combine x.csv -k 3 --id cell -o out{suffix}")
    done = cli(f"score truth.csv out{suffix} --id cell --metric purity")
    assert "60 samples" in done.stderr
    assert pd.read_csv(io.StringIO(done.stdout))["purity"][0] > 0.95
    assert (read(f"out{suffix}")["id"].dtype.kind == "i") == (form == "{}") or form == "0{}"


def test_in_a_result_minus_one_is_always_no_label(cli):
    Path("out.csv").write_text("label,confidence\n1,1\n1,1\n-1,0\n-1,0\n")
    Path("truth.csv").write_text("kind\n0\n0\n1\n1\n")
    assert cli("score truth.csv out.csv --metric purity").stdout.endswith("label,0.5,0.5\n")


@pytest.mark.parametrize("text", ["=3+3", "\t=3+3", " =3+3", "\xa0@A1", "-A1"])
def test_text_stays_text_in_a_spreadsheet(cli, text):
    FRAME.set_axis([text, *(f"c{i}" for i in range(59))]).rename(columns={"b": text}).to_parquet(
        "x.parquet"
    )
    for line in ("combine x.parquet -k 3", "score x.parquet"):
        assert cli(line).stdout.splitlines()[1].startswith(f"'{text},")


def test_a_gzipped_report(cli):
    FRAME.assign(cell=range(60)).to_csv("x.csv", index=False)
    cli("site x.csv -k 3 --id cell -o north.json.gz")
    assert gzip.decompress(Path("north.json.gz").read_bytes()).startswith(b"{")
    assert "60 samples" in cli("combine north.json.gz -k 3").stderr


@pytest.mark.parametrize(
    "line",
    [
        "combine x.csv --id cell --save-model old -o out.npy",
        "combine x.csv --id cell --save-model old -o .",
        "combine x.csv --id cell --save-model old -o out.xlsx",
        "combine x.csv --id cell --save-model old -o old",
        "combine x.csv --id cell --save-model old --plot picture.txt",
        "combine x.csv --id cell --save-model old -o locked.csv",
        pytest.param(
            "combine x.csv --id cell --save-model old -o /dev/full",
            marks=pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full"),
        ),
        "score x.csv --id cell -o out.npy",
        "site x.csv -k 3 --id cell -o out.parquet",
    ],
)
def test_a_failed_command_has_replaced_nothing(cli, scratch, line):
    FRAME.assign(cell=range(60)).to_csv("x.csv", index=False)
    for name in ("old", "locked.csv"):
        Path(name).write_text("old")
    os.chmod("locked.csv", 0o444)
    before = {path: path.read_bytes() for path in scratch.iterdir()}
    cli(line, status=2)
    assert {path: path.read_bytes() for path in scratch.iterdir()} == before


def test_standard_input_is_an_input_too(scratch):
    FRAME.to_csv("x.csv", index=False)
    with open("x.csv") as file:
        command = [sys.executable, "-m", "consensa", "combine", "-", "-o", "x.csv"]
        assert subprocess.run(command, stdin=file, capture_output=True).returncode == 2
    assert read("x.csv").equals(FRAME)


def test_many_rows_are_written_whole_and_in_order(cli):
    labels, truth = planted(600_001, 3, 4, 0)
    pd.DataFrame(labels, columns=list("abc")).to_parquet("x.parquet")
    cli("combine x.parquet -k 4 -o out.csv")
    assert same_partition(read("out.csv")["label"], truth)
