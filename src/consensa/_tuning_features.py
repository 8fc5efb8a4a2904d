"""Thresholds, with their reasons."""
