"""Seeds, and the first look at how the members err."""

import numpy as np
import pytest

import consensa as cs
from bench.workloads import dependent
from consensa import _kernels, _tuning
from consensa._data.pairs import Pairs
from consensa._fit.glance import Glance
from consensa._fit.starts import seeded_partition
from consensa._threads import thread_limit
from tests import reference
from tests.helpers import ari, coreset_of, messy, planted


@pytest.mark.kernel
@pytest.mark.parametrize("seed", range(3))
def test_strays_and_rank_by_their_definitions(seed):
    block, k = coreset_of(messy(seed, 120)).block, 5
    clusters = np.random.default_rng(seed).integers(k, size=len(block), dtype=np.int32)
    cells, starts = block.count(clusters, k).cells, block.vocabulary.starts
    tables = np.split(cells.dense(k, len(block.vocabulary)), starts[1:-1], axis=1)
    filled = expected = strays = 0
    for row in (row for table in tables for row in table):
        if n := row.sum() - row.max():
            others = len(row) - 1
            filled += np.count_nonzero(row) - 2
            expected += others * (1 - (1 - 1 / others) ** n) - 1
            strays += n
    found = _kernels.latent.stray_cells(*cells, starts, k, 1)
    assert np.allclose(found, [filled, expected, strays])

    def rank(table):
        a, b = table.sum(axis=1, keepdims=True), table.sum(axis=0)
        return (table * (table - 1) / (np.maximum(a, b) * (np.minimum(a, b) - 1)).clip(1)).sum()

    assert np.isclose(
        _kernels.latent.least_rank(*cells, starts, k, 1, 0), max(map(rank, tables[1:]))
    )


@pytest.mark.parametrize(("k", "size"), [(8, 10**5), (8, 2000), (400, 12_000)])
def test_even_noise_is_even_on_all_rows_and_on_a_sample(k, size):
    glance = Glance(coreset_of(planted(20_000, 8, k, 0.6)[0], size))
    assert glance.evenness == pytest.approx(1, abs=0.05)
    assert glance.least_classes < k


def test_members_that_err_together_are_not_even():
    assert Glance(coreset_of(dependent(1000)[0])).evenness < _tuning.EVEN_STRAYS


def test_a_start_is_plain_only_at_the_true_k():
    coreset = coreset_of(planted(2000, 20, 8, 0.2)[0])
    found = [seeded_partition(coreset, k, np.random.default_rng(0)).is_plain for k in (5, 8, 12)]
    assert found == [False, True, False]


def test_many_seeds_are_linked_as_well_without_a_matrix(monkeypatch):
    coreset = coreset_of(planted(4000, 12, 100, 0.3)[0])
    by_matrix = seeded_partition(coreset, 100, np.random.default_rng(0)).clusters
    monkeypatch.setattr(_tuning, "MOST_SEEDS_IN_MATRIX", 50)
    clusters = seeded_partition(coreset, 100, np.random.default_rng(0)).clusters
    assert len(set(clusters)) == 100
    assert ari(clusters, by_matrix) > 0.95


@pytest.mark.kernel
def test_threads_do_not_change_seeds_that_come_in_batches():
    pairs, draws = (
        coreset_of(planted(40_000, 12, 100)[0]).pairs,
        np.random.default_rng(0).random(400),
    )
    assert pairs.columns.size * len(draws) > _tuning.WORK_FOR_SEED_BATCHES
    with thread_limit(1):
        alone, n_groups = pairs.spread(draws)
    with thread_limit(3):
        assert np.array_equal(pairs.spread(draws)[0], alone)
    assert n_groups == len(set(alone)) == 400


@pytest.mark.kernel
def test_seeds_in_batches_lie_as_far_apart_as_single_ones(monkeypatch):
    labels = planted(400, 8, 60, 0.2)[0]
    pairs = Pairs(cs.Ensemble(labels).source.block, np.ones(8))
    together = reference.coassociation(labels)

    def mean_likeness():
        groups = [pairs.spread(np.random.default_rng(seed).random(60))[0] for seed in range(150)]
        return np.mean([together[x[:, None] == x].mean() for x in groups])

    single = mean_likeness()
    monkeypatch.setattr(_tuning, "WORK_FOR_SEED_BATCHES", 0)
    assert mean_likeness() == pytest.approx(single, abs=0.006)
