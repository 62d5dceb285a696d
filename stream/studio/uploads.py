"""Files dropped on the page."""

import asyncio
import tempfile
from pathlib import Path

from aiohttp import web

from cbmp import CbmpError
from stream.media.failures import explaining
from stream.sources.opening import open_named
from stream.sources.source import source
from stream.sources.tracks import video_of
from stream.studio import feeds
from stream.studio.studio import Studio

MOST_BYTES = 2 << 30


async def upload(studio: Studio, request: web.Request) -> web.Response:
    """The body is the file. Its name is only ever a label. With `sound` in the query, a film gives only its sound."""
    name = " ".join(request.query.get("name", "").split())[:200] or "the file"
    if request.content_length is None or request.content_length > MOST_BYTES or "Content-Encoding" in request.headers:
        return web.Response(status=413, text=f"{name}: is over {MOST_BYTES >> 30} GB; use the command line for it")
    with tempfile.NamedTemporaryFile(dir=studio.folder, delete=False) as file:
        path = Path(file.name)
    try:
        with explaining(name, "check that the disk has room"), path.open("wb") as copy:
            async for chunk in request.content.iter_chunked(1 << 20):
                copy.write(chunk)
        return web.json_response(await asyncio.to_thread(_use, studio, path, name, "sound" in request.query))
    except BaseException as error:
        path.unlink(missing_ok=True)
        if isinstance(error, CbmpError):
            raise CbmpError(str(error).replace(str(path), name)) from None
        raise


def _use(studio: Studio, path: Path, name: str, as_sound: bool) -> str:
    with open_named(path) as container:
        as_sound = as_sound or not video_of(container, name)
    if as_sound:
        studio.rack.add(name, source(path, want="sound"), upload=path)
        return "sound"
    studio.stage.show(name, *feeds.named(path, studio.clock), upload=path)
    return "picture"
