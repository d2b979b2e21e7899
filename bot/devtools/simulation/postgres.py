"""A throwaway PostgreSQL server on loopback, from the programs installed on this machine."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path
from typing import Self

from bot.settings import SettingsError

USER = "wallgo"
DEBIAN_VERSIONS = Path("/usr/lib/postgresql")


class NoPostgresError(SettingsError):
    """PostgreSQL's server programs are not installed."""


class ThrowawayPostgres:
    def __init__(self, *, durable: bool = False) -> None:
        """Unless `durable`, it outlives its own crash but not the machine's, and is quicker."""
        self._programs = _find_programs()
        self._durable = durable
        self._password = secrets.token_hex(12)
        self._numbers = count(1)
        # PostgreSQL refuses to run as root.
        self._account = "nobody" if sys.platform != "win32" and os.geteuid() == 0 else None

    def __enter__(self) -> Self:
        self._folder = Path(tempfile.mkdtemp(prefix="wallgo-postgres-"))
        (self._folder / "password").write_text(self._password)
        if self._account:
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, self._account)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        login = ("--username", USER, "--pwfile=password", "--auth=scram-sha-256")
        self._run("initdb", "data", *login, "--encoding=UTF8", "--no-locale", "--no-sync")
        with (self._folder / "data/postgresql.conf").open("a") as configuration:
            configuration.write(
                f"listen_addresses = '127.0.0.1'\nport = {self._port}\n"
                f"unix_socket_directories = ''\nfsync = {self._durable}\n"
            )
        self.start()
        return self

    def __exit__(self, *_error: object) -> None:
        if (self._folder / "data/postmaster.pid").exists():
            self.stop(crash=True)
        shutil.rmtree(self._folder)

    def start(self) -> None:
        self._run("pg_ctl", "start", "--pgdata=data", "--log=log", "--wait")

    def stop(self, *, crash: bool = False) -> None:
        self._run("pg_ctl", "stop", "--pgdata=data", f"--mode={'immediate' if crash else 'fast'}")

    def create_database(self) -> str:
        """A new, empty database. Its address is written as Heroku writes it."""
        name = f"wallgo{next(self._numbers)}"
        self._run("createdb", *self._login(), name)
        return f"postgres://{USER}:{self._password}@127.0.0.1:{self._port}/{name}"

    def drop_database(self, url: str) -> None:
        self._run("dropdb", *self._login(), "--force", url.rpartition("/")[2])

    def _login(self) -> tuple[str, ...]:
        return "--host=127.0.0.1", f"--port={self._port}", "--username", USER

    def _run(self, program: str, *arguments: str) -> None:
        inherited = {name: value for name, value in os.environ.items() if name[:2] != "PG"}
        done = subprocess.run(
            [self._programs / program, *arguments],
            cwd=self._folder,
            user=self._account,
            env={**inherited, "PGPASSWORD": self._password, "LC_ALL": "C"},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stderr.strip()}")


def _find_programs() -> Path:
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    installed = list(DEBIAN_VERSIONS.glob("*/bin/initdb"))
    if not installed:
        raise NoPostgresError("PostgreSQL is not installed (on Debian: apt install postgresql).")
    return max(installed, key=lambda path: float(path.parts[-3])).parent
