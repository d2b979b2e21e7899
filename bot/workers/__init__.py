"""The AI's child processes, with the queue in front of them."""
