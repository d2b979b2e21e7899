class Denied(Exception):
    """A refusal that only Discord's users meet, so it is worded where it is raised."""


class NothingYet(Denied):
    """The caller has no match for this, so the answer offers ways to start one."""
