"""Showing a match in a channel, a thread or a direct message."""
