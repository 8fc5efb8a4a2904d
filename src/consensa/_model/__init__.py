"""Votes, the model, the result and its file."""
