"""Tables as people save them give the clean table's result, or a message that names the cause."""

import gzip
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import consensa as cs
from tests.helpers import planted

LABELS = planted(60, 5, 3, 0.2, seed=1)[0] + 1
FRAME = pd.DataFrame(LABELS, columns=list("abcde"))
CLEAN = FRAME.to_csv(index=False, lineterminator="\n")
HEAD, BODY = CLEAN.split("\n", 1)
IDS = [f"{i:03}" for i in range(60)]
WORDS = FRAME.map({1: "B cell", 2: "T, naive", 3: "NK"}.get)

SAME = {
    "clean": CLEAN,
    "pandas index": FRAME.to_csv(),
    "pandas index, saved twice": pd.read_csv(io.StringIO(FRAME.to_csv())).to_csv(),
    "pandas numeric names": pd.DataFrame(LABELS).to_csv(index=False),
    "pandas numeric names and index": pd.DataFrame(LABELS).to_csv(),
    "resolutions as names": "0.1,0.5,1,1.5,2\n" + BODY,
    "seeds as names": "42,7,1234,99,3\n" + BODY,
    "R write.csv": FRAME.set_axis(range(1, 61)).to_csv(quoting=1),
    "R write.table": FRAME.set_axis(range(1, 61)).to_csv(sep=" ", index_label=False, quoting=2),
    "numpy savetxt": "\n".join(" ".join(f"{x:.18e}" for x in row) for row in LABELS),
    "no header": BODY,
    "words": WORDS.to_csv(index=False),
    "words, no header": WORDS.to_csv(index=False, header=False),
    "words under a title": "Cell types,,,,\n" + WORDS.to_csv(index=False),
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": FRAME.astype(float).to_csv(index=False, sep=";", decimal=","),
    "tabs": CLEAN.replace(",", "\t"),
    "3.0 beside 3": CLEAN.replace("3,", "3.0,", 20),
    "padding": CLEAN.replace(",", " , "),
    "blank rows": "\n \n"
    + CLEAN.replace("\n", "\n\n", 3).replace("\n1", "\n,,,,\n1", 2)
    + " \n,,,,\n",
    "title": "Clusterings, March\n\n" + CLEAN,
    "padded title": "Clusterings,,,,\n,,,,\n" + CLEAN,
    "title, no header": "Clusterings,,,,\n" + BODY,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "hard spaces": WORDS.to_csv(index=False).replace("B c", "B\xa0c", 9),
    "repeated names": "a,a,b,b,b\n" + BODY,
}


def table(done):
    return pd.read_csv(io.StringIO(done.stdout), dtype={"id": str}, keep_default_na=False)


def check(done, labels=LABELS):
    expected = cs.consensus(labels, 3)
    assert "60 samples and 5 members" in done.stderr
    assert table(done)["label"].tolist() == expected.labels.tolist()
    assert np.allclose(table(done)["confidence"], expected.confidence, atol=1e-6)


@pytest.mark.parametrize("form", SAME)
def test_same_result(cli, form):
    Path("x.csv").write_bytes(SAME[form].encode())
    done = cli("combine x.csv -k 3")
    check(done)
    assert list(table(done)) == ["label", "confidence"]


@pytest.mark.parametrize("mark", ["", "NA", "nan", "#N/A", "-1", " "])
def test_missing_labels(cli, mark):
    labels = np.where(np.random.default_rng(0).random(LABELS.shape) < 0.2, -1, LABELS)
    Path("x.csv").write_text(
        pd.DataFrame(labels, columns=list(FRAME)).to_csv(index=False).replace("-1", mark)
    )
    check(cli("combine x.csv -k 3"), labels)


