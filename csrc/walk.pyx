"""The walk kernel."""
