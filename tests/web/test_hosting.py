"""The settings, the commands and the build."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from bot.devtools.simulation.host import until
from bot.devtools.simulation.web_client import WebClient, http_session
from bot.settings import SettingsError, load_settings
from bot.web.common.site import Site
from tests.e2e.conftest import clock_speed, live  # noqa: F401

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("typed", "origin", "port"),
    [
        ("https://wallgo.example.com/", "https://wallgo.example.com", 8000),
        (' "Wallgo.Example.com" ', "https://wallgo.example.com", 8000),
        ("<HTTPS://wallgo.example.com:443>", "https://wallgo.example.com", 8000),
        ("https://벽.example", "https://xn--3l3b.example", 8000),
        ("192.168.1.20:8080", "http://192.168.1.20:8080", 8080),
        ("localhost:9000", "http://localhost:9000", 9000),
    ],
)
def test_the_public_address_is_read_as_people_paste_it(monkeypatch, typed, origin, port):
    monkeypatch.setenv("PUBLIC_URL", typed)
    settings = load_settings()
    assert (settings.public_url, settings.web_port) == (origin, port)
    assert not Site.of(settings).guests
    monkeypatch.setenv("WEB_GUESTS", "yes")
    assert Site.of(load_settings()).guests


@pytest.mark.parametrize(
    "typed", ["https://example.com/wallgo", "ftp://example.com", "https://a b", "https://", "x:y"]
)
def test_an_address_that_cannot_work_is_refused(monkeypatch, typed):
    monkeypatch.setenv("PUBLIC_URL", typed)
    with pytest.raises(SettingsError, match=r"PUBLIC_URL is not valid: .*https://"):
        load_settings()


@pytest.mark.parametrize(("address", "types"), [("", ["worker"]), ("https://x", ["worker", "web"])])
def test_herokus_build_adds_a_web_dyno_only_for_the_touch_board(tmp_path, address, types):
    shutil.copy(ROOT / "Procfile", tmp_path)
    (tmp_path / "wallgo").symlink_to(shutil.which("true"))
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "PUBLIC_URL": address}
    for _ in range(2):
        subprocess.run(
            ["bash", ROOT / "bin/post_compile"], cwd=tmp_path, env=environment, check=True
        )
    assert (tmp_path / "Procfile").read_text().splitlines() == [f"{t}: wallgo run" for t in types]


@pytest.mark.slow
async def test_make_run_serves_the_board_with_the_demo_one_click_away(live):  # noqa: F811
    host = live.host
    program = await host.launch("--or-demo", DISCORD_TOKEN="", PORT="0")
    assert await until(lambda: "Play at" in "".join(host.log)), host.log
    address = re.search(r"Play at (\S+)", "\n".join(host.log))[1]
    async with http_session() as http:
        ann = await WebClient(http, address).as_guest("ann")
        assert await ann.open("korridor", friends=["bob"]) == 1
        async with http.get((await ann.post("demo"))["address"]) as demo:
            assert demo.status == 200

    second = await host.launch("--no-browser", command="web", PORT=address.rpartition(":")[2])
    assert await second.wait() == 1 and "cannot listen on port" in host.log[-1]
    assert await program.stop() == 0
