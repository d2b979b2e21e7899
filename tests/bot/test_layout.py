"""The front ends call services. The import contracts in pyproject.toml say the rest."""

import ast
from pathlib import Path

import pytest

import bot

BOT = Path(bot.__file__).parent


def ways_to_the_database(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and node.attr == "db":
            yield "db"
        elif isinstance(node, ast.ImportFrom):
            for name in (node.module, *(f"{node.module}.{each.name}" for each in node.names)):
                if (
                    name.endswith("_rows")
                    and (BOT.parent / f"{name.replace('.', '/')}.py").exists()
                ):
                    yield name


@pytest.mark.parametrize(
    "source",
    ["ctx.services.db", "from bot.club import season_rows", "from bot.club.season_rows import end"],
)
def test_a_way_to_the_database_is_found(source):
    assert list(ways_to_the_database(source))


def test_no_front_end_has_one():
    paths = [BOT / "app.py", *BOT.glob("chat/**/*.py"), *BOT.glob("web/**/*.py")]
    found = {(p.name, way) for p in paths for way in ways_to_the_database(p.read_text("utf-8"))}
    assert found == set()
