from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from bot.all_tables import metadata
from bot.storage import migrations
from bot.storage.database import Database


async def test_the_migrations_build_exactly_the_tables(any_database_url):
    def differences(connection):
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        return compare_metadata(context, metadata)

    database = await Database.open(any_database_url)
    async with database.read() as connection:
        found = await connection.run_sync(differences)
    await database.close()
    assert found == []


def test_file_names_give_the_order_of_revisions():
    newest_first = ScriptDirectory(str(migrations.FOLDER)).walk_revisions()
    assert [script.revision for script in newest_first] == migrations.revisions()[::-1]
