"""Find every message in the source, and bring the catalogues in line with them."""

from collections.abc import Iterator
from datetime import UTC, datetime

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from bot.i18n import ENGLISH, LANGUAGES, LOCALES
from bot.version import VERSION
from engine.coach.reasons import ReasonKind
from engine.errors import Refusal
from engine.registry import GAMES
from rendering.seats import SEAT_STYLES

_KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2)}
_HEADER = "# The messages of wallgo. This catalogue is model-translated: corrections are welcome."


def source_messages() -> Catalog:
    template = Catalog(project="wallgo", fuzzy=False)
    for file, _line, message, *_rest in extract_from_dir(LOCALES.parent, keywords=_KEYWORDS):
        template.add(message, locations=[(f"bot/{file}", 0)])
    for file, message in _messages_of_the_lower_layers():
        template.add(message, locations=[(file, 0)])
    return template


def read_catalogue(language: str) -> Catalog:
    path = LOCALES / f"{language}.po"
    if not path.exists():
        return Catalog(
            language,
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


def _messages_of_the_lower_layers() -> Iterator[tuple[str, str]]:
    """The engine and the pictures know no language but English, so the bot words these."""
    yield from (("engine/errors.py", reason.value) for reason in Refusal)
    yield from (("engine/coach/reasons.py", kind.value) for kind in ReasonKind)
    yield from (("engine/registry.py", game.title) for game in GAMES.values())
    yield from (("rendering/seats.py", style.name) for style in SEAT_STYLES)


def main() -> None:
    template = source_messages()
    for language in sorted(LANGUAGES.keys() - {ENGLISH}):
        catalogue = read_catalogue(language)
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with (LOCALES / f"{language}.po").open("wb") as file:
            write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
        missing = sum(not all(forms(message.string)) for message in catalogue)
        print(f"{language}: {missing} of {len(template)} messages to translate")


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """A message's one text, or its plural forms."""
    return [text or ""] if text is None or isinstance(text, str) else list(text)


if __name__ == "__main__":
    main()
