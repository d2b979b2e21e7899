"""A server's club in Discord: its tables, its posts and its managers' screens."""
