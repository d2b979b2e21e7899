"""The soak in short. `wallgo soak` runs it at length."""

from bot.devtools.soak.run import soak

# None waits for a loss on time, which a machine that keeps stalling rightly never brings.
ON_BOTH = {"proxy down", "one shard slow", "slow line"}


async def short_soak(url, postgres, wanted):
    report = await soak(url, postgres, faults=None, seed=1, speed=4, wanted=wanted.__contains__)
    assert report.problems == []
    assert set(report.faults) == wanted
    assert report.figures["charges judged"]


async def test_one_process_on_sqlite(database_url):
    await short_soak(database_url, None, {"an hour's downtime", "SQLite locked", *ON_BOTH})


async def test_two_processes_on_postgres(postgres, postgres_url):
    await short_soak(postgres_url, postgres, {"process frozen", "PostgreSQL restart", *ON_BOTH})
