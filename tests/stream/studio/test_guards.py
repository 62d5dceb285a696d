import asyncio
import http.client

import aiohttp
import pytest

from stream.studio.uploads import MOST_BYTES

WEBSOCKET = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
WEBSOCKET["Sec-WebSocket-Key"] = "A" * 22 + "=="


def ask(studio, path, headers=(), method="GET", body=None, secret=None):
    connection = http.client.HTTPConnection("127.0.0.1", studio.port, timeout=30)
    connection.request(method, f"/{secret or studio.link.split('/')[3]}/{path}", body, dict(headers))
    with connection.getresponse() as response:
        return response.status


@pytest.mark.parametrize(
    ("path", "request_", "allowed"),
    [
        ("studio.html", {}, 200),
        ("stream", {"headers": WEBSOCKET}, 101),
        ("command", {"method": "POST", "body": '{"type": "demo"}'}, 200),
    ],
)
def test_only_the_link_from_its_own_page_gets_in(studio, path, request_, allowed):
    assert ask(studio, path, **request_) == allowed
    assert ask(studio, path, **request_, secret="guess") == 403
    for header in ({"Origin": "http://example.test"}, {"Origin": "http://127.0.0.1:1"}, {"Host": "example.test"}):
        assert ask(studio, path, **request_ | {"headers": request_.get("headers", {}) | header}) == 403


def test_only_the_user_can_read_the_secret(studio):
    file = studio.home / "config/cbmp/studio-secret"
    assert file.read_text() in studio.link
    assert file.stat().st_mode & 0o777 == 0o600


def test_a_page_can_name_no_file_of_the_server(studio):
    assert ask(studio, "..%2Fserver.py") == 404
    assert ask(studio, f"thumbnail?style={studio.home}/./grey.toml") == 400
    for body in ('{"type": "camera", "address": "a.mp4"}', '{"type": "set", "changes": {"fine.brush_image": "a.png"}}'):
        assert ask(studio, "command", method="POST", body=body) == 400


def test_a_huge_upload_is_refused_before_it_is_sent(studio):
    assert ask(studio, "upload", {"Content-Length": str(MOST_BYTES + 1)}, "POST") == 413


def test_a_page_that_shows_nothing_is_sent_only_a_few_frames(studio):
    async def watch():
        async with aiohttp.ClientSession() as session, session.ws_connect(studio.base + "stream") as socket:
            for _ in range(3):
                await socket.receive_bytes()
            with pytest.raises(TimeoutError):
                await socket.receive_bytes(timeout=1)
            await socket.send_str("")
            assert b"JFIF" in await socket.receive_bytes()

    asyncio.run(watch())
