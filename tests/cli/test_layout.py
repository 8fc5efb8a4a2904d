"""First lines that could be a title, a header or a sample."""

from pathlib import Path

import pytest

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
