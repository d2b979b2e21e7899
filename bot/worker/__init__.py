"""The AI's own process, and the queue in front of it."""
