"""The neighbours kernel."""
