"""Tables as people save them give the clean table's result, or a message that names the cause."""

import gzip
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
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
        (CLEAN + '1,1,1,1,"1\n' + BODY, "", "never closed"),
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


@pytest.mark.parametrize("name", ["x.tsv", "x.txt", "x.csv"])
@pytest.mark.parametrize("form", ["D{};P1", "RL|S{}|C10", "{},a;b", "T {}"])
@pytest.mark.parametrize("header", [True, False])
def test_marks_in_cells_do_not_part_them(cli, name, form, header):
    separator = "," if name == "x.csv" else "\t"
    FRAME.map(form.format).to_csv(name, sep=separator, index=False, header=header)
    check(cli(f"combine {name} -k 3"))


@pytest.mark.parametrize("name", ["x.tsv", "x.csv"])
@pytest.mark.parametrize("form", ["D{};P1", "RL|S{}|C10", "{};1"])
def test_one_column_is_not_parted(cli, name, form):
    FRAME[["a"]].map(form.format).to_csv(name, index=False)
    assert "60 samples and 1 members" in cli(f"combine {name}").stderr


@pytest.mark.parametrize(
    "names",
    [("1.1", "1.10", "1.2.1"), ("1.1", "1.10", "1.2"), ("1E2", "10E1", "100"), ("1", "01", "x")],
)
def test_labels_are_text_unless_all_are_whole_numbers(cli, names):
    FRAME.map(lambda label: names[label - 1]).to_csv("x.csv", index=False)
    check(cli("combine x.csv -k 3"))


def test_a_model_knows_its_labels_whatever_stands_beside_them(cli):
    texts = FRAME.map({1: "1.0", 2: "1.1", 3: "2"}.get)
    texts.to_csv("x.csv", index=False)
    fitted = table(cli("combine x.csv -k 3 --save-model m"))
    whole = (texts != "1.1").all(axis=1)
    texts[whole].to_csv("new.csv", index=False)
    assert table(cli("predict m new.csv")).equals(fitted[whole].reset_index(drop=True))
    cs.consensus(FRAME.astype(str), 3).save("python.npz")
    Path("clean.csv").write_text(CLEAN)
    check(cli("predict python.npz clean.csv"))


def test_missing_labels_follow_the_library(cli):
    labels = np.column_stack([np.where(LABELS[:, 0] == 1, 1, -1), LABELS[:, 1:]])
    labels[:6, 1] = -2, -3, -2, -3, -1, -1
    pd.DataFrame(labels, columns=list(FRAME)).to_csv("x.csv", index=False)
    check(cli("combine x.csv -k 3"), labels)
    FRAME.astype(object).mask(labels < -1, 99).replace(1, "1.0").to_csv("x.csv", index=False)
    check(cli("combine x.csv -k 3 --missing 99"), np.where(labels < -1, -1, LABELS))


@pytest.mark.parametrize("ids", [[f"c{i}" for i in range(60)], IDS, list(range(100, 160))])
@pytest.mark.parametrize(
    ("header", "options"),
    [
        (True, "--id cell"),
        (True, "--id barcode --id cell"),
        (True, "--id one:cell,two:barcode"),
        (False, "--id one:1"),
        (False, "--id one:1 --id two:4"),
    ],
)
def test_id_columns_need_not_share_a_name(cli, ids, header, options):
    FRAME.assign(cell=ids)[["cell", "a", "b"]].to_csv("one.csv", index=False, header=header)
    FRAME.assign(barcode=ids).iloc[::-1, 2:].to_csv("two.csv", index=False, header=header)
    done = cli(f"combine one.csv two.csv -k 3 {options} {'' if header else '--no-header'}")
    check(done)
    assert table(done)["id"].tolist() == list(map(str, ids))


def test_text_that_all_files_share_is_their_ids(cli):
    named = FRAME.assign(cell=[f"c{i}" for i in range(60)])
    named[["cell", "a", "b"]].to_csv("one.csv", index=False, header=False)
    named.iloc[::-1, 2:].to_csv("two.csv", index=False, header=False)
    check(cli("combine one.csv two.csv -k 3"))


@pytest.mark.parametrize("second", [list("vwxyz"), [10, 20, 30, 40, 50], [3, 3, 2, 1, 3]])
def test_members_in_rows_with_two_columns_of_names(cli, second):
    wide = FRAME.set_axis([f"s{i}" for i in range(60)]).T.assign(k=second)
    wide.rename_axis("method").set_index("k", append=True).to_csv("x.csv")
    done = cli("combine x.csv -k 3 --members-in-rows")
    check(done)
    assert table(done)["id"][0] == "s0"


