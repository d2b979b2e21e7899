"""Tournaments in Discord: their message, their announcements and their threads."""
