import os
import subprocess
import sys
import textwrap
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import consensa as cs
from bench.workloads import planted
from consensa._data.voters import Voters
from consensa._fit.workspace import Workspace
from consensa._methods.dispatch import METHODS

__all__ = ["planted"]

ari = cs.metrics.adjusted_rand_score

needs_metis = pytest.mark.skipif(not find_spec("pymetis"), reason="pymetis is not installed")
needs_kahypar = pytest.mark.skipif(not find_spec("mtkahypar"), reason="mtkahypar is not installed")
every_method = pytest.mark.parametrize(
    "method", [pytest.param(name, marks=[needs_kahypar] * (name == "hgpa")) for name in METHODS]
)


def run(code, **environment):
    return subprocess.run(
        [sys.executable, "-c", "import numpy as np, consensa as cs\n" + textwrap.dedent(code)],
        capture_output=True, text=True, timeout=600, env=os.environ | environment,
        cwd=Path(__file__).parents[1],
    )  # fmt: skip


def printed(code, **environment):
    done = run(code, **environment)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def members(*texts):
    """Label vectors from strings such as "01?1"."""
    return [[None if letter == "?" else int(letter) for letter in text] for text in texts]


def coreset_of(labels, size=10**5):
    ensemble = cs.Ensemble(labels, sample_axis=0)
    return Workspace(ensemble, Voters.of(ensemble), 0, {}).coreset_of(size, 1)


def same_partition(a, b):
    a, b = np.asarray(a), np.asarray(b)
    return len(set(zip(a.tolist(), b.tolist(), strict=True))) == len(set(a)) == len(set(b))


def messy(seed, n=None, missing=0.15):
    """Members with different counts of clusters, weak structure, repeated rows and many ties."""
    rng = np.random.default_rng(seed)
    n, m = n or int(rng.integers(20, 90)), int(rng.integers(3, 9))
    place = rng.random(n)
    labels = np.column_stack(
        [np.sort(rng.random(rng.integers(1, 6))).searchsorted(place) for _ in range(m)]
    )
    noisy = rng.random(labels.shape) < 0.25
    labels[noisy] = rng.integers(4, size=noisy.sum())
    labels[rng.random(labels.shape) < missing] = -1
    return labels


def shaped(n, seed=0, m=20, sizes=(0.6, 0.25, 0.15)):
    """Members that cut elongated classes into random slices, as k-means with a large k does."""
    rng = np.random.default_rng(seed)
    truth, place = rng.choice(len(sizes), n, p=sizes), rng.random(n)
    labels = np.zeros((n, m), int)
    for member in labels.T:
        for c, size in enumerate(sizes):
            cuts = np.sort(rng.random(int(size * rng.integers(4, 16))))
            member[truth == c] = 20 * c + cuts.searchsorted(place[truth == c])
    return labels, truth
