"""The bot in a simulated Discord: for the demo, the soak, the load benchmarks and the tests."""

from importlib.util import find_spec
from typing import Any

from bot.settings import Settings, SettingsError

SETTLE_SECONDS = 600
"""An action waits for the AI, which on a first run waits for its kernels to compile."""


def require_simulator() -> None:
    if not all(map(find_spec, ("simcord", "markdown_it", "linkify_it", "regex"))):
        raise SettingsError(
            "This command needs the `demo` extra, the simulated Discord: "
            'pip install "simcord[preview]==3.2.*"'
        )


def simulated_settings(database_url: str, **chosen: Any) -> Settings:
    """The defaults, whatever the host has set: a simulation never meets its token or database."""
    return Settings.model_construct(database_url=database_url, **chosen)
