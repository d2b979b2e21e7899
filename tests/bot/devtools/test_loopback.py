"""The loopback's rules that take time, met by a bare discord.py client over real sockets."""

import asyncio
from types import SimpleNamespace

import discord
import pytest
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot.devtools.simulation import interactions
from bot.devtools.simulation.host import TOKEN, until
from bot.devtools.simulation.loopback import LoopbackDiscord
from bot.devtools.simulation.rate_limits import RateLimits


@pytest.fixture
async def line(monkeypatch):
    async with LoopbackDiscord() as loopback:
        monkeypatch.setattr(Route, "BASE", f"http://127.0.0.1:{loopback.port}/api/v10")
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(loopback.gateway.url))
        guild = loopback.env.create_guild()
        channel = guild.create_text_channel("games")
        ann = guild.add_member(loopback.env.create_user("ann"))
        loopback.env.backend.register_commands(None, [{"name": "hello"}])
        intents = discord.Intents(guilds=True)
        async with discord.AutoShardedClient(intents=intents, guild_ready_timeout=0.2) as client:

            @client.event
            async def on_interaction(interaction):
                try:
                    await interaction.response.send_message("hello")
                except discord.NotFound as error:
                    client.refusal = error.code

            running = asyncio.create_task(client.start(TOKEN))
            assert await until(lambda: client.is_ready() and client.guilds)
            yield SimpleNamespace(
                loopback=loopback,
                client=client,
                guild=client.get_guild(guild.id),
                channel=client.get_channel(channel.id),
                ask=lambda: interactions.slash(loopback.env, ann, channel, "hello"),
            )
        await running


async def test_latency_is_told_apart_from_the_bots_own_time(line):
    timing = await line.loopback.timing(line.ask(), 60)
    assert timing.own > 0
    assert timing.total - timing.own >= 0.9 * line.loopback.network.round_trip[0]


async def test_a_stall_holds_everything_and_the_answer_comes_too_late(line):
    line.loopback.answer_seconds = 0.2
    with line.loopback.network.stalled():
        sent = line.ask()
        members = asyncio.create_task(line.guild.query_members(user_ids=[line.client.user.id]))
        channel = asyncio.create_task(line.client.fetch_channel(line.channel.id))
        assert not (await asyncio.wait([members, channel], timeout=0.3))[0]
    assert (await members, await channel) == ([line.guild.me], line.channel)
    assert (await line.loopback.timing(sent, 60)).late and not sent.acknowledged
    assert await until(lambda: getattr(line.client, "refusal", None) == 10062)


async def test_a_resume_brings_what_was_missed(line):
    line.loopback.answer_seconds = 60
    dropping = asyncio.create_task(line.loopback.gateway.drop())
    await asyncio.sleep(0)
    sent = line.ask()
    assert await line.loopback.timing(sent, 60) and sent.acknowledged
    assert (line.loopback.gateway.logins, line.loopback.gateway.resumes) == (1, 1)
    await dropping


async def test_discord_py_reads_the_headers_and_waits_out_a_refusal(line):
    line.loopback.rate_limits.exhaust("posts", line.channel.id, 0.5)
    await line.channel.send("waits")
    assert await until(lambda: line.loopback.rate_limits.refused == {"posts": 1}, 0)


def test_each_channel_has_its_bucket_and_answers_escape_the_global_one():
    limits = RateLimits(speed=0.001)
    edits = [limits.spend("PATCH /channels/1/messages/2") for _ in range(6)]
    assert [each.headers["X-RateLimit-Remaining"] for each in edits] == list("432100")
    assert [bool(each.refusal) for each in edits] == [False] * 5 + [True]
    others = [limits.spend(f"PATCH /channels/{n}/messages/2") for n in range(2, 47)]
    assert [bool(each.refusal) for each in others] == [False] * 44 + [True]
    assert others[-1].refusal["global"]
    assert not limits.spend("POST /interactions/1/token/callback").refusal