def test_other_formats(cli):
    Path("x.gz").write_bytes(gzip.compress(CLEAN.encode()))
    Path("wide.csv").write_text(FRAME.T.to_csv())
    Path("old.csv").write_bytes(CLEAN.replace("a", "ä").encode("cp1252"))
    FRAME.set_axis(IDS).to_parquet("x.parquet")
    np.save("x.npy", LABELS)
    np.save("wide.npy", LABELS.T)
    lines = ["x.gz", "x.parquet", "x.npy", "x.npy --columns 1,2,3,4,5", "old.csv --encoding cp1252"]
    for line in [*lines, "wide.npy --members-in-rows", "wide.csv --members-in-rows", "-"]:
        check(cli(f"combine {line} -k 3", stdin=CLEAN))


def test_ids_come_back_as_typed(cli):
    ids = [*IDS[:-5], "1e3", "NA", 'a,"b"', "-5", "=1+1"]
    FRAME.assign(cell=ids).to_csv("x.csv")
    FRAME.set_axis(ids).to_csv("rownames.csv")
    assert table(cli("combine x.csv -k 3 --id cell --raw-ids"))["id"].tolist() == ids
    assert table(cli("combine rownames.csv -k 3"))["id"].tolist() == [*ids[:-1], "'=1+1"]
    cli("combine x.csv -k 3 --id cell -o out.csv")
    assert "60 samples" in cli("score out.csv x.csv --id cell").stderr


def test_files_join_by_id(cli):
    named = FRAME.assign(cell=IDS)
    named[["cell", "a", "b"]].to_csv("one.csv")
    named[["c", "cell", "d", "e"]].iloc[:4:-1].rename(columns={"c": "a"}).to_csv(
        "two.tsv", sep="\t"
    )
    labels = LABELS.copy()
    labels[:5, 2:] = -1
    done = cli("combine one.csv two.tsv --id cell -k 3")
    check(done, labels)
    assert "two.tsv: lacks 5 of the ids" in done.stderr


def test_choosing_columns(cli):
    FRAME.assign(size=0.5, **{"x,y": 7}).to_csv("x.csv", index=False)
    check(cli("combine x.csv -k 3 --columns a,b,c --columns d,e"))
    check(cli("combine x.csv -k 3 --drop size --drop x,y"))


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", "", "empty"),
        (HEAD, "", "no samples"),
        (FRAME.assign(cell=IDS).to_csv(index=False), "", "--id 'cell'"),
        (FRAME.to_csv(header=False), "", "looks like ids"),
        (FRAME.assign(cell=["x", *IDS[1:-1], "x"]).to_csv(), "--id cell", "duplicate id 'x'"),
        (FRAME.assign(cell=["", *IDS[1:]]).to_csv(), "--id cell", "no id in sample row 1"),
        (CLEAN, "--id cell", "no column 'cell'"),
        (CLEAN, "--drop z", "'z'"),
        (FRAME.iloc[:, :3].to_csv(index=False, header=[1, 2, 3]), "", "--no-header"),
        (CLEAN + "1,2\n", "", "has 2 cells"),
        (f"{HEAD}\n-,-,-,-,-\n{BODY}", "", "line 2"),
        (CLEAN + CLEAN, "", "second header"),
        (CLEAN + "Source: lab,,,,\n", "", "'Source: lab'"),
        (CLEAN + "1,2,3,1,0.5\n", "", "0.5"),
        (CLEAN + ",,,,\n1,,1,1,1\n", "", "--blank-rows"),
        (FRAME.T.to_csv(), "", "--members-in-rows"),
        (CLEAN.encode("utf-16"), "", "--encoding"),
        (gzip.compress(CLEAN.encode())[:-30], "", "x.csv"),
        (b"PK\x03\x04", "", "workbook"),
        ('{"format": 1}', "", "site report"),
    ],
)
def test_refusals(cli, content, options, message):
    Path("x.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    Path("out.csv").write_text("old")
    assert message in cli(f"combine x.csv -k 3 -o out.csv {options}", status=2).stderr
    assert Path("out.csv").read_text() == "old"
