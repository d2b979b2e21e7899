"""The Korridor AI."""
