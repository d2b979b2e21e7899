import os
from contextlib import ExitStack

import pytest

from bot.simulation.pgbouncer import pooled
from bot.simulation.postgres import NoPostgresError


@pytest.fixture
def through_pgbouncer(postgres_url):
    """Starts a pooler in the given mode, and gives the database's address through it."""
    with ExitStack() as stack:

        def start(mode="transaction"):
            try:
                return stack.enter_context(pooled(postgres_url, mode))
            except NoPostgresError as error:
                (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))

        yield start
