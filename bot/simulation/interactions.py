"""Feeds interactions to the bot without waiting for it to settle.

simcord's own actions cannot overlap, and refuse a button that is not on the message. These can, and
do not. This is the one module that uses simcord's and discord.py's private names.

    first = raw.tap(env, ann, board, custom_id)
    second = raw.tap(env, bob, board, "forged", locale="de")
    await env.settle()
    assert second.ephemeral and second.response.content
"""

import asyncio
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

import discord
from simcord import ChannelHandle, Env, MemberActor, UserHandle, interactions
from simcord._clock import Clock
from simcord.backend import serializers
from simcord.backend.models import Message
from simcord.components import walk_components
from simcord.preview import Preview
from simcord.results import InteractionResult, ResponseMessage

Actor = MemberActor | UserHandle
AnyMessage = discord.Message | ResponseMessage | Message


def tap(
    env: Env,
    actor: Actor,
    message: AnyMessage,
    custom_id: str,
    *,
    values: Sequence[str] | None = None,
    locale: str = "en-US",
    guild_locale: str = "en-US",
    app_permissions: discord.Permissions | None = None,
) -> InteractionResult:
    """Press a button, or choose `values` in a select. The result fills in as the bot answers."""
    stored = _stored(env, message)
    kind = discord.ComponentType.button if values is None else discord.ComponentType.select
    data: dict[str, Any] = {"custom_id": custom_id, "component_type": kind.value}
    if values is not None:
        data["values"] = list(values)
    fields = _context(locale, guild_locale, app_permissions)
    return _emit(
        env, actor, stored.channel_id, discord.InteractionType.component, data, fields, stored
    )


def slash(
    env: Env,
    actor: Actor,
    channel: ChannelHandle,
    name: str,
    /,
    *,
    focused: str | None = None,
    locale: str = "en-US",
    guild_locale: str = "en-US",
    app_permissions: discord.Permissions | None = None,
    **options: object,
) -> InteractionResult:
    """Call a command, or with `focused` ask for the autocomplete of that option."""
    root_name, *path = name.split()
    root = env.backend.commands[None][root_name, discord.AppCommandType.chat_input.value]
    leaf, nesting = interactions.walk_to_subcommand(root, path)
    built, resolved = interactions.build_options(
        actor, name, leaf, options, partial=focused is not None, channel_id=channel.id
    )
    built = [{**each, "focused": True} if each["name"] == focused else each for each in built]
    data = {
        "id": root["id"],
        "name": root_name,
        "type": discord.AppCommandType.chat_input.value,
        "options": interactions.nest_options(root, nesting, built),
        "resolved": resolved,
    }
    kinds = discord.InteractionType
    kind = kinds.application_command if focused is None else kinds.autocomplete
    fields = _context(locale, guild_locale, app_permissions)
    return _emit(env, actor, channel.id, kind, data, fields)


def buttons(env: Env, message: AnyMessage) -> list[dict[str, Any]]:
    """The buttons that can be pressed on the message as it stands now, as Discord's JSON."""
    return [
        component
        for component in walk_components(_stored(env, message).components)
        if component["type"] == discord.ComponentType.button.value
        and "custom_id" in component
        and not component.get("disabled")
    ]


def menus(env: Env, message: AnyMessage) -> list[dict[str, Any]]:
    components = walk_components(_stored(env, message).components)
    return [each for each in components if each["type"] == discord.ComponentType.select.value]


def text(env: Env, message: AnyMessage) -> str:
    """All the text of the message as it stands now, that of Components V2 included."""
    stored = _stored(env, message)
    parts = [stored.content, *(each.get("content") for each in walk_components(stored.components))]
    return "\n".join(part for part in parts if part)


def lock_page_actions(preview: Preview) -> asyncio.Lock:
    """A lock that the page's actions wait for. Without it, one that meets `advance_time` fails."""
    lock = asyncio.Lock()
    act = preview._action

    async def act_in_turn(*args: Any, **kwargs: Any) -> dict[str, Any]:
        async with lock:
            return await act(*args, **kwargs)

    preview._action = act_in_turn  # type: ignore[method-assign]
    return lock


def world_on_clock(now: Callable[[], float]) -> Env:
    """A simulated Discord with no bot attached, for one that connects from another process."""
    env = Env(discord.Client(intents=discord.Intents(guilds=True)))
    env.backend.clock = _BorrowedClock(now)
    return env


def update_unchecked(env: Env, interaction: int, body: dict[str, Any]) -> dict[str, Any]:
    """Put new components on the message that was tapped, and answer as Discord would."""
    record = env.backend.interactions[interaction]
    message = env.backend.get_message(record.channel_id, record.source_message_id or 0)
    message.components = body["data"]["components"]
    record.update_source(message.id)
    payload = serializers.message_payload(env.backend, message)
    env.backend.emit("MESSAGE_UPDATE", payload)
    return {
        "interaction": {"id": str(record.id), "type": record.type},
        "resource": {"type": body["type"], "message": payload},
    }


def forget_history(env: Env) -> None:
    """The simulator keeps every request and picture, which a long run cannot afford."""
    env.backend.transcript.clear()
    env.backend.http_requests.clear()
    env.backend.cdn._blobs.clear()


def interaction_id(result: InteractionResult) -> int:
    return result._interaction.id


class _BorrowedClock(Clock):
    def __init__(self, now: Callable[[], float]) -> None:
        super().__init__()
        self._now = now

    def now(self) -> datetime:
        return datetime.fromtimestamp(self._now(), UTC)


def _stored(env: Env, message: AnyMessage) -> Message:
    if isinstance(message, Message):
        return message
    channel_id = message.channel.id if isinstance(message, discord.Message) else message.channel_id
    return env.backend.get_message(channel_id, message.id)


def _context(
    locale: str, guild_locale: str, app_permissions: discord.Permissions | None
) -> dict[str, str]:
    fields = {"locale": locale, "guild_locale": guild_locale}
    if app_permissions is not None:
        fields["app_permissions"] = str(app_permissions.value)
    return fields


def _emit(
    env: Env,
    actor: Actor,
    channel_id: int,
    kind: discord.InteractionType,
    data: dict[str, Any],
    fields: dict[str, str],
    source: Message | None = None,
) -> InteractionResult:
    backend = env.backend
    guild_id = backend.get_channel(channel_id).guild_id
    record, payload = interactions.base_payload(
        backend,
        type=kind.value,
        channel_id=channel_id,
        guild_id=guild_id,
        user_id=actor.id,
        data=data,
    )
    payload.update(fields)
    if guild_id is None:
        del payload["guild_locale"]
    if source is not None:
        payload["message"] = dict(serializers.message_payload(backend, source))
        record.source_message_id = source.id
    backend.emit("INTERACTION_CREATE", payload)
    return InteractionResult(env, record)
