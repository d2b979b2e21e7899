"""Child processes: the AI's, with the queue in front of it, and a busy bot's painter."""
