"""Kernels compiled for AVX2; they have the signatures of the baseline ones."""
