"""The texts that the page's scripts mark with `t("...")`. They share the bot's catalogues."""

from pathlib import Path

from babel.messages.extract import extract_from_file

STATIC = Path(__file__).parents[1] / "static"

_OPTIONS = {"jsx": False, "parse_template_string": True}


def page_messages() -> list[str]:
    return sorted(
        {
            str(text)
            for path in STATIC.rglob("*.js")
            for _line, text, *_ in extract_from_file("javascript", path, {"t": None}, (), _OPTIONS)
        }
    )
