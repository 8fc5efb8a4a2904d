"""Kernels compiled for AVX-512; they have the signatures of the baseline ones."""
