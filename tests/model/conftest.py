import pytest

import consensa as cs


@pytest.fixture
def combine(method):
    """`consensus` by the test's method, without k for the one that takes none."""

    def call(data, k, **options):
        k = None if method == "majority_linkage" else k
        return cs.consensus(data, k, method=method, **options)

    return call
