"""A throwaway PgBouncer on loopback, in front of a throwaway PostgreSQL."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from bot.devtools.simulation.postgres import NoPostgresError

START_SECONDS = 30
TLS_SETTINGS = (
    "client_tls_sslmode = require\nclient_tls_cert_file = tls.pem\nclient_tls_key_file = tls.pem\n"
)


@contextmanager
def pooled(url: str, mode: str = "transaction", certificate: bytes = b"") -> Iterator[str]:
    """The address of the same database through the pooler.

    A `certificate` in PEM, with its key, makes the pooler insist on TLS.
    """
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if program is None:
        raise NoPostgresError("PgBouncer is not installed (on Debian: apt install pgbouncer).")
    server = urlsplit(url)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="wallgo-pgbouncer-") as name:
        folder = Path(name)
        (folder / "users").write_text(f'"{server.username}" "{server.password}"\n')
        (folder / "tls.pem").write_bytes(certificate)
        # Taking the server's connections in turn shows at once what leans on keeping one.
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={server.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            f"auth_type = scram-sha-256\nauth_file = users\npool_mode = {mode}\n"
            "server_round_robin = 1\nmin_pool_size = 3\nserver_login_retry = 0.1\n"
            + (TLS_SETTINGS if certificate else "")
        )
        # It refuses to run as root.
        account = "nobody" if sys.platform != "win32" and os.geteuid() == 0 else None
        if account:
            shutil.chown(folder, account)
        command = [program, "--quiet", "pgbouncer.ini"]
        with subprocess.Popen(command, cwd=folder, user=account) as process:
            try:
                _wait_for(port, process)
                yield url.replace(f":{server.port}/", f":{port}/")
            finally:
                process.kill()


def _wait_for(port: int, process: subprocess.Popen[bytes]) -> None:
    deadline = time.perf_counter() + START_SECONDS
    while process.poll() is None and time.perf_counter() < deadline:
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.01)
    raise RuntimeError("PgBouncer did not start.")
