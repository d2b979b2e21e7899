"""Reads a PostgreSQL address as people paste it, and hands it on as asyncpg takes it."""

import os
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bot.storage.errors import StorageError

FORM = "postgres://user:password@host/name"
CONNECT_SECONDS = 5

# asyncpg would send any other (pgbouncer, channel_binding, schema) to the server, which refuses it.
ASYNCPG_OPTIONS = frozenset(
    {"host", "port", "user", "password", "dbname", "passfile", "options", "application_name"}
    | {"sslmode", "sslcert", "sslkey", "sslrootcert", "sslcrl", "sslpassword", "sslnegotiation"}
    | {"target_session_attrs"}
)
SSL_SWITCH = {"true": "require", "1": "require", "false": "disable", "0": "disable"}


def parse_postgres(rest: str) -> URL:
    """`rest` is what follows the `://`."""
    login, _at, place = rest.rpartition("@")
    if "?" in login:
        # The last @ may then be an option's, and what follows it is no host to send a password to.
        raise StorageError(
            "PostgreSQL's address can be read in two ways: in the password and the options, "
            "write @ as %40 and ? as %3F."
        )
    user, colon, password = (quote(part, safe="%:") for part in login.partition(":"))
    escaped = f"{user}{colon}{password}@" if login else ""
    try:
        url = make_url(f"postgresql://{escaped}{place}")
    except (ArgumentError, ValueError):
        raise StorageError(f"PostgreSQL's address must look like {FORM}.") from None
    kept = {name: value for name, value in url.query.items() if name in ASYNCPG_OPTIONS}
    if isinstance(switch := url.query.get("ssl"), str):
        kept.setdefault("sslmode", SSL_SWITCH.get(switch.lower(), switch))
    return url.set(query=kept)


def connect_arguments(url: URL, patience: float) -> dict[str, Any]:
    """asyncpg reads `sslmode` and its kin from a DSN, though not as keywords."""
    arguments: dict[str, Any] = {"timeout": CONNECT_SECONDS, "command_timeout": patience}
    options = {name: values[-1] for name, values in url.normalized_query.items()}
    if _trusts_the_system(options):
        arguments["ssl"] = _system_context(options)
    return arguments | {"dsn": url.render_as_string(hide_password=False)}


def _trusts_the_system(options: dict[str, str]) -> bool:
    """When asked to, and when told to verify with no other certificate to go by."""
    mode = options.get("sslmode")
    if root := options.get("sslrootcert") or os.environ.get("PGSSLROOTCERT"):
        return root == "system" and mode != "disable"
    return mode == "verify-full" and not Path("~/.postgresql/root.crt").expanduser().exists()


def _system_context(options: dict[str, str]) -> ssl.SSLContext:
    """The name is always checked: anyone can get a certificate that the system trusts."""
    context = ssl.create_default_context()
    if certificate := options.get("sslcert"):
        context.load_cert_chain(certificate, options.get("sslkey"), options.get("sslpassword"))
    if revoked := options.get("sslcrl"):
        context.load_verify_locations(revoked)
        context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
    return context
