"""What the coach knows about Korridor."""
