import signal
import time
from contextlib import closing
from typing import Annotated

from cyclopts import Parameter, validators

from stream.cli.messages import log
from stream.cli.start_up import load_painter


def studio(
    source: str | None = None,
    /,
    *,
    style: str = "oil",
    sound: tuple[str, ...] = (),
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 8642,
    host: str = "127.0.0.1",
) -> None:
    """See it, hear it and tune it live in the browser.

    Parameters
    ----------
    source
        What to paint at the start: a file, a URL, camera or camera:NAME. The default is the demo.
    style
        The style to start with: a name from `cbmp styles`, or a .toml file.
    sound
        A recording, or mic, to start with. May be repeated.
    port
        The default is 8642.
    host
        The address to serve on. The default is this machine alone; 0.0.0.0 is the whole network.
    """
    load_painter()
    from stream.media.names import device, shown
    from stream.sources.source import source as read
    from stream.studio import feeds
    from stream.studio.routes import routes
    from stream.studio.secret import lasting_secret
    from stream.studio.studio import Studio
    from stream.web.browser import opened_in_browser
    from stream.web.server import Server

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(Studio(style)) as running:
        if source:
            running.stage.show(shown(source), *feeds.named(source, running.clock))
        for example in sound:
            running.rack.add(shown(example), read(example, want="sound"), live=device(example, "mic") is not None)
        with closing(Server(routes(running), host, port, lasting_secret())) as server:
            link = server.link("studio.html")
            log.info(f"Studio at {link}\nFor a projector or OBS: {server.link('show.html')}\nCtrl-C ends it.")
            with opened_in_browser(link):
                while True:
                    time.sleep(3600)
