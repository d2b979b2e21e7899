import socket
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import aiohttp
import pytest

from bot.cli import main
from bot.devtools import simulation
from bot.devtools.demo.preview import demo_page
from bot.devtools.simulation import interactions, simulated_settings
from bot.settings import SettingsError


async def test_the_page_greets_and_its_clock_runs_out_a_challenge(database_url):
    async with demo_page(
        simulated_settings(database_url, warm_up=False, sweep_seconds=600), 0
    ) as page:
        assert urlsplit(page.url).hostname == "127.0.0.1"
        async with aiohttp.ClientSession() as session, session.get(page.url) as response:
            assert response.status == 200
        you, friend = page.preview.viewers
        assert "/wallgo" in page.preview.channel.last_message.content
        challenge = await you.slash(page.preview.channel, "wallgo", opponent=friend)
        await page.advance(2 * 3600)
        assert "expired" in interactions.text(page.env, challenge.response)


async def test_a_typed_command_runs_today_and_in_the_channel(database_url):
    async with demo_page(simulated_settings(database_url, warm_up=False), 0) as page:
        (you, friend), channel = page.preview.viewers, page.preview.channel
        assert abs(page.env.now() - datetime.now(UTC)) < timedelta(hours=1)
        wallgo = page.env.backend.commands[None]["wallgo", 1]
        assert all(10 < len(option["description"]) <= 26 for option in wallgo["options"])
        for typed, answer in (("/walgo", "no such command"), ("/wallgo clock:7", "takes off, 30s")):
            await page.heard(you, typed)
            assert answer in channel.last_message.content
        await page.heard(you, "/Korridor opponent: @friend first:Me first thread:true")
        board = channel.last_message
        await friend.click(board, label="Accept")
        assert "cannot show threads" in channel.last_message.content
        await page.heard(you, "/move e2")
        assert "**Friend** to move" in interactions.text(page.env, board)


async def test_a_port_in_use_gets_one_line(database_url):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(SettingsError, match="start"),
    ):
        async with demo_page(
            simulated_settings(database_url, warm_up=False), taken.getsockname()[1]
        ):
            pass


@pytest.mark.parametrize("command", ["demo", "soak", "bench load", "bench scale"])
def test_a_missing_extra_gets_one_line(command, monkeypatch, capsys):
    monkeypatch.setattr(simulation, "find_spec", lambda name: None)
    assert main(command.split()) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "pip install" in line
