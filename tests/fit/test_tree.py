"""The default's tree against dense versions written from the definitions."""

from itertools import combinations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from consensa import _kernels, _tuning
from consensa._fit.diffusion import diffusion_tree
from consensa._solvers.linkage import Tree
from tests import reference
from tests.helpers import coreset_of, messy

pytestmark = pytest.mark.kernel


def random_nodes(n, rng):
    nodes = Tree.grow(rng.random((n, n)), np.ones(n)).nodes(np.ones(n))
    leaves = [{leaf} for leaf in range(n)]
    for a, b in nodes.children:
        leaves.append(leaves[a] | leaves[b])
    return nodes.children, leaves


@pytest.mark.parametrize(("seed", "n"), list(enumerate([60, 60, 33, 100, 300])))
def test_the_tree_links_the_ends_of_the_walks(seed, n):
    coreset = coreset_of(messy(seed, n, missing=0.15 * (seed % 2)))
    rows = np.arange(len(coreset)).repeat(coreset.repeats)
    labels = coreset.block.codes.astype(int)[rows] - 1
    together = np.nan_to_num(reference.coassociation(labels, coreset.weights))
    links = 0
    for member, weight in zip(labels.T, coreset.weights, strict=True):
        for inside in member == np.unique(member[member >= 0])[:, None]:
            cohesion = together[np.ix_(inside, inside)].mean() ** 2**_tuning.COHESION_SQUARINGS
            links = links + weight * cohesion * np.outer(inside, inside) / inside.sum()
    degrees = links.sum(axis=1)
    ends = np.linalg.matrix_power(links / degrees[:, None], _tuning.WALK_STEPS) / np.sqrt(degrees)
    ends /= np.linalg.norm(ends, axis=1, keepdims=True)
    expected = hierarchy.average(squareform(1 - ends @ ends.T, checks=False).clip(0))
    counts = coreset.block.count(np.arange(len(coreset), dtype=np.int32), len(coreset))
    heights = 1 + diffusion_tree(coreset, counts).heights
    assert np.allclose(heights, expected[-len(heights) :, 2], atol=1e-4)


def test_threads_give_the_walks_the_same_bits():
    coreset = coreset_of(messy(0, 700))
    n, vocabulary = len(coreset), coreset.block.vocabulary
    cells = coreset.block.count(np.arange(n, dtype=np.int32), n).cells
    weights, m = coreset.voters.cluster_weights, len(coreset.weights)
    one, three = (
        (
            _kernels.walk.cohesion(*cells, vocabulary.owners, weights, n, m, n_threads),
            _kernels.walk.distances(*cells, weights, n, 2, 0.1, n_threads),
        )
        for n_threads in (1, 3)
    )
    assert n > 300
    assert all(map(np.array_equal, one, three))


@pytest.mark.parametrize("k", [0, 1, 4, 30])
def test_a_nodes_worth_is_its_size_times_its_quality(k):
    rng = np.random.default_rng(k)
    tree = Tree.grow(rng.random((9, 9)), np.ones(9))
    nodes, (recall, squared_precision, crossing) = tree.nodes(np.ones(9)), rng.random((3, 17))
    leaves = [{leaf} for leaf in range(9)]
    for a, b in nodes.children:
        leaves.append(leaves[a] | leaves[b])
    cut = [set(np.flatnonzero(tree.cut(k) == c)) for c in range(k)]
    bonus = np.exp([0.06 * (own in cut) for own in leaves])
    quality = (recall + 1e-4) ** 0.4 * squared_precision**0.15 * np.exp(-crossing) * bonus
    measures = np.array([recall, squared_precision, crossing])
    found = _kernels.selection.worths(measures, *nodes, 0.4, 0.3, 2, k, 0.06)
    assert np.allclose(found, np.multiply(list(map(len, leaves)), quality**2))


def test_the_spread_of_the_members_fineness():
    coreset = coreset_of(messy(0, 200))
    starts, sizes = coreset.block.vocabulary.starts, coreset.sizes
    together = np.array([np.square(own / own.sum()).sum() for own in np.split(sizes, starts[1:-1])])
    variance = np.cov(np.log(together), aweights=coreset.weights * (1 - together), bias=True)
    found = _kernels.selection.fineness_spread(starts, sizes, coreset.weights)
    assert found == pytest.approx(variance**0.5)


@pytest.mark.parametrize("left_out", [0, 1])
@pytest.mark.parametrize("seed", range(4))
def test_nodes_are_measured_by_the_definition(seed, left_out):
    coreset, rng = coreset_of(messy(seed, 150)), np.random.default_rng(seed)
    groups = (np.arange(len(coreset)) % (20 + left_out) - left_out).astype(np.int32)
    children, leaves = random_nodes(20, rng)
    linked, found = _kernels.selection.measure_nodes(
        *coreset.block.count(groups, 20).cells, coreset.block.vocabulary.starts, coreset.sizes,
        coreset.weights, children,
    )  # fmt: skip
    labels = coreset.block.codes.astype(int).repeat(coreset.repeats, axis=0) - 1
    inside = [np.isin(groups.repeat(coreset.repeats), list(own)) for own in leaves]
    for node, rows in enumerate(inside):
        terms, weights = [], []
        for member, weight in zip(labels.T, coreset.weights, strict=True):
            sizes = np.bincount(member[member >= 0])
            shared = np.bincount(member[rows & (member >= 0)], minlength=len(sizes))
            if n := shared.sum():
                together, share = np.square(sizes / sizes.sum()).sum(), n / sizes.sum()
                recall = (np.square(shared / n).sum() - together) / (1 - together)
                precision = (
                    ((shared**2 / sizes).sum() / n - share) / (1 - share) if share < 1 else 1
                )
                crossing = 1 - (shared**2 / np.minimum(sizes, n)).sum() / n
                terms.append([max(recall, 0), max(precision, 0) ** 2, crossing])
                weights.append(weight * n * (1 - together))
        assert np.allclose(found[:, node], np.average(terms, axis=0, weights=weights))
    for (a, b), is_linked in zip(children, linked[20:], strict=True):
        met = (labels[inside[a], None] == labels[inside[b]]) & (labels[inside[b]] >= 0)
        assert is_linked == met.any()


@pytest.mark.parametrize("seed", range(5))
def test_the_selection_is_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    children, leaves = random_nodes(7, rng)
    worth = rng.random(13) * [len(own) for own in leaves]
    best = {}
    for k in range(1, 8):
        apart = (
            chosen
            for chosen in combinations(range(13), k)
            if not any(leaves[a] & leaves[b] for a, b in combinations(chosen, 2))
        )
        best[k] = max((worth[list(chosen)].sum(), chosen) for chosen in apart)
    for k in range(8):
        total, chosen = best[k] if k else max(best.values())
        labels, count, totals = _kernels.selection.select_nodes(children, worth, k)
        found = [set(np.flatnonzero(labels == c)) for c in range(labels.max() + 1)]
        assert sorted(map(sorted, found)) == sorted(sorted(leaves[node]) for node in chosen)
        assert count == len(chosen)
        assert totals[count] == pytest.approx(total)
