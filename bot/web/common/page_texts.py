"""The texts that the page's scripts mark with `t("...")`. They share the bot's catalogues."""

import json
import re
from pathlib import Path

STATIC = Path(__file__).parents[1] / "static"

_MARKED = re.compile(r'\bt\(\s*("(?:[^"\\]|\\.)*")')


def page_messages() -> list[str]:
    scripts = (path.read_text(encoding="utf-8") for path in STATIC.rglob("*.js"))
    return sorted({json.loads(text) for script in scripts for text in _MARKED.findall(script)})
