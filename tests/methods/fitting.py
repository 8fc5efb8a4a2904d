import consensa as cs


def fitted(data, k, method, **options):
    """Any method's result, with k for those that take one."""
    return cs.consensus(data, None if method == "majority_linkage" else k, method=method, **options)
