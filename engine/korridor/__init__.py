"""Korridor: rules, notation and paths."""
