"""Guests of the touch board: how long they are kept, and what follows them into an account."""
