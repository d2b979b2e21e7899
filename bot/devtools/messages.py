"""Find every message in the source, and bring the catalogues in line with them.

A message stands in one folder. One that is new goes to the folder named on the command line.
"""

import argparse
import ast
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from bot.i18n import ENGLISH, LANGUAGES, LOCALES
from bot.version import VERSION
from bot.web.common.page_texts import page_messages
from engine.coach.games import explainer
from engine.coach.reasons import Common
from engine.errors import Refusal
from engine.registry import GAMES
from rendering.seats import SEAT_STYLES

TRANSLATED = sorted(LANGUAGES.keys() - {ENGLISH})

_MARKERS = {"_", "N_", "ngettext"}
_HEADER = "# The messages of wallgo. This catalogue is model-translated: corrections are welcome."


def source_messages() -> Catalog:
    template = Catalog(project="wallgo", fuzzy=False)
    for message in (*_marked_messages(), *_messages_of_the_lower_layers(), *page_messages()):
        template.add(message)
    return template


def read_catalogue(language: str) -> Catalog:
    """Every folder's messages in that language."""
    whole = Catalog(language, fuzzy=False)
    for path in sorted(LOCALES.glob(f"*/{language}.po")):
        for message in read_part(path):
            if message.id:
                whole[message.id] = message
    return whole


def read_part(path: Path) -> Catalog:
    if not path.exists():
        return Catalog(
            path.stem,
            header_comment=_HEADER,
            project="wallgo",
            version=VERSION,
            msgid_bugs_address="-",
            revision_date=datetime.now(UTC),
            last_translator="model-translated",
            language_team="none",
            fuzzy=False,
        )
    with path.open("rb") as file:
        return read_po(file)


def write_part(path: Path, catalogue: Catalog) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=100, no_location=True, sort_output=True)


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """A message's one text, or its plural forms."""
    return [text or ""] if text is None or isinstance(text, str) else list(text)


def _marked_messages() -> Iterator[str | tuple[str, ...]]:
    """Read from the syntax tree, as Babel's extractor misses calls inside f-strings."""
    for path in sorted(LOCALES.parent.rglob("*.py")):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call) and getattr(call.func, "id", None) in _MARKERS:
                texts = tuple(str(arg.value) for arg in call.args if isinstance(arg, ast.Constant))
                if texts:
                    yield texts if len(texts) > 1 else texts[0]


def _messages_of_the_lower_layers() -> Iterator[str]:
    """The engine and the pictures know no language but English, so the bot translates these."""
    yield from (reason.value for reason in Refusal)
    yield from (text for game in GAMES.values() for text in game.texts())
    yield from (kind.value for kind in Common)
    yield from (kind.value for game in GAMES for kind in explainer(game).KINDS)
    yield from (style.name for style in SEAT_STYLES)


def _update(language: str, template: Catalog, folder: str) -> None:
    for path in LOCALES.glob(f"*/{language}.po"):
        part = read_part(path)
        if spent := [m.id for m in part if m.id and m.id not in template]:
            for message_id in spent:
                part.delete(message_id)
            write_part(path, part)
    known = read_catalogue(language)
    if new := [message for message in template if message.id and message.id not in known]:
        path = LOCALES / folder / f"{language}.po"
        part = read_part(path)
        for message in new:
            part.add(message.id)
        write_part(path, part)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", default="common")
    folder, template = parser.parse_args().folder, source_messages()
    for language in TRANSLATED:
        _update(language, template, folder)
        missing = sum(not all(forms(m.string)) for m in read_catalogue(language) if m.id)
        print(f"{language}: {missing} of {len(template)} messages to translate")


if __name__ == "__main__":
    main()
