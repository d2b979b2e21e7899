"""Values that are stored as JSON. Each names its version, and is upgraded when it is read."""

from collections.abc import Callable
from typing import Any

import orjson

Document = dict[str, Any]


class NewerDocument(Exception):
    """Written by a later release, as during a deploy. Rewriting it would drop what is new."""


class Format:
    """Any change to what is stored, a new field or a new value too, needs one more upgrade."""

    def __init__(self, name: str, *upgrades: Callable[[Document], Document]) -> None:
        """The first upgrade takes version 1, which is also that of a document that names none."""
        self._name = name
        self._upgrades = upgrades
        self.version = len(upgrades) + 1

    def read(self, text: str) -> Document:
        document: Document = orjson.loads(text)
        version = document.pop("v", 1)
        if version > self.version:
            raise NewerDocument(
                f"{self._name} is of version {version}, and is left alone: "
                f"this release reads up to version {self.version}"
            )
        for upgrade in self._upgrades[version - 1 :]:
            document = upgrade(document)
        return document

    def write(self, fields: bytes) -> str:
        """Takes a JSON object that is not empty."""
        return f'{{"v":{self.version},{fields[1:].decode()}'
