import os

import pytest

from consensa import _kernels

os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(params=_kernels.LEVELS)
def cpu_level(request):
    before = _kernels.level
    _kernels.use_level(request.param)
    yield request.param
    _kernels.use_level(before)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path
