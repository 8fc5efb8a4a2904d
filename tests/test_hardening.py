"""The library in a hostile process: forks, threads, signals and scarce memory."""

import os
import signal
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import consensa as cs
from bench.workloads import singles
from consensa import _cgroups, _threads
from tests.helpers import every_method, planted, printed, run
from tests.methods.fitting import fitted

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


@pytest.mark.parametrize(
    ("own", "files", "expected"),
    [
        ("0::/a/b", {"cpu.max": "max 100", "a/cpu.max": "250 100", "a/b/cpu.max": "700 100"}, 3),
        (
            "3:cpu,cpuacct:/a",
            {"cpu/a/cpu.cfs_quota_us": "500", "cpu/a/cpu.cfs_period_us": "100"},
            5,
        ),
        ("0::/outside/the/container", {"cpu.max": "700 100"}, 7),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, os.cpu_count()),
    ],
)
def test_the_least_quota_of_nested_cgroups(own, files, expected, tmp_path, monkeypatch):
    for name, text in {"own": own, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(_cgroups, "_OWN", tmp_path / "own")
    monkeypatch.setattr(_cgroups, "_ROOT", tmp_path)
    assert _threads._cgroup_cpus.__wrapped__() == expected


@on_linux
@every_method
def test_a_forked_child_works(method):
    k = None if method == "majority_linkage" else 10
    code = f"""
        import multiprocessing
        from bench.workloads import planted
        labels = planted(50_000)[0]
        def job():
            return cs.consensus(labels, {k}, method={method!r}, n_threads=2).labels
        expected = job()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(np.array_equal(pool.apply_async(job).get(120), expected))
    """
    assert printed(code) == ["True"]


def longest_wait_for_a_signal(call, seconds):
    """Interrupt repeated calls after so long. CPU time ignores a busy machine."""
    beats = [time.thread_time()]

    def beat(*_):
        beats.append(time.thread_time())
        if beats[-1] > beats[0] + seconds:
            signal.setitimer(signal.ITIMER_PROF, 0)
            raise KeyboardInterrupt

    handler = signal.signal(signal.SIGPROF, beat)
    signal.setitimer(signal.ITIMER_PROF, 0.02, 0.02)
    try:
        while True:
            call()
    except KeyboardInterrupt:
        return np.diff(beats).max()
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)


@pytest.fixture(scope="module")
def noise():
    return np.random.default_rng(0).integers(30, size=(50_000, 150), dtype=np.uint8)


@on_linux
@unsanitized
@every_method
def test_ctrl_c_is_answered_and_leaves_the_method_working(method, noise):
    """A handler that runs is one that Ctrl-C could have used."""
    assert longest_wait_for_a_signal(lambda: fitted(noise, 200, method), 0.6) < 0.5
    assert fitted([[0, 0, 1], [0, 0, 1]], 2, method).labels.tolist() == [0, 0, 1]


@on_linux
@unsanitized
@pytest.mark.parametrize("call", [cs.metrics.pac, cs.median_partition])
def test_ctrl_c_is_answered_during_other_long_work(call, noise):
    assert longest_wait_for_a_signal(lambda: call(noise), 1.5) < 0.5


@on_linux
def test_ctrl_c_does_not_land_inside_leiden():
    """igraph calls `random` as it works, which here presses Ctrl-C."""
    pytest.importorskip("igraph")
    code = """
        import random, signal

        class Pressing(random.Random):
            def getrandbits(self, n):
                draws.append(signal.raise_signal(signal.SIGINT))
                return super().getrandbits(n)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        random.Random, draws = Pressing, []
        try:
            cs.make_ensemble(np.ones((30, 30)), "leiden")
        except KeyboardInterrupt:
            print(len(draws) > 1, signal.getsignal(signal.SIGINT) is signal.default_int_handler)
    """
    assert printed(code) == ["True", "True"]


@every_method
def test_work_and_memory_are_linear_in_the_samples(method, monkeypatch):
    """Work is what the kernels' callers declare, in order to get threads and chunks."""
    work, costs = [], []

    def counting(function, size):
        def counted(*arguments):
            work.append(size(*arguments))
            return function(*arguments)

        return counted

    spies = {
        "threads_for": (_threads.threads_for, int),
        "chunks": (_threads.chunks, lambda n, each: n * each),
    }
    for module in [module for name, module in sys.modules.items() if name.startswith("consensa.")]:
        for name, (function, size) in spies.items():
            if vars(module).get(name) is function:
                monkeypatch.setattr(module, name, counting(function, size))
    for n in (30_000, 120_000):
        labels = singles(n, 0.01)[0]
        work.clear()
        tracemalloc.start()
        fitted(labels, 10, method)
        costs.append([sum(work), tracemalloc.get_traced_memory()[1]])
        tracemalloc.stop()
    assert costs[0][0] > 30_000 * 20
    assert (np.divide(costs[1], costs[0]) < 4 * 1.5).all()


@pytest.mark.parametrize("method", [cs.hbgf, cs.lwea, cs.mcla, cs.mixture])
def test_memory_follows_the_input_with_very_many_members(method):
    labels, truth = planted(12_000, 1000, dtype=np.int8)
    tracemalloc.start()
    found = method(labels, 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert cs.metrics.adjusted_rand_score(found, truth) == 1
    assert peak < 30 * labels.nbytes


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
        for call in (lambda: cs.metrics.rand_score(ids, ids), lambda: cs.hbgf(wide, 9000)):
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
