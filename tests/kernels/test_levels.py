"""Each CPU level, forced in a fresh process."""

from pathlib import Path

import pytest

from consensa import _kernels
from tests.helpers import printed, run

LABELS = """
    import zlib
    from bench.workloads import planted
    from bench.cases import EVERY_METHOD
    from tests.helpers import shaped
    for labels in (planted(30_000, 12, 7, 0.7, missing=0.05)[0], shaped(3000)[0]):
        for name in sorted(EVERY_METHOD.keys() - {"hgpa"}):
            print(zlib.crc32(EVERY_METHOD[name](labels, 7).labels))
        print(zlib.crc32(cs.consensus(labels).labels))
"""


@pytest.mark.kernel
def test_the_kernels_come_from_the_level_in_use():
    built = {
        path.name.partition(".")[0]
        for path in Path(_kernels.runtime.__file__).parents[1].glob("avx2/*")
    }
    for name in _kernels.__all__:
        folder = Path(getattr(_kernels, name).__file__).parent.name
        assert folder == (_kernels.level if name in built else "baseline")


@pytest.mark.parametrize("level", _kernels.LEVELS[:-1])
def test_the_kernel_tests_pass_at_the_narrower_levels(level):
    code = f"""
        import pytest
        assert cs.runtime_info()["cpu_level"] == {level!r}
        raise SystemExit(pytest.main(["-q", "-m", "kernel", "-p", "no:cacheprovider"]))
    """
    done = run(code, CONSENSA_CPU=level)
    assert done.returncode == 0, done.stdout


def test_labels_do_not_depend_on_the_level():
    assert len({tuple(printed(LABELS, CONSENSA_CPU=level)) for level in _kernels.LEVELS}) == 1


def test_an_unknown_level_is_refused():
    assert "CONSENSA_CPU" in run("cs.runtime_info()", CONSENSA_CPU="other").stderr
