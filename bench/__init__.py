"""Benchmarks: speed beside the peers, and quality on real and planted ensembles."""
