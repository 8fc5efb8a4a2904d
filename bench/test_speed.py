"""pytest-benchmark suites: `pytest bench -k consensus`. Each case is one group, with its peers."""

from functools import lru_cache
from typing import Any

import pytest

from .cases import GROUPS, Case

RUNS = [
    pytest.param(group, case, name, id=f"{group}-{case.name}-{name}")
    for group, cases in GROUPS.items()
    for case in cases
    for name in (*case.ours, *case.peers)
]


@lru_cache(maxsize=1)
def made(make: Any) -> Any:
    return make()


@pytest.mark.parametrize(("group", "case", "name"), RUNS)
def test_speed(benchmark: Any, group: str, case: Case, name: str) -> None:
    function = case.ours.get(name) or case.peer(name)
    if function is None:
        pytest.skip(f"{name} is not installed")
    if (arguments := made(case.make)) is None:
        pytest.skip("CONSENSA_DATA is not set")
    benchmark.group = f"{group}: {case.name}"
    rounds = 15 if name in case.ours else 3
    assert benchmark.pedantic(function, arguments, rounds=rounds, warmup_rounds=1) is not None
