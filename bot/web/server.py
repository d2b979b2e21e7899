"""The touch board's HTTP server, in the process of the services that it stands on."""

import asyncio
import logging
import os
import pkgutil
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler as HttpHandler

from bot.clocks.scopes import WEB
from bot.i18n import language_of, speaking
from bot.pacing import asker, give_way
from bot.refusals import Refused
from bot.services import Services
from bot.settings import SettingsError
from bot.web import installing
from bot.web.accounts.discord_app import RETURN_PATH
from bot.web.accounts.visitors import Visitors
from bot.web.common import limits
from bot.web.common.assets import assets
from bot.web.common.calls import HANDLERS, Call, Handler
from bot.web.common.positions import Json
from bot.web.common.refusals import WebRefusal, explain
from bot.web.common.site import Site
from bot.web.common.sockets import Sockets
from bot.web.matches.actions import Actions
from bot.web.proxy import ProxyProbe
from bot.web.sharing.pictures import Pictures
from bot.web.sharing.previews import Previews

PAGES = (
    "/",
    "/m/{match:[0-9]{1,15}}",
    "/m/{match:[0-9]{1,15}}/review",
    "/devices",
    "/analysis",
    "/editor",
    "/puzzle/{game}",
    "/drills",
    "/drills/all",
    "/drills/{match:[0-9]{1,15}}/{ply:[0-9]{1,5}}",
    "/rush/{game}",
    "/learn/{game}",
    "/path/{game}",
    "/s/{code:[0-9a-z]{1,40}}",
    "/games",
    "/profile",
    "/t/{tournament:[0-9]{1,15}}",
)
"""The addresses that static/main.js has a screen for."""
CLOSED = (
    "wallgo is running, and its log has the invite link.\n"
    "To open the touch board here, set PUBLIC_URL to this address."
)

_LAST_ANSWERS_SECONDS = 1.0
_BODY_SECONDS = 10.0
_IDLE_SECONDS = 75.0
_BACKLOG = 1024
"""After a restart, every open page comes back within seconds."""
_WORTH_COMPRESSING = 2000
_COMPRESSED_ASIDE = 50_000
_OPEN_FILES = 10_000
_WAYS_IN = ("/api/link", "/api/activity", "/api/discord/leave", "/api/discord/return")

# aiohttp would log each malformed request, with its bytes, which may hold a cookie.
_UNHEARD = logging.Logger("aiohttp.server", logging.CRITICAL)


def all_handlers() -> dict[str, Handler]:
    """What the page can ask for by POST, from every feature's folder. It finds the topics too."""
    for found in pkgutil.walk_packages([str(Path(__file__).parent)], f"{__package__}."):
        import_module(found.name)
    return HANDLERS


