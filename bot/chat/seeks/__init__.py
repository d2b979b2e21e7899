"""`/play`: looking for an opponent."""
