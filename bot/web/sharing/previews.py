"""What a chat shows of a link: Open Graph tags, and their picture.

Whoever fetches these is anonymous, and changes nothing. The key to a match comes after the `#` of
its link, so it never arrives here. Without a share's code or a key's mark, every page looks alike.
"""

import html
from contextlib import suppress
from typing import NamedTuple

from aiohttp import web

from bot.accounts.sign_ins import mark_of
from bot.i18n import ENGLISH, _, ngettext, speaking, spoken
from bot.matches.limits import Allowance
from bot.matches.names import with_display_names
from bot.refusals import Refused
from bot.services import Services
from bot.storage.documents import UnreadableDocument
from bot.storage.errors import StorageError
from bot.times import MINUTE
from bot.web.common import limits
from bot.web.common.assets import assets
from bot.web.common.refusals import WebRefusal
from bot.web.common.site import Site
from bot.web.matches.catalogue import SAMPLES
from bot.web.sharing.pictures import Pictures
from bot.web.sharing.words import invitation, story
from bot.wording.position import alt_text
from bot.workers.lanes import aside
from engine.record import read_record
from engine.registry import WALLGO
from rendering.cards import CARD_SIZE

_BRIEFLY = "public, max-age=300"
"""So that a withdrawn picture soon leaves the caches on its way."""


class Preview(NamedTuple):
    title: str
    description: str
    picture: str
    picture_in_words: str = ""


class Previews:
    def __init__(self, services: Services, site: Site, pictures: Pictures) -> None:
        self._services = services
        self._site = site
        self._pictures = pictures
        self._look_ups = Allowance(limits.PREVIEWS_PER_MINUTE, MINUTE)

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/cards/{game}.png", self._sample_card),
            web.get("/s/{code:[0-9a-f]{1,40}}/card.png", self._card),
        ]

    async def page(self, request: web.Request) -> web.Response:
        """It is served whatever goes wrong with its preview, since its script can say why."""
        preview = None
        with suppress(Refused, StorageError, UnreadableDocument):
            if "code" in request.match_info:
                preview = await self._of_share(request)
            elif "match" in request.match_info and "i" in request.query:
                preview = await self._of_invitation(request)
        usual = _("Play Wall Go and Korridor, against friends or the AI.")
        preview = preview or Preview("wallgo", usual, f"/cards/{WALLGO.name}.png")
        response = assets().page(request, _tags(preview, self._site.public_url or ""))
        if request.path != "/":
            response.headers["X-Robots-Tag"] = "noindex"
        return response

    async def _of_share(self, request: web.Request) -> Preview:
        self._spend(request)
        shown = await self._services.sharing.open(request.match_info["code"])
        state, count = await aside(shown.record.final_state), len(shown.record.moves)
        with speaking(shown.share.language):
            told = story(shown.record, shown.match)
            moves = ngettext("{count} move", "{count} moves", count).format(count=count)
            facts = " · ".join([*told["terms"], *[moves] * bool(count)])
            about = " · ".join(told["names"]) if shown.match else _("A position")
            description = " ".join(filter(None, [told["headline"], told["ending"], facts]))
            picture = f"/s/{shown.share.code}/card.png"
            return Preview(f"{told['title']}: {about}", description, picture, alt_text(state))

    async def _of_invitation(self, request: web.Request) -> Preview | None:
        self._spend(request)
        services, match_id = self._services, int(request.match_info["match"])
        if not await services.sign_ins.has_key_marked(match_id, request.query["i"]):
            return None
        match = await with_display_names(services.preferences, await services.store.load(match_id))
        with speaking(request.query.get("l")):
            if (told := invitation(match)) is None:
                return None
        description = "\n".join([" · ".join(told["terms"]), *told["rules"]])
        return Preview(told["headline"], description, f"/cards/{match.setup.game}.png")

    async def _card(self, request: web.Request) -> web.Response:
        self._spend(request)
        shown = await self._services.sharing.open(request.match_info["code"])
        winners = (
            None if shown.match is None else frozenset(story(shown.record, shown.match)["winners"])
        )
        return _png(await self._pictures.card(shown.record, winners))

    async def _sample_card(self, request: web.Request) -> web.Response:
        self._spend(request)
        if (sample := SAMPLES.get(request.match_info["game"])) is None:
            raise web.HTTPNotFound
        return _png(await self._pictures.card(await aside(read_record, sample)))

    def _spend(self, request: web.Request) -> None:
        if not self._look_ups.spend(self._site.address_of(request)):
            raise Refused(WebRefusal.TOO_FAST)


def preview_query(key: str) -> str:
    """For the address of an invitation, so that a chat can say who invites to what."""
    return f"?i={mark_of(key)}" + ("" if spoken() == ENGLISH else f"&l={spoken()}")


def _png(picture: bytes) -> web.Response:
    headers = {"Cache-Control": _BRIEFLY, "X-Robots-Tag": "noindex"}
    return web.Response(body=picture, content_type="image/png", headers=headers)


def _tags(preview: Preview, origin: str) -> str:
    """There is no `og:url`: a chat would send people there, without what came after the `#`."""
    tags = {
        "description": preview.description,
        "twitter:card": "summary_large_image",
        "og:type": "website",
        "og:site_name": "wallgo",
        "og:title": preview.title,
        "og:description": preview.description,
        "og:image": origin + preview.picture,
        "og:image:width": str(CARD_SIZE[0]),
        "og:image:height": str(CARD_SIZE[1]),
        "og:image:alt": preview.picture_in_words or preview.title,
    }
    return "".join(
        f'<meta {"property" if name.startswith("og:") else "name"}="{name}" '
        f'content="{html.escape(content)}" />'
        for name, content in tags.items()
    )
