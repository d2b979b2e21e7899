"""The soak in short. `wallgo soak` runs it at length."""

from bot.simulation.soak import soak

# These take seconds each, and have tests of their own.
SLOW = ("AI worker hung", "overlapping deploy")


async def test_on_sqlite(database_url):
    report = await soak(database_url, None, faults=14, seed=1, wanted=lambda name: name not in SLOW)
    assert report.problems == []
    assert {"kill -9", "SIGTERM", "SQLite locked", "AI worker killed"} <= set(report.faults)
    assert report.counts["moves"] > 0
    assert report.counts["told that it was not saved"] > 0


async def test_on_a_postgres_that_restarts(postgres, postgres_url):
    report = await soak(postgres_url, postgres, faults=2, seed=2, wanted=lambda name: "SQL" in name)
    assert report.problems == []
    assert report.faults == {"PostgreSQL restart": 2}
    assert report.counts["told that it was not saved"] > 0
