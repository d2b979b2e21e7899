class Denied(Exception):
    """A refusal that only Discord's users meet, so it is worded where it is raised."""
