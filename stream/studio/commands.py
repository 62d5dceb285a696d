"""What a page may ask for, as JSON such as {"type": "style", "name": "oil"}."""

from typing import Any

from msgspec import Struct

from cbmp import UsageError
from stream.sources.camera import camera, cameras
from stream.studio.studio import Studio


class _Command(Struct, tag=str.lower):
    pass


class Style(_Command):
    name: str
    changes: dict[str, Any] = {}

    def __call__(self, studio: Studio) -> None:
        studio.choose_style(self.name, self.changes)


class Set(_Command):
    changes: dict[str, Any]
    sound: int | None = None

    def __call__(self, studio: Studio) -> None:
        (studio.style if self.sound is None else studio.rack.find(self.sound).control).change(self.changes)


class Remove(_Command):
    sound: int

    def __call__(self, studio: Studio) -> None:
        studio.rack.remove(self.sound)


class Demo(_Command):
    def __call__(self, studio: Studio) -> None:
        studio.stage.show_demo()


class Camera(_Command):
    """One of the server's. A page can name no other source."""

    address: str

    def __call__(self, studio: Studio) -> None:
        if self.address not in cameras():
            raise UsageError("that camera has gone; plug it in, and reload the page")
        studio.stage.show(f"camera:{self.address}", camera(self.address))


class Evolve(_Command):
    def __call__(self, studio: Studio) -> None:
        studio.stage.evolve()


class Record(_Command):
    def __call__(self, studio: Studio) -> None:
        studio.recorder.begin()


class Stop(_Command):
    def __call__(self, studio: Studio) -> str:
        if not (path := studio.recorder.end()):
            raise UsageError("nothing has been recorded; press Record, and let it run for a moment")
        return path.name


Command = Style | Set | Remove | Demo | Camera | Evolve | Record | Stop
