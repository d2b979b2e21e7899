"""Find every message in the source, and bring the catalogues in line with them."""

import ast
from collections.abc import Iterator
from datetime import UTC, datetime

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from bot.i18n import ENGLISH, LANGUAGES, LOCALES
from bot.version import VERSION
from engine.coach.reasons import ReasonKind
from engine.errors import Refusal
from engine.registry import GAMES
from rendering.seats import SEAT_STYLES

_MARKERS = {"_", "N_", "ngettext"}
_HEADER = "# The messages of wallgo. This catalogue is model-translated: corrections are welcome."


def source_messages() -> Catalog:
    template = Catalog(project="wallgo", fuzzy=False)
    for file, message in (*_marked_messages(), *_messages_of_the_lower_layers()):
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


def _marked_messages() -> Iterator[tuple[str, str | tuple[str, ...]]]:
    """Read from the syntax tree, as Babel's extractor misses calls inside f-strings."""
    root = LOCALES.parent.parent
    for path in sorted(LOCALES.parent.rglob("*.py")):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        for call in sorted(calls, key=lambda call: call.lineno):
            texts = tuple(str(arg.value) for arg in call.args if isinstance(arg, ast.Constant))
            if texts and getattr(call.func, "id", None) in _MARKERS:
                yield path.relative_to(root).as_posix(), texts if len(texts) > 1 else texts[0]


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