class WebServer:
    def __init__(self, services: Services, site: Site) -> None:
        self._services = services
        self.site = site
        self._visitors = Visitors(services)
        self._actions = Actions(services, self._visitors)
        self._allowances = limits.Allowances(guests=site.guests)
        self._pictures = Pictures()
        self._handlers = all_handlers()
        self._sockets = Sockets(services, site, self._visitors, self._allowances)
        self._runner: web.AppRunner | None = None
        self.port = 0

    async def start(self, port: int, *, or_any: bool = False) -> None:
        """Without a public address it listens on this computer alone. Port 0 is any free one."""
        allow_many_sockets()
        try:
            await self._listen(self._application(), port, is_public=self.site.is_public)
        except SettingsError:
            if not or_any:
                raise
            await self._listen(self._application(), 0, is_public=self.site.is_public)
        services, url = self._services, self.site.public_url
        services.heartbeat.probes.serve(WEB, ProxyProbe(url, services.now) if url else None, url)
        services.repeat("signed-out pages", self._sockets.check_sign_ins)
        services.repeat("the open pages", self._sockets.poll)

    async def start_closed(self, port: int) -> None:
        """Only `/health` answers. Every other address says how to open the touch board."""

        async def closed(_request: web.Request) -> web.Response:
            return web.Response(status=web.HTTPNotFound.status_code, text=CLOSED)

        app = web.Application(middlewares=[self._guard])
        app.on_response_prepare.append(self._add_headers)
        app.add_routes([web.get("/health", self._health), web.route("*", "/{any:.*}", closed)])
        await self._listen(app, port, is_public=True)

    async def _listen(self, app: web.Application, port: int, *, is_public: bool) -> None:
        self._runner = web.AppRunner(
            app,
            access_log=None,
            logger=_UNHEARD,
            keepalive_timeout=_IDLE_SECONDS,
            shutdown_timeout=_LAST_ANSWERS_SECONDS,
        )
        await self._runner.setup()
        host = None if is_public else "127.0.0.1"
        try:
            await web.TCPSite(self._runner, host, port, backlog=_BACKLOG).start()
        except OSError as error:
            await self.close()
            cause = os.strerror(error.errno) if error.errno else error
            raise SettingsError(
                f"The touch board cannot listen on port {port} ({cause}): choose another."
            ) from None
        self.port = self._runner.addresses[0][1]

    @property
    def address(self) -> str:
        return self.site.public_url or f"http://127.0.0.1:{self.port}"

    async def close(self) -> None:
        runner, self._runner = self._runner, None
        if runner:
            await runner.cleanup()

    def _application(self) -> web.Application:
        app = web.Application(middlewares=[self._guard], client_max_size=limits.POST_BYTES + 1)
        app.on_response_prepare.append(self._add_headers)
        app.on_shutdown.append(lambda _app: self._sockets.close())
        previews = Previews(self._services, self.site, self._pictures)
        app.add_routes(
            [
                *(web.get(path, previews.page) for path in (*PAGES, RETURN_PATH)),
                *previews.routes(),
                *installing.ROUTES,
                web.get("/static/{version}/{name:.+}", assets().file),
                web.get("/health", self._health),
                web.get("/socket", self._socket, allow_head=False),
                *(
                    web.post(f"/api/{path}", partial(self._call, handler))
                    for path, handler in self._handlers.items()
                ),
            ]
        )
        return app

    async def _add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(self.site.headers(request, response.content_type))

    @web.middleware
    async def _guard(self, request: web.Request, handler: HttpHandler) -> web.StreamResponse:
        asker.set(self.site.address_of(request))
        await give_way()
        language = request.headers.get("Accept-Language", "").partition(",")[0]
        with speaking(language_of(language)):
            try:
                return await handler(request)
            except (web.HTTPException, ConnectionError):
                raise
            except Exception as error:
                status, words = explain(error)
                return _json({"refused": words}, status)

    def _check_origin(self, request: web.Request) -> None:
        if not self.site.is_own_origin(request):
            raise Refused(WebRefusal.OTHER_SITE)

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        self._check_origin(request)
        return await self._sockets.serve(request)

    async def _call(self, handler: Handler, request: web.Request) -> web.Response:
        self._check_origin(request)
        visitor = await self._visitors.of(request)
        caller = visitor.account.id if visitor else self.site.address_of(request)
        # Onlookers at a player's address must not use up what the player needs to sign in.
        is_sign_in = request.path in _WAYS_IN
        if not (self._allowances.sign_ins if is_sign_in else self._allowances.posts).spend(caller):
            raise Refused(WebRefusal.TOO_FAST)
        asker.set(caller)
        if visitor:
            self._visitors.note_household(visitor, self.site.address_of(request))
        parts = self._services, self.site, self._visitors, self._actions, self._allowances
        call = Call(request, await _body(request), visitor, *parts, self._pictures)
        await give_way()
        with self._services.upkeep.vitals.answering(f"web {handler.__name__}"):
            response = _json(await handler(call))
        response.headers.extend(("Set-Cookie", cookie) for cookie in call.cookies)
        return response

    async def _health(self, _request: web.Request) -> web.Response:
        """200 while the database answers, and 503 when it does not."""
        await self._services.store.revisions([0])
        return _json({"status": "ok"})


def allow_many_sockets() -> None:
    """With the usual 1,024 open files, sockets would leave none for the database."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def _body(request: web.Request) -> bytes:
    too_large = Refused(WebRefusal.TOO_LARGE, limit=limits.POST_BYTES)
    if (request.content_length or 0) > limits.POST_BYTES:
        raise too_large
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            return await request.read() or b"{}"
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except (TimeoutError, web.RequestPayloadError):
        raise Refused(WebRefusal.UNREADABLE) from None


def _json(content: Json, status: int = 200) -> web.Response:
    body = orjson.dumps(content)
    response = web.Response(
        body=body,
        status=status,
        content_type="application/json",
        headers={"Cache-Control": "no-store"},
        zlib_executor_size=_COMPRESSED_ASIDE,
    )
    if len(body) > _WORTH_COMPRESSING:
        response.enable_compression()
    return response
