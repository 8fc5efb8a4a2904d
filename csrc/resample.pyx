"""The resample kernel."""
