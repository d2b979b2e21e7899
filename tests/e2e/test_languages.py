"""Private replies follow the player, and boards follow the server."""

import pytest

from bot.accounts.preferences import PlayerPreferences, ServerPreferences
from bot.devtools.simulation import interactions
from bot.i18n import ENGLISH, LANGUAGES, _, speaking

pytestmark = pytest.mark.usefixtures("shared_worker")


def said(language, message):
    with speaking(language):
        text = _(message)
    assert text != message
    return text


async def test_a_board_speaks_the_servers_language_and_a_refusal_the_players(club, game):
    await club.env.bot.services.preferences.save(club.guild.id, ServerPreferences(language="ko"))
    await club.slash(club.ann, game, ai="easy", first="me")
    assert said("ko", "Red") in club.text() and said("ko", "More") in club.buttons()
    answer = interactions.slash(club.env, club.ann, club.channel, "move", move="z9", locale="ja")
    await club.env.settle()
    assert said("ja", "{square} is not on the board").format(square="z9") in club.text(answer)


async def test_without_a_setting_a_board_speaks_discords_language_for_the_server(club):
    interactions.slash(
        club.env, club.ann, club.channel, "wallgo", guild_locale="es-ES", locale="ko"
    )
    await club.env.settle()
    assert said("es", "Join") in club.buttons()


async def test_a_players_setting_outranks_their_discord_language(club):
    await club.env.bot.services.preferences.save(club.bob.id, PlayerPreferences(language="zh_TW"))
    await club.challenge("korridor")
    assert club.text(await club.tap(club.bob, "e2")) == said("zh_TW", "It is not your turn.")


@pytest.mark.parametrize("language", sorted(LANGUAGES.keys() - {ENGLISH}))
async def test_every_command_answers_in_every_language(club, language):
    await club.challenge("korridor")
    await club.slash(club.bob, "resign")
    await club.env.bot.services.preferences.save(club.ann.id, PlayerPreferences(language=language))
    await club.env.bot.services.preferences.save(
        club.guild.id, ServerPreferences(language=language)
    )
    for name in club.ann.available_commands(club.channel):
        assert club.text(await club.slash(club.ann, name)), name


async def test_command_descriptions_reach_discord_in_every_language(club):
    [sync] = [request for request in club.env.http_requests if request.method == "PUT"]
    for command in sync.json:
        assert {"ko", "ja", "zh-TW", "zh-CN", "es-ES"} <= set(command["description_localizations"])
