"""The one message of a match, in each of its phases."""
