"""Naive versions, written from the definitions. Labels are (n, m) integers with -1 for missing."""

from itertools import combinations, permutations

import numpy as np


def pair_counts(a, b):
    counts = [0, 0, 0, 0]
    for i, j in combinations([i for i in range(len(a)) if a[i] != -1 and b[i] != -1], 2):
        counts[2 * int(a[i] == a[j]) + int(b[i] == b[j])] += 1
    return tuple(counts)


def coassociation(labels, weights=None, reliability=None):
    n, m = labels.shape
    weights = np.ones(m) if weights is None else weights
    together, both = np.zeros((n, n)), np.zeros((n, n))
    for j, member in enumerate(labels.T):
        voted = np.outer(member >= 0, member >= 0)
        factor = (
            1 if reliability is None else np.array([reliability.get((j, x), 0) for x in member])
        )
        together += weights[j] * voted * (member[:, None] == member) * factor
        both += weights[j] * voted
    return np.divide(together, both, out=np.full((n, n), np.nan), where=both > 0)


def reliability(labels):
    def entropy(values):
        chances = np.unique(values[values >= 0], return_counts=True)[1] / max(sum(values >= 0), 1)
        return -(chances * np.log2(chances)).sum()

    return {
        (j, x): np.exp(
            -sum(entropy(other[member == x]) for other in labels.T) / (0.4 * len(labels.T))
        )
        for j, member in enumerate(labels.T)
        for x in set(member) - {-1}
    }


def ivc_scores(labels, clusters, weights):
    """The weight of the members on which each sample agrees with each centre."""
    scores = np.zeros((len(labels), clusters.max() + 1))
    for c in range(scores.shape[1]):
        for member, weight in zip(labels.T, weights, strict=True):
            inside = member[(clusters == c) & (member >= 0)].tolist()
            if inside:
                mode = max(dict.fromkeys(member.tolist()), key=inside.count)
                scores[:, c] += weight * (member == mode)
    return scores


def ipvc_scores(labels, clusters, weights):
    scores = np.zeros((len(labels), clusters.max() + 1))
    for c in range(scores.shape[1]):
        for member, weight in zip(labels.T, weights, strict=True):
            inside = member[(clusters == c) & (member >= 0)]
            if len(inside):
                scores[:, c] += weight * (member[:, None] == inside).mean(axis=1)
    return scores


def least_hamming(member, reference):
    """The cost of the best one-to-one matching."""
    own, theirs = sorted(set(member)), sorted(set(reference))
    cost = np.array([[((member == a) != (reference == b)).sum() for b in theirs] for a in own])
    cost = cost if len(own) <= len(theirs) else cost.T
    return min(
        cost[range(len(cost)), p].sum() for p in permutations(range(cost.shape[1]), len(cost))
    )


def partitions(n):
    if n == 1:
        yield [0]
        return
    for head in partitions(n - 1):
        for label in range(max(head) + 2):
            yield [*head, label]
