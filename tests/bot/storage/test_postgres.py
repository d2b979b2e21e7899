"""PostgreSQL as hosts offer it: odd passwords, certificates, and networks that go silent."""

import asyncio
import random
import subprocess
from contextlib import suppress
from urllib.parse import quote

import pytest

from bot.storage import postgres
from bot.storage.address import Address
from bot.storage.database import Database, StorageError
from tests.bot.storage.test_database import add, stored, with_counters


@pytest.mark.parametrize("password", ["p@ss/w", "p@s@w#:/ &", "@", "12/3@4", "[p]"])
@pytest.mark.parametrize("options", ["", "?sslmode=require", "?application_name=me%40home"])
def test_a_password_may_be_escaped_or_not(password, options):
    for written in (password, quote(password, safe="")):
        address = Address.parse(f"postgres://ann:{written}@db.invalid:6543/games{options}")
        assert address.url.password == password
        assert str(address) == "postgresql://ann:***@db.invalid:6543/games"


def test_any_password_is_read_rightly_or_refused_and_never_shown():
    rng, refused = random.Random(36), 0
    for _ in range(3000):
        password = "".join(rng.choices(["Zq", "7", *"@@??/:=&#[]+"], k=rng.randint(1, 10)))
        try:
            address = Address.parse(f"postgres://ann:{password}@db.invalid/games?sslmode=require")
        except StorageError as refusal:
            assert "%40" in str(refusal) and "Zq" not in str(refusal)
            assert "?" in password
            refused += 1
        else:
            assert address.url.password == password
            assert str(address) == "postgresql://ann:***@db.invalid/games"
    assert refused


@pytest.mark.parametrize(
    "rest", ["ann:p?Zq@db.invalid/games", "ann:Zq@db.invalid/games?application_name=me@home"]
)
def test_a_question_mark_before_the_last_at_sign_is_refused(rest):
    with pytest.raises(StorageError, match="@ as %40 and \\? as %3F") as refusal:
        Address.parse(f"postgres://{rest}")
    assert "Zq" not in str(refusal.value)


@pytest.mark.parametrize(
    ("rest", "user", "host"),
    [
        ("ann@server:secret@db.invalid/games", "ann@server", "db.invalid"),
        ("ann:secret@[::1]:5432/games", "ann", "::1"),
        ("db.invalid/games?user=ann%40server&password=p%40ss", None, "db.invalid"),
        ("/games?host=/run/postgresql", None, None),
    ],
)
def test_other_places_for_an_at_sign(rest, user, host):
    url = Address.parse(f"postgres://{rest}").url
    assert (url.username, url.host, url.database) == (user, host, "games")


async def test_the_systems_certificates_are_used_and_checked(
    through_pgbouncer, tmp_path, monkeypatch
):
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=db"
    names = "-addext subjectAltName=IP:127.0.0.1 -keyout - -out -"
    made = await asyncio.to_thread(subprocess.check_output, f"{request} {names}".split())
    url = through_pgbouncer(certificate=made)
    with pytest.raises(StorageError, match="certificate verify failed"):
        await Database.open(f"{url}?sslrootcert=system")
    (tmp_path / "trusted.pem").write_bytes(made)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
    monkeypatch.setenv("HOME", str(tmp_path))
    await (await with_counters(f"{url}?sslrootcert=system")).close()
    for query in ("sslmode=verify-full&sslrootcert=system", "sslmode=verify-full"):
        database = await Database.open(f"{url}?{query}")
        assert await stored(database) == {}
        await database.close()
    with pytest.raises(StorageError, match="mismatch"):
        await Database.open(f"{url.replace('127.0.0.1', 'localhost')}?sslrootcert=system")


class Network:
    """Relays connections to a port, until it forgets them without telling either end."""

    def __init__(self, port):
        self.port, self.open, self.forgotten, self.spoken_into = port, [], set(), set()

    async def relay(self, client_reader, client):
        server_reader, server = await asyncio.open_connection("127.0.0.1", self.port)
        self.open.append(client)

        async def carry(reader, writer):
            with suppress(OSError):
                while data := await reader.read(2**16):
                    if client not in self.forgotten:
                        writer.write(data)
                    elif data.startswith((b"Q", b"P", b"B")):
                        self.spoken_into.add(client)
            writer.close()

        await asyncio.gather(carry(client_reader, server), carry(server_reader, client))


async def test_connections_that_die_silently_cost_one_short_wait(postgres_url, monkeypatch):
    monkeypatch.setattr(postgres, "PING_SECONDS", 0.3)
    network = Network(Address.parse(postgres_url).url.port)
    async with await asyncio.start_server(network.relay, "127.0.0.1") as relay:
        port = relay.sockets[0].getsockname()[1]
        database = await with_counters(postgres_url.replace(f":{network.port}/", f":{port}/"))
        for first in (10, 20):
            await asyncio.gather(*(add(database, id=first + n) for n in range(4)))
            await asyncio.gather(*(stored(database) for _ in range(4)))
            network.forgotten.update(network.open)
            network.spoken_into.clear()
            await add(database, id=first + 4)
            everyone = await asyncio.gather(*(stored(database) for _ in range(4)))
            assert all(first + 4 in rows for rows in everyone)
            assert len(network.spoken_into) == 1
        await database.close()
