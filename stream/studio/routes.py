"""The studio over HTTP. A failure is one line of text, which the page shows."""

import asyncio
import secrets
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from aiohttp import web

from cbmp import CbmpError, UsageError
from stream.sources.camera import cameras
from stream.studio import capture
from stream.studio.commands import Command
from stream.studio.sliders import controls, values
from stream.studio.sound import Sound, save_loop
from stream.studio.studio import Studio
from stream.studio.uploads import upload
from stream.web.images import encoded

Route = Callable[[Studio, web.Request], Awaitable[web.StreamResponse]]
_TICK_S = 0.1


def routes(studio: Studio) -> list[web.RouteDef]:
    def answering(route: Route) -> Callable[[web.Request], Awaitable[web.StreamResponse]]:
        async def answer(request: web.Request) -> web.StreamResponse:
            try:
                return await route(studio, request)
            except CbmpError as error:
                return web.Response(status=400, text=str(error))

        return answer

    gets: dict[str, Route] = {
        "/state": partial(_state, secrets.token_hex(4)),
        "/camera": capture.camera,
        "/microphone": capture.microphone,
        "/thumbnail": _thumbnail,
        "/sounds/{number}/spectrogram": _spectrogram,
        "/sounds/{number}/loop": _loop,
        "/keep/loop": _loop,
        "/keep/snapshot": _snapshot,
        "/keep/style": _style_file,
        "/keep/{recording}.mp4": _recording,
    }
    posts: dict[str, Route] = {"/command": _command, "/upload": upload}
    return [
        web.get("/stream", studio.broadcast.serve),
        *(web.get(path, answering(route)) for path, route in gets.items()),
        *(web.post(path, answering(route)) for path, route in posts.items()),
    ]


async def _state(run_id: str, studio: Studio, request: web.Request) -> web.WebSocketResponse:
    """First what never changes, then a read-out each tick, with the state if that has changed."""
    socket = web.WebSocketResponse()
    await socket.prepare(request)
    styles = {name: values(style) for name, style in studio.styles.items()}
    fixed = controls() | {"run": run_id, "styles": styles, "cameras": await asyncio.to_thread(cameras)}
    told: dict[str, Any] = {}
    with suppress(ConnectionError):
        await socket.send_json({"fixed": fixed})
        while not socket.closed:
            state = studio.state()
            await socket.send_json({"readout": studio.readout()} | ({} if state == told else {"state": state}))
            told = state
            with suppress(TimeoutError):
                await socket.receive(_TICK_S)
    return socket


async def _command(studio: Studio, request: web.Request) -> web.Response:
    try:
        command = msgspec.json.decode(await request.read(), type=Command)
    except msgspec.DecodeError as error:
        raise UsageError(f"not a command: {error}") from None
    return web.json_response(await asyncio.to_thread(command, studio))


async def _thumbnail(studio: Studio, request: web.Request) -> web.Response:
    rgb = await asyncio.to_thread(studio.stage.thumbnail, studio.find_style(request.query.get("style", "")))
    return web.Response(body=encoded(rgb, ".jpg"), content_type="image/jpeg")


def _sound(studio: Studio, request: web.Request) -> Sound:
    number = request.match_info["number"]
    return studio.rack.find(int(number) if number.isdecimal() else 0)


async def _spectrogram(studio: Studio, request: web.Request) -> web.Response:
    return web.Response(body=_sound(studio, request).spectrogram_jpeg, content_type="image/jpeg")


async def _loop(studio: Studio, request: web.Request) -> web.Response:
    """Of one sound, or of the mix."""
    sounds = [_sound(studio, request)] if "number" in request.match_info else list(studio.rack.sounds.values())
    with tempfile.TemporaryDirectory(dir=studio.folder) as folder:
        await asyncio.to_thread(save_loop, sounds, path := Path(folder, "loop.wav"))
        return web.Response(body=path.read_bytes(), content_type="audio/wav")


async def _snapshot(studio: Studio, _: web.Request) -> web.Response:
    png = await asyncio.to_thread(lambda: encoded(studio.stage.snapshot(), ".png"))
    return web.Response(body=png, content_type="image/png")


async def _style_file(studio: Studio, _: web.Request) -> web.Response:
    return web.Response(text=studio.style.value.to_toml(), content_type="application/toml")


async def _recording(studio: Studio, request: web.Request) -> web.StreamResponse:
    """It is removed once it has been sent whole."""
    wanted = request.match_info["recording"]
    if not (path := next((found for found in studio.recorder.unfetched() if found.stem == wanted), None)):
        raise web.HTTPNotFound
    response = web.StreamResponse(headers={"Content-Type": "video/mp4", "Content-Length": str(path.stat().st_size)})
    await response.prepare(request)
    with suppress(ConnectionError):
        with path.open("rb") as file:
            while chunk := file.read(1 << 20):
                await response.write(chunk)
        await response.write_eof()
        path.unlink()
    return response
