"""Finds settings that the host meant to give: under another name, or in a file that is not read.

Only names are ever shown, and nothing that is found here is used.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from bot.settings import ENV_FILE, WHERE_FROM, Settings, env_files_are_read, read_env_file
from engine.text import decode_text

TOKEN = "DISCORD_TOKEN"
_OTHER_NAMES = {
    TOKEN: re.compile(r"(DISCORD|WALLGO)?_?(BOT|APP|API)?_?(TOKEN|KEY)|(BOT_)?DISCORD"),
    "DATABASE_URL": re.compile(
        r"(DATABASE|DB|POSTGRES(QL)?|PG)_?(PRIVATE_|PUBLIC_)?UR[IL]|HEROKU_POSTGRESQL_\w+_URL"
    ),
}
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_ -]{0,39}")
_A_TOKEN = re.compile(r"[\w-]{23,28}\.[\w-]{6,7}\.[\w-]{27,}")
_TOKEN_LINE = re.compile(
    rf"^\W*(export )?{TOKEN}[ \t]*[=:][ \t\"']*\w", re.IGNORECASE | re.MULTILINE
)
_FILES = ("*.env", ".env*", "env", "env.*", "*.env.txt", "token*", "config.*")
_LARGEST_FILE_BYTES = 2**16
_LIKENESS = 0.85


def token_missing() -> str:
    if hint := token_hint():
        return f"{TOKEN} is not set, but {hint}."
    return f"{TOKEN} is not set: get one from {WHERE_FROM}, and put it in {ENV_FILE}."


def token_hint() -> str | None:
    """Where the token seems to be instead, with the fix, as the end of a sentence."""
    for name, value, place in _unknown():
        if _meant(name) == TOKEN or _A_TOKEN.search(value):
            return f"{name} in {place} may be meant: rename it to {TOKEN}"
    for file in _likely_files():
        with suppress(OSError):
            text = decode_text(file.read_bytes())
            if not (_TOKEN_LINE.search(text) or _A_TOKEN.search(text)):
                continue
            if file == ENV_FILE:
                return f"{file} holds a token on another line: write {TOKEN}= before it, with no #"
            return f"{file} holds a token, and only {ENV_FILE} is read: put it there as {TOKEN}=..."
    return None


def ignored_settings(settings: Settings) -> list[str]:
    """A sentence for each name that is almost that of a setting which was left unset."""
    return [
        f"{name} in {place} is no setting, and is ignored: did you mean {meant}?"
        for name, _value, place in _unknown()
        if (meant := _meant(name)) and meant.lower() not in settings.model_fields_set
    ]


def _unknown() -> Iterator[tuple[str, str, str]]:
    for place, values in ((str(ENV_FILE), read_env_file()), ("the environment", os.environ)):
        for name, value in values.items():
            if (
                name.lower() not in Settings.model_fields
                and _NAME.fullmatch(name)
                and value.strip()
            ):
                yield name.upper(), value, place


def _meant(name: str) -> str | None:
    plain = re.sub(r"[ -]", "_", name.strip())
    for setting, others in _OTHER_NAMES.items():
        # A bare KEY or API_KEY is as likely to be some other program's.
        if others.fullmatch(plain) and plain not in ("KEY", "API_KEY", "APP_KEY"):
            return setting
    settings = [each.upper() for each in Settings.model_fields]
    return next(iter(get_close_matches(plain, settings, 1, _LIKENESS)), None)


def _likely_files() -> Iterable[Path]:
    if not env_files_are_read():
        return []
    found = {file for pattern in _FILES for file in Path().glob(pattern) if file.is_file()}
    return sorted(file for file in found if file.stat().st_size <= _LARGEST_FILE_BYTES)
