"""Voting on the touch board."""
