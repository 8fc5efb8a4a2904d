"""The confidence kernel."""
