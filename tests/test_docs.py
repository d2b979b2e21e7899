"""The manual against the repository: its links, and the lists that must be complete."""

import re
from pathlib import Path

import pytest

from bot.all_tables import metadata
from bot.settings import Settings

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


def test_every_relative_link_and_anchor_resolves():
    links = [
        (page, link)
        for page in (*ROOT.glob("*.md"), *DOCS.glob("*.md"))
        for link in re.findall(r"\]\(([^):]+)\)", prose_of(page))
    ]
    assert links
    assert [f"{page.name}: {link}" for page, link in links if not resolves(page, link)] == []


@pytest.mark.parametrize(
    ("page", "names"),
    [("privacy.md", metadata.tables), ("hosting.md", [*map(str.upper, Settings.model_fields)])],
    ids=["tables", "settings"],
)
def test_the_page_names_every_one(page, names):
    text = prose_of(DOCS / page)
    assert [name for name in names if f"`{name}`" not in text] == []
