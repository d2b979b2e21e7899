"""Requests that change nothing. They carry a reason, which each front end words for itself."""

from enum import Enum


class Refused(Exception):
    """The value of `reason` is its English wording, and so its key in the catalogues.

    A detail is a number, a word of ours, or a `Player`: never a mention or a translation.
    """

    def __init__(self, reason: Enum, **details: object) -> None:
        super().__init__(reason.name)
        self.reason = reason
        self.details = details


class Outdated(Refused):
    """The request was made for a position that has passed."""
