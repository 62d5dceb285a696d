"""A web server that only the holder of its link can use."""

import asyncio
import secrets
import socket
import threading
from collections.abc import Iterable
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from stream.media.failures import explaining

LOOPBACK = "127.0.0.1"
_PAGES = Path(__file__).parent / "pages"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'self'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class Server:
    """Serves the pages and these routes from a thread of its own. Every path starts with the secret."""

    def __init__(
        self, routes: Iterable[web.RouteDef], host: str = LOOPBACK, port: int = 0, secret: str | None = None
    ) -> None:
        with explaining(f"{host}:{port}", "choose another --port or --host"):
            listener = socket.create_server((host, port))
        self._secret, self._private = secret or secrets.token_urlsafe(16), host in (LOOPBACK, "localhost")
        self._host, self._port = socket.gethostname() if host == "0.0.0.0" else host, listener.getsockname()[1]
        app = web.Application(middlewares=[self._guard])
        app.add_routes(web.route(one.method, f"/{{secret}}{one.path}", one.handler) for one in routes)
        app.router.add_get("/{secret}/{name}", _page)
        app.on_response_prepare.append(_add_headers)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        self._loop = asyncio.new_event_loop()
        self._loop.run_until_complete(self._runner.setup())
        self._loop.run_until_complete(web.SockSite(self._runner, listener).start())
        self._thread = threading.Thread(target=self._loop.run_forever, name="cbmp web", daemon=True)
        self._thread.start()

    def link(self, page: str) -> str:
        return f"http://{self._host}:{self._port}/{self._secret}/{page}"

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Another site in the same browser gives itself away by Origin, or after rebinding its name by Host."""
        known_host = not self._private or request.host.rsplit(":", 1)[0] in (LOOPBACK, "localhost")
        same_origin = request.headers.get("Origin", f"://{request.host}").partition("://")[2] == request.host
        given = request.match_info.get("secret", "").encode(errors="replace")
        if not (known_host and same_origin and secrets.compare_digest(given, self._secret.encode())):
            raise web.HTTPForbidden(text="Open the whole link that cbmp printed.")
        return await handler(request)


async def _page(request: web.Request) -> web.FileResponse:
    if request.match_info["name"] not in {page.name for page in _PAGES.iterdir()}:
        raise web.HTTPNotFound
    path = _PAGES / request.match_info["name"]
    script = {"Content-Type": "text/javascript"} if path.suffix == ".js" else {}  # Windows may call it text/plain
    return web.FileResponse(path, headers=script)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
