"""A share as a bar of text."""

PADDING = "\N{NO-BREAK SPACE}"
_LENGTH = 8


def bar(share: float, label: str) -> str:
    """The figures come first, in code type, where they line up whatever the labels are."""
    filled = ("█" * round(share * _LENGTH)).ljust(_LENGTH, "░")
    percent = f"{share:.0%}".rjust(len("100%"), PADDING)
    return f"`{filled} {percent}` {label}"
