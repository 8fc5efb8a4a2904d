"""The shared steps against dense versions written from their definitions."""

import numpy as np
import pytest

import consensa as cs
from consensa import _kernels, _tuning
from consensa._data.voters import Voters
from consensa._fit.agreement import member_agreement
from consensa._fit.likelihood import likelihoods
from consensa._fit.rules import disagreement, member_totals, mode_cells, modes, shares
from consensa._fit.tree_clusters import affinities
from consensa._model.model import Model
from consensa._threads import thread_limit
from tests.helpers import coreset_of, messy, planted

pytestmark = pytest.mark.kernel
K = 4


def coreset_and_clusters(labels):
    coreset = coreset_of(labels)
    numbers = coreset.block.codes.astype(int) - 1
    noise = np.random.default_rng(0).integers(3 * K, size=len(coreset))
    return coreset, numbers, np.where(noise < K, noise, numbers[:, 0] % K).astype(np.int32)


def tables_of(coreset, clusters):
    vocabulary = coreset.block.vocabulary
    table = coreset.block.count(clusters, K).cells.dense(K, len(vocabulary))
    return np.split(table, vocabulary.starts[1:-1], axis=1)


def denoised_chances(tables, weights):
    parts, observed, by_chance = [], 0, 0
    for table, weight in zip(tables, weights, strict=True):
        stray = np.arange(table.shape[1]) != table.argmax(axis=1, keepdims=True)
        totals = (table * stray).sum(axis=1, keepdims=True)
        rates = ((table * stray).sum(axis=0) + 0.5) / ((totals * stray).sum(axis=0) + 1)
        own = rates * stray / (rates * stray).sum(axis=1, keepdims=True)
        gaps = (table - totals * own) * stray
        observed += weight * np.square(gaps).sum()
        by_chance += weight * (totals * own * (1 - own)).sum()
        parts.append((table, gaps, rates / rates.sum()))
    pull = round(min(by_chance / observed, 1), 2)
    return [(t - pull * gaps + r) / (t.sum(axis=1, keepdims=True) + 1) for t, gaps, r in parts]


@pytest.mark.parametrize("missing", [0, 0.2])
@pytest.mark.parametrize("seed", range(3))
def test_likelihoods_give_the_posterior_of_the_denoised_model(seed, missing):
    coreset, numbers, clusters = coreset_and_clusters(
        planted(900, 6, K, missing=missing, seed=seed)[0]
    )
    counts = coreset.block.count(clusters, K)
    joint = np.log(counts.sizes + 1.0)
    chances = denoised_chances(tables_of(coreset, clusters), coreset.weights)
    for own, labels, weight in zip(chances, numbers.T, coreset.weights, strict=True):
        joint = joint + weight * np.vstack([np.log(own).T, np.zeros(K)])[labels]
    expected = np.exp(joint) / np.exp(joint).sum(axis=1, keepdims=True)
    model = Model(K, coreset.weights, likelihoods(counts, coreset.voters))
    assert np.allclose(model.membership(coreset.block), expected, atol=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_residuals_of_one_member_against_the_rest(seed):
    coreset, numbers, clusters = coreset_and_clusters(messy(seed, 400))
    block, voted, repeats = coreset.block, numbers[:, 1] >= 0, coreset.repeats
    inside = (clusters == np.arange(K)[:, None]) * voted * repeats
    mine = numbers[:, 1, None] == np.arange(numbers[:, 1].max() + 1)
    others = np.hstack([x[:, None] == np.unique(x[x >= 0]) for x in np.delete(numbers, 1, 1).T])
    sizes = np.maximum(inside.sum(axis=1, keepdims=True), 1)
    p, q = inside @ mine / sizes, inside @ others / sizes
    gaps = (mine.T * repeats) @ others - p.T @ (sizes * q)
    variances = (p * (1 - p)).T @ (sizes * q * (1 - q))
    found = _kernels.latent.residuals(
        block.count_slots(numbers[:, 1].astype(np.int32), mine.shape[1]),
        block.count_slots(np.where(voted, clusters, np.int32(-1)), K), block.offsets, 1,
    )  # fmt: skip
    assert np.allclose(found, [np.square(gaps).sum(), variances.sum(), np.square(variances).sum()])


@pytest.mark.parametrize("seed", range(3))
def test_agreement_of_merged_clusters(seed):
    coreset, numbers, clusters = coreset_and_clusters(messy(seed, 400))
    mergers = list(np.array([[0, 1, 2, 3], [0, 1, 1, 0], [0, 0, 0, 0]], np.int32))
    found = member_agreement(coreset, coreset.block.count(clusters, K), mergers)
    rows = np.arange(len(coreset)).repeat(coreset.repeats)
    expected = [cs.metrics.member_agreement(x[clusters[rows]], numbers[rows]) for x in mergers]
    assert np.allclose(found, expected)


@pytest.mark.parametrize("rule", [modes, shares, likelihoods])
@pytest.mark.parametrize("seed", range(3))
def test_no_score_gains_more_than_the_bound(rule, seed):
    coreset, _, clusters = coreset_and_clusters(messy(seed, 400))
    block, moved = coreset.block, np.where(np.arange(len(coreset)) % 9, clusters, np.int32(0))
    before, after = (
        Model(K, coreset.weights, rule(block.count(x, K), coreset.voters))
        for x in (clusters, moved)
    )
    change = after.packed(block, 0).scores(block) - before.packed(block, 0).scores(block)
    assert np.ptp(change, axis=1).max() <= after.most_gain(before, block.vocabulary.owners)


@pytest.mark.parametrize("seed", range(3))
def test_each_rule_by_its_definition(seed):
    coreset, _, clusters = coreset_and_clusters(messy(seed, 400))
    counts, voters = coreset.block.count(clusters, K), coreset.voters
    tables = tables_of(coreset, clusters)
    whole, totals = np.hstack(tables), np.array([table.sum(axis=1) for table in tables])
    assert np.array_equal(member_totals(counts, voters), totals)
    highest = [table.max(axis=1) for table in tables]
    assert np.array_equal(counts.cells.values[mode_cells(counts, voters)], highest)
    of_cluster, power = whole / totals[voters.vocabulary.owners].T, 0.5**_tuning.AFFINITY_ROOTS
    for rule, expected in [
        (shares, of_cluster),
        (modes, np.hstack([np.eye(table.shape[1])[table.argmax(axis=1)] for table in tables])),
        (affinities, of_cluster ** (1 - power) * (whole / whole.sum(axis=0)) ** power),
    ]:
        votes, mass = rule(counts, voters), whole * voters.cluster_weights
        assert np.allclose(votes.cells.dense(*whole.shape), expected)
        assert np.isclose(disagreement(counts, votes, voters), np.average(1 - expected, None, mass))


@pytest.mark.parametrize("rule", [modes, shares, likelihoods])
def test_threads_give_the_votes_the_same_bits(rule):
    labels, truth = planted(300_000, 9, 200, 0.6, missing=0.1)
    voters = Voters.of(cs.Ensemble(labels, weights=np.linspace(0.3, 1, 9)))
    counts, found = voters.source.block.count(truth.astype(np.int32), 200), []
    assert 4 * len(counts.cells.rows) > 3 * _tuning.WORK_PER_THREAD
    for n_threads in (1, 3):
        with thread_limit(n_threads):
            votes = rule(counts, voters)
            found.append((votes, disagreement(counts, votes, voters)))
    assert found[0][0].equals(found[1][0])
    assert found[0][1] == found[1][1]
