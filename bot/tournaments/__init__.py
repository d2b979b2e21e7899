"""Tournaments. They open ordinary matches and read their results, and know nothing of Discord."""
