"""What the simulated Discord refuses, asked by a bare discord.py client."""

from contextlib import contextmanager
from io import BytesIO
from types import SimpleNamespace

import discord
import pytest
from discord import app_commands

from bot.devtools.simulation import interactions, limits
from bot.devtools.simulation.rules import strict


@pytest.fixture
def simcord_bot():
    client = discord.Client(intents=discord.Intents(guilds=True))
    client.tree, client.asked = app_commands.CommandTree(client), []

    @client.tree.command()
    @app_commands.allowed_installs(guilds=True, users=True)
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def hello(interaction: discord.Interaction):
        client.asked.append(interaction)
        await interaction.response.send_message("hello")

    client.setup_hook = client.tree.sync
    return client


@pytest.fixture
def place(simcord_env):
    env = simcord_env
    with strict(env) as world:
        guild = env.create_guild()

        async def ask(person, where):
            env.bot.asked.clear()
            sent = interactions.slash(env, person, where, "hello")
            await env.settle()
            return next(iter(env.bot.asked), None), sent

        yield SimpleNamespace(
            env=env,
            world=world,
            guild=guild,
            channel=guild.create_text_channel("games"),
            ann=guild.add_member(env.create_user("ann")),
            ask=ask,
            send=lambda where, **more: env.bot.get_partial_messageable(where.id).send("x", **more),
        )


@contextmanager
def refused(code):
    with pytest.raises(discord.HTTPException) as caught:
        yield
    assert caught.value.code == code


async def test_threads_are_archived_and_locked(place):
    starter = await place.send(place.channel)
    await place.env.settle()
    starter = await place.env.bot.get_channel(place.channel.id).fetch_message(starter.id)
    thread = await starter.create_thread(name="match", auto_archive_duration=60)
    with refused(160004):
        await starter.create_thread(name="again")
    board = await thread.send("board")
    await place.env.advance_time(3700)
    with refused(50083):
        await board.edit(content="new")
    await thread.send("this reopens it")
    await board.edit(content="new")

    place.world.set_thread(thread.id, locked=True)
    for request in (board.edit(content="newer"), thread.send("more")):
        with refused(160005):
            await request
    assert (await place.ask(place.ann, place.channel.threads[0]))[0] is None
    place.world.grant(place.guild, manage_threads=True)
    assert (await board.edit(content="newer")).content == "newer"


async def test_a_private_thread_sends_commands_and_takes_no_message(place):
    thread = place.world.private_thread(place.channel, place.ann)
    asked, _ = await place.ask(place.ann, thread)
    assert asked.app_permissions.send_messages_in_threads
    with refused(50001):
        await place.send(thread)


async def test_files_need_their_permission_and_have_a_size(place):
    with refused(40005):
        await place.send(place.channel, file=discord.File(BytesIO(bytes(11 * 2**20)), "a.png"))
    no_files = {place.guild.default_role: discord.PermissionOverwrite(attach_files=False)}
    channel = place.guild.create_text_channel("text", overwrites=no_files)
    await place.send(channel)
    with refused(50013):
        await place.send(channel, file=discord.File(BytesIO(b"png"), "a.png"))


async def test_a_repeated_nonce_gives_the_first_message_for_a_while(place):
    first, second = [await place.send(place.channel, nonce=7) for _ in range(2)]
    await place.env.advance_time(600)
    assert first.id == second.id != (await place.send(place.channel, nonce=7)).id


async def test_a_server_in_an_outage_is_silent(place):
    place.world.start_outage(place.guild)
    assert (await place.ask(place.ann, place.channel))[0] is None
    assert place.env.bot.get_guild(place.guild.id).unavailable
    with refused(0):
        await place.send(place.channel)
    place.world.end_outage(place.guild)
    assert not (await place.ask(place.ann, place.channel))[0].guild.unavailable


async def test_in_a_group_the_bot_has_a_token_and_nothing_else(place):
    eve, fay = map(place.env.create_user, ("eve", "fay"))
    group = place.world.group(eve, fay)
    place.world.install(eve)
    assert (await place.ask(fay, group))[0] is None
    asked, _ = await place.ask(eve, group)
    assert asked.is_user_integration() and not asked.is_guild_integration()
    assert asked.context.private_channel and isinstance(asked.channel, discord.GroupChannel)
    with refused(50001):
        await place.send(group)
    with refused(50278):
        await place.send(eve.dm_channel)
    for _ in range(5):
        await asked.followup.send("more")
    with refused(40094):
        await asked.followup.send("one too many")
    await place.env.advance_time(14 * 60)
    await asked.edit_original_response(content="in time")
    await place.env.advance_time(61)
    with refused(50027):
        await asked.edit_original_response(content="too late")


@pytest.mark.parametrize("allowed", [True, False])
async def test_a_server_without_the_bot_may_make_every_answer_private(place, allowed):
    guild = place.world.server_without_bot(external_apps=allowed)
    channel, ann = guild.create_text_channel("talk"), guild.add_member(place.ann.user)
    place.world.install(ann)
    asked, sent = await place.ask(ann, channel)
    assert sent.ephemeral != allowed and not asked.is_guild_integration()
    with refused(50001):
        await place.send(channel)


async def test_user_installs_must_be_turned_on_before_a_sync(place):
    place.world.user_installs = False
    assert (await place.env.bot.application_info()).user_integration_config is None
    with refused(50035):
        await place.env.bot.tree.sync()


def test_the_limits_hold_for_every_translation():
    command = {"name": "play", "description": "Play", "options": []}
    assert not list(limits.command_faults([command]))
    wordy = command | {"description_localizations": {"es-ES": "x" * 101}}
    choices = [{"name": "x" * 100, "value": "y" * 100}] * 25
    large = command | {"options": [{"name": "a", "description": "b", "choices": choices}] * 2}
    assert "1 to 100" in next(limits.command_faults([wordy]))
    assert "8000" in next(limits.command_faults([large]))
    assert "more than 25" in next(limits.choice_faults(choices * 2))
