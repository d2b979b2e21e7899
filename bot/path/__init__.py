"""The lessons and the levels as one path, and how far each player has come."""
