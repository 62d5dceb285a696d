"""The browser's own camera and microphone, which a page sends over WebSockets."""

import asyncio
import time
from fractions import Fraction

import numpy as np
from aiohttp import WSMsgType, web
from reactivex.subject import Subject

from operators import Block, Frame, Origin
from operators.items import Item
from stream.studio.studio import Studio
from stream.web.images import decoded


async def camera(studio: Studio, request: web.Request) -> web.WebSocketResponse:
    """Each message is a JPEG, and is answered so that the page sends no more than is taken."""
    socket, frames = web.WebSocketResponse(compress=False, heartbeat=20), Subject[Item]()
    await socket.prepare(request)
    shown = await asyncio.to_thread(studio.stage.show, "camera", frames)
    try:
        async for message in socket:
            if message.type != WSMsgType.BINARY or studio.stage.shown is not shown:
                await socket.close(code=4000, message=b"another source is on show")
            elif picture := await asyncio.to_thread(decoded, message.data):
                frames.on_next(Frame(picture, 0, Fraction(1)))
                await socket.send_str("")
    finally:
        if studio.stage.shown is shown:
            studio.stage.show_demo()
    return socket


async def microphone(studio: Studio, request: web.Request) -> web.WebSocketResponse:
    """Each message is mono float32 at the `rate` in the query."""
    rate = request.query.get("rate", "")
    if not rate.isdecimal() or not 8000 <= int(rate) <= 192_000:
        raise web.HTTPBadRequest(text="rate: must be from 8000 to 192000")
    socket, blocks, pts = web.WebSocketResponse(compress=False, heartbeat=20), Subject[Item](), 0
    origin = Origin("the microphone", live=True, epoch_s=time.monotonic())
    number = await asyncio.to_thread(studio.rack.add, "mic", blocks, True)
    try:
        await socket.prepare(request)
        async for message in socket:
            if message.type != WSMsgType.BINARY or len(message.data) % 4 or number not in studio.rack.sounds:
                await socket.close(code=4000, message=b"it has left the mixer")
            else:
                samples = np.frombuffer(message.data, np.float32)[:, None]
                await asyncio.to_thread(blocks.on_next, Block(samples, pts, int(rate), origin))
                pts += len(samples)
    finally:
        studio.rack.remove(number)
    return socket
