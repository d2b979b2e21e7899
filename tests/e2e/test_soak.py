"""The soak in short. `wallgo soak` runs it at length."""

from bot.devtools.soak.run import soak

# These take seconds each, and have tests of their own.
SLOW = ("AI worker hung", "overlapping deploy", "gateway's session lost")
OUTAGES = {
    "traffic stalled",
    "server unavailable",
    "an hour's downtime",
    "thread locked",
    "host's clock set back",
    "a channel's edits used up",
}


async def test_on_sqlite(database_url):
    report = await soak(
        database_url, None, faults=None, seed=1, wanted=lambda name: name not in SLOW
    )
    assert report.problems == []
    assert {"kill -9", "SIGTERM", "SQLite locked", "AI worker killed"} <= set(report.faults)
    assert set(report.faults) >= OUTAGES
    assert report.counts["moves"] > 0
    assert report.counts["told that it was not saved"] > 0


async def test_on_a_postgres_that_restarts(postgres, postgres_url):
    wanted = {"PostgreSQL restart", *OUTAGES}
    report = await soak(postgres_url, postgres, faults=None, seed=2, wanted=wanted.__contains__)
    assert report.problems == []
    assert set(report.faults) == wanted
    assert report.counts["told that it was not saved"] > 0