def test_a_sample_that_could_be_names_is_asked_about(cli):
    FRAME.set_axis(["control", *IDS[1:]]).iloc[[0, *range(2, 60), 1]].assign(
        **{name: [1, *[1] * 9, *[2] * 50] for name in FRAME}
    ).T.to_csv("x.csv")
    assert "--name-columns" in cli("combine x.csv --members-in-rows", status=2).stderr
    assert "60 samples" in cli("combine x.csv --members-in-rows --name-columns 1").stderr


def test_very_long_rows(cli):
    np.savetxt("x.csv", np.tile(LABELS, (1200, 1)).T, "%d", ",")
    assert "72,000 samples and 5 members" in cli("combine x.csv -k 3 --members-in-rows").stderr


def test_record_linkages(cli):
    entities = np.arange(300) * 9 // 10
    frame = pd.DataFrame({name: [f"e{x}" for x in entities] for name in "abc"})
    for header in (True, False):
        frame.to_csv("x.csv", index=False, header=header)
        labels = table(cli("combine x.csv --method majority_linkage"))["label"]
        assert cs.metrics.adjusted_rand_score(labels, entities) == 1


def test_a_long_table(cli):
    long = FRAME.assign(cell=IDS).melt("cell", var_name="run", value_name="cluster")
    long.to_csv("x.csv", index=False)
    long[:100].to_csv("one.csv")
    long[100:].to_parquet("two.parquet")
    for options in ("", "--id cell"):
        assert "--long" in cli(f"combine x.csv {options}", status=2).stderr
    for line in (
        "combine x.csv -k 3 --save-model m",
        "combine one.csv two.parquet -k 3",
        "predict m x.csv",
    ):
        done = cli(f"{line} --long cell,run,cluster")
        check(done)
        assert table(done)["id"].tolist() == IDS


def test_a_parquet_folder(cli):
    Path("x/week=1").mkdir(parents=True)
    for part in range(12):
        FRAME.set_axis(IDS)[5 * part : 5 * part + 5].to_parquet(f"x/week=1/part.{part}.parquet")
    done = cli("combine x/ -k 3")
    check(done)
    assert table(done)["id"].tolist() == IDS
    assert "would replace" in cli("combine x -o x/week=1/part.0.parquet", status=2).stderr


@pytest.mark.parametrize(
    ("index", "first"),
    [
        (pd.Index(IDS, name="cell"), "000"),
        (pd.RangeIndex(40, 100), "40"),
        (pd.MultiIndex.from_product([["a", "b"], range(30)]), "a|0"),
    ],
)
def test_the_index_in_parquet_names_the_samples(cli, index, first):
    FRAME.set_axis(index).to_parquet("x.parquet")
    done = cli("combine x.parquet -k 3")
    check(done)
    assert table(done)["id"][0] == first


def test_patterns_choose_columns(cli):
    FRAME.add_prefix("leiden_").assign(n_counts=range(60), leiden_old=1).to_csv("x.csv")
    check(cli("combine x.csv -k 3 --columns leiden_* --drop *_old"))
    assert "'louvain*'" in cli("combine x.csv --columns louvain*", status=2).stderr


@pytest.mark.parametrize("separator", ",;|\t")
@pytest.mark.parametrize("title", ["", "My runs\n\n"])
@pytest.mark.parametrize("header", [False, list("abcde"), [0.2, 0.4, 0.6, 0.8, 1.0]])
def test_layouts_of_words(cli, separator, title, header):
    Path("x.txt").write_text(title + WORDS.to_csv(sep=separator, index=False, header=header))
    check(cli("combine x.txt -k 3"))


def test_a_title_above_a_single_column(cli):
    Path("x.csv").write_text("My run\n\n" + FRAME[["a"]].to_csv(index=False))
    assert "60 samples" in cli("combine x.csv").stderr


@pytest.mark.filterwarnings("default::consensa.ConsensusWarning")
def test_a_label_that_looks_mistyped_is_pointed_out(cli):
    Path("x.csv").write_text(WORDS.to_csv(index=False).replace("B cell", "b cell.", 1))
    assert "'b cell.' once" in cli("combine x.csv -k 3").stderr


def test_text_in_parquet_is_taken_as_it_stands(cli):
    regions = FRAME.map({1: "NA", 2: "EU", 3: "1.0"}.get)
    pq.write_table(pa.table({name: list(regions[name]) for name in regions}), "x.parquet")
    check(cli("combine x.parquet -k 3 --save-model m"))
    check(cli("predict m x.parquet"))
