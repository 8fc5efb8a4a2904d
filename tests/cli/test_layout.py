"""First lines that could be a title, a header or a sample."""

from pathlib import Path

import pandas as pd
import pytest

import consensa as cs

WORDS = "mono\ndc\nT naive\n" * 8


@pytest.mark.parametrize(
    "text", ["kmeans\nNK\n" + WORDS, "c0,c1\n" + "c0,c0\nc1,c1\nc2,c2\nc1,c0\n" * 6]
)
def test_an_unclear_first_line_is_a_question(cli, text):
    Path("f.csv").write_text(text)
    assert "--no-header" in cli("combine f.csv -k 2", status=2).stderr
    n_samples = text.count("\n") - 1
    assert f"Read {n_samples} samples" in cli("combine f.csv -k 2 --header").stderr


@pytest.mark.parametrize("text", ["Runs\n\nkmeans\n" + WORDS, "Runs\nkmeans\n" + "0\n1\n2\n" * 8])
def test_a_title_over_one_column_is_told_by_a_gap_or_by_numbers(cli, text):
    Path("f.csv").write_text(text)
    assert "Read 24 samples" in cli("combine f.csv -k 2").stderr


def test_labels_that_differ_by_leading_zeros_stay_apart(cli):
    Path("f.csv").write_text("a,b\n" + "1,1\n01,01\n001,001\n" * 8)
    assert "3 clusters" in cli("combine f.csv").stderr


def test_a_results_frame_is_one_clustering(cli):
    frame = pd.DataFrame({"a": [0, 1, 2] * 8, "b": [0, 1, 2] * 8}).rename(index="s{}".format)
    cs.ivc(frame.rename_axis("cell"), 3).to_frame().to_csv("result.csv")
    frame.rename_axis("cell").to_csv("f.csv")
    assert "3 members" in cli("combine f.csv result.csv --id cell").stderr
