import os
from contextlib import ExitStack

import pytest

from bot.devtools.simulation.pgbouncer import pooled
from bot.devtools.simulation.postgres import NoPostgresError


@pytest.fixture
def through_pgbouncer(postgres_url):
    """Starts a pooler in the given mode, and gives the database's address through it."""
    with ExitStack() as stack:

        def start(*how, **more):
            try:
                return stack.enter_context(pooled(postgres_url, *how, **more))
            except NoPostgresError as error:
                (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))

        yield start


@pytest.fixture(params=["sqlite", "postgres", "pgbouncer"])
def any_database_url(request, database_url, monkeypatch):
    """Here every test of both databases also runs through a pooler in transaction mode."""
    url = database_url
    if request.param == "postgres":
        url = request.getfixturevalue("postgres_url")
    elif request.param == "pgbouncer":
        url = request.getfixturevalue("through_pgbouncer")()
    monkeypatch.setenv("DATABASE_URL", url)
    return url
