import os

import pytest

os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path
