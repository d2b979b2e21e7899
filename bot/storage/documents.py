"""Values that are stored as JSON. Each names its version, and is upgraded when it is read."""

from collections.abc import Callable
from typing import Any, TypeVar

import orjson

Document = dict[str, Any]
T = TypeVar("T")


class DocumentError(Exception):
    """What was stored cannot be used, and is left as it is."""


class UnreadableDocument(DocumentError):
    """Damaged, or edited by hand."""


class NewerDocument(DocumentError):
    """Written by a later release, as during a deploy. Rewriting it would drop what is new."""


class Format:
    """Any change to what is stored, a new field or a new value too, needs one more upgrade."""

    def __init__(self, name: str, *upgrades: Callable[[Document], Document]) -> None:
        """The first upgrade takes version 1, which is also that of a document that names none."""
        self._name = name
        self._upgrades = upgrades
        self.version = len(upgrades) + 1

    def read(self, text: str) -> Document:
        """A stored value that is no object is read as `{"value": it}`."""
        stored = orjson.loads(text)
        document: Document = stored if isinstance(stored, dict) else {"value": stored}
        version = document.pop("v", 1)
        if version > self.version:
            raise NewerDocument(
                f"{self._name} is of version {version}, and is left alone: "
                f"this release reads up to version {self.version}"
            )
        for upgrade in self._upgrades[version - 1 :]:
            document = upgrade(document)
        return document

    def load(self, text: str, build: Callable[[Document], T], of: object) -> T:
        """`read`, and make the value. `of` says whose it is, should that raise `DocumentError`."""
        try:
            return build(self.read(text))
        except NewerDocument as error:
            raise NewerDocument(f"{error} ({of})") from None
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise UnreadableDocument(f"{self._name} cannot be read ({of})") from error

    def dump(self, document: Document) -> str:
        return self.write(orjson.dumps(document))

    def write(self, fields: bytes) -> str:
        """Takes a JSON object that is not empty."""
        return f'{{"v":{self.version},{fields[1:].decode()}'


def renamed(document: Document, **new_names: str) -> Document:
    """For an upgrade. Each keyword is a field's old name."""
    return {new_names.get(name, name): value for name, value in document.items()}
