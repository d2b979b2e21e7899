"""Slash commands, buttons and messages: the only package, with app.py, that talks to Discord."""
