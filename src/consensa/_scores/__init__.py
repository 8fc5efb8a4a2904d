"""Contingency tables, and the formulas of the scores."""
