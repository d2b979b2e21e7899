"""Lobbies, turns, clocks and results: plain async Python, with no Discord."""
