"""`wallgo backup`: copies a live database to another, which is also how one is restored."""

import argparse

from bot.commands.lifetime import run_to_end
from bot.settings import load_settings
from bot.storage.address import Address
from bot.storage.backup import copy_database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", help="a new SQLite file, or the address of an empty database")
    parser.add_argument(
        "--from", dest="source", help="a SQLite file or an address (default: DATABASE_URL)"
    )


def run(args: argparse.Namespace) -> int:
    return run_to_end(_main(args.source, args.target))


async def _main(source_text: str | None, target_text: str) -> int:
    source = _address(source_text) if source_text else Address.parse(load_settings().database_url)
    target = _address(target_text)
    copied = await copy_database(source, target)
    print(f"Copied {source} to {target}: {copied['matches']} matches, {sum(copied.values())} rows.")
    return 0


def _address(text: str) -> Address:
    is_address = "://" in text or text.lower().startswith(("sqlite:", "postgres:", "postgresql:"))
    return Address.parse(text if is_address else f"sqlite:///{text}")
