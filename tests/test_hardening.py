"""The library in a hostile process: forks, threads, signals and scarce memory."""

import os
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import consensa as cs
from tests.helpers import planted, printed, run

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals and rlimits")
unsanitized = pytest.mark.skipif(
    "ASAN_OPTIONS" in os.environ, reason="needs plain memory and speed"
)


def test_the_main_job_loads_numpy_alone():
    code = """
        import sys
        cs.consensus([[0, 0, 1, 1], [0, 1, 1, 1]]).confidence
        print(*{"scipy", "sklearn", "pandas", "narwhals", "tqdm", "pyarrow"} & set(sys.modules))
    """
    assert printed(code) == []


@pytest.mark.parametrize(
    ("module", "call", "extra"),
    [
        ("sklearn", "cs.LabelConsensus", "sklearn"),
        ("mtkahypar", "cs.hgpa([[0, 1]])", "partition"),
        ("matplotlib", "cs.plot.splits({1: [0]})", "plot"),
        ("click", "import consensa.cli; consensa.cli.main()", "cli"),
    ],
)
def test_a_missing_extra_is_named(module, call, extra):
    done = run(f"import sys; sys.modules[{module!r}] = None; {call}")
    assert f'".[{extra}]"' in done.stderr.splitlines()[-1]


def test_threadpoolctl_limits_the_threads():
    cs.runtime_info()
    with threadpool_limits(1):
        assert cs.runtime_info()["n_threads"] == 1


def test_many_threads_call_at_once():
    ensemble = cs.Ensemble(planted(60_000, redrawn=0.6)[0])
    methods = ["auto", "ivc", "majority_vote", "hbgf"] * 4
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda name: cs.consensus(ensemble, 10, method=name).labels, methods))
    for name, labels in zip(methods, found, strict=True):
        assert np.array_equal(labels, cs.consensus(ensemble, 10, method=name))


@on_linux
def test_a_forked_child_works():
    code = """
        import multiprocessing
        from bench.workloads import planted
        labels = planted(200_000)[0]
        def job(_):
            return cs.ipvc(labels, 10, n_threads=2).labels
        expected = job(0)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(*(np.array_equal(found, expected) for found in pool.map(job, range(2))))
    """
    assert printed(code) == ["True", "True"]


@on_linux
@unsanitized
@pytest.mark.parametrize(
    "call",
    ["cs.ipvc(labels, 500, n_init=99)", "cs.metrics.pac(labels)", "cs.median_partition(labels)"],
)
def test_signals_are_answered_during_long_work(call):
    """A handler that runs is one that Ctrl-C could have used. CPU time ignores a busy machine."""
    code = f"""
        import signal, time
        labels = np.random.default_rng(0).integers(30, size=(50_000, 150), dtype=np.uint8)
        beats = [time.thread_time()]
        def beat(*_):
            beats.append(time.thread_time())
            if beats[-1] > beats[0] + 1.5:
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise KeyboardInterrupt
        signal.signal(signal.SIGALRM, beat)
        signal.setitimer(signal.ITIMER_REAL, 0.02, 0.02)
        try:
            while True:
                {call}
        except KeyboardInterrupt:
            print(np.diff(beats).max())
    """
    assert float(printed(code)[0]) < 0.5


@on_linux
@unsanitized
def test_a_failed_allocation_and_a_size_past_the_limits():
    code = """
        import resource
        ids = np.arange(30_000_000) * 3
        wide = np.random.default_rng(0).integers(20_000, size=(200_000, 20))
        cs.ipvc(wide % 3, 3), cs.metrics.rand_score(ids[:9], ids[:9])
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 400_000_000, -1))
        for call in (lambda: cs.metrics.rand_score(ids, ids), lambda: cs.ipvc(wide, 9000)):
            try:
                call()
            except MemoryError as error:
                print("limit" in str(error))
        print(cs.ipvc([[0, 0, 1]], 2).n_clusters)
    """
    assert printed(code) == ["False", "True", "2"]


@unsanitized
def test_more_than_2_to_the_31_labels():
    n, m = 2**21 + 3, 1024
    truth = (np.arange(n) >= n - 2).astype(np.uint8)
    assert np.array_equal(cs.ivc(np.broadcast_to(truth[:, None], (n, m)), 2).labels, truth)


@pytest.mark.parametrize("method", ["ivc", "ipvc", "majority_vote", "auto"])
@pytest.mark.parametrize("order", "CF")
def test_peak_memory(method, order):
    labels = np.asarray(planted(400_000)[0], order=order)
    cs.consensus(labels[:99], 10, method=method)
    tracemalloc.start()
    cs.consensus(labels, 10, method=method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= 2 * labels.size + 24 * len(labels)


def test_unaligned_and_swapped_arrays():
    labels = planted(1000)[0]
    unaligned = np.frombuffer(b"x" + labels.tobytes(), np.int64, offset=1).reshape(labels.shape)
    for data in (unaligned, labels.astype(">i4")):
        assert np.array_equal(cs.ivc(data, 10), cs.ivc(labels, 10))
        assert cs.metrics.pair_counts(*data.T[:2]) == cs.metrics.pair_counts(*labels.T[:2])
