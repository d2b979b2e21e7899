"""What the touch board learns from Discord about who is in a server."""

from datetime import timedelta

import discord

from bot.places import Place


async def test_a_servers_name_is_told_to_its_members_alone(club):
    name_for = club.env.bot.services.directory.name_for_member
    elsewhere = club.env.create_guild("Elsewhere")
    assert await name_for(club.guild.id, club.ann.id) == club.guild.name
    assert await name_for(elsewhere.id, club.ann.id) is None
    assert await name_for(12345, club.ann.id) is None


async def test_a_place_is_shut_to_those_who_left_or_cannot_see_it(club):
    shuts_out, here = (
        club.env.bot.services.directory.shuts_out,
        Place(club.guild.id, club.channel.id),
    )
    unseen = {club.guild.default_role: discord.PermissionOverwrite(view_channel=False)}
    hidden = club.guild.create_text_channel("staff", overwrites=unseen)
    club.guild.remove_member(club.cat)
    await club.env.settle()
    assert await shuts_out(here, club.cat.id) and not await shuts_out(here, club.ann.id)
    assert await shuts_out(Place(club.guild.id, hidden.id), club.ann.id)
    assert not await shuts_out(Place(12345, 6), club.ann.id), "Discord did not say"


async def test_a_timeout_is_known_within_a_minute_and_hides_nothing(club):
    directory, server, cat = club.env.bot.services.directory, club.guild.id, club.cat.id
    assert not await directory.is_timed_out(server, cat)
    until = club.env.now() + timedelta(hours=1)
    club.env.backend.get_member(server, cat).timed_out_until = until.isoformat()
    await club.env.advance_time(61)
    assert await directory.is_timed_out(server, cat)
    assert not await directory.shuts_out(Place(server, club.channel.id), cat)
