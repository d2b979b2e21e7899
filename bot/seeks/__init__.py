"""Finding an opponent. A seek is a lobby of one, and two that meet open an ordinary match."""
