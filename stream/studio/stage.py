"""What the studio has on show."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from cbmp import CbmpError, Painter, Style
from cbmp.arrays import Bytes
from cbmp.genetic.evolution import Evolution
from operators import Block, Control, Frame, paint
from operators.items import Stream
from stream.media.names import Name
from stream.running.clock import Clock
from stream.sources.source import source
from stream.studio import feeds
from stream.studio.easel import Easel
from stream.studio.views import Seen
from stream.web.images import encoded

DEMO = "demo"
_THUMBNAIL_SIDE = 240


@dataclass
class Shown:
    name: str
    photograph: Name | None = None
    upload: Path | None = None
    """A file that is removed when something else is shown."""
    evolving: bool = False
    evolution: Evolution | None = None
    number: int = 0


class Stage:
    def __init__(
        self,
        style: Control[Style],
        clock: Clock,
        folder: Path,
        views: Callable[[], list[str]],
        on_sound: Callable[[Block], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        def lose_source(error: Exception) -> None:
            on_error(error)
            threading.Thread(target=self.show_demo).start()  # this may be the thread that `show` is waiting to end

        self._easel = Easel(style, clock, views, on_sound, lose_source)
        self.painted, self.pace, self.close = self._easel.painted, self._easel.pace, self._easel.close
        self.shown = Shown("")
        self._style, self._clock, self._folder, self._views = style, clock, folder, views
        self._lock = threading.RLock()

    def show(self, name: str, stream: Stream, photograph: Name | None = None, upload: Path | None = None) -> Shown:
        return self._change(Shown(name, photograph, upload), stream)

    def show_demo(self) -> None:
        self.show(DEMO, feeds.demo(self._clock, self._views))

    def evolve(self) -> None:
        """Paint the photograph, or the frame on show, genetically."""
        with self._lock:
            shown = replace(self.shown, evolving=True, evolution=None)
            if shown.photograph is None:
                frame = self._folder / f"frame-{shown.number}.png"
                frame.write_bytes(encoded(self._seen().original.to_rgb(), ".png"))
                shown.name, shown.photograph, shown.upload = "frame.png", frame, frame
            self._change(shown, feeds.evolving(shown.photograph, lambda found: setattr(shown, "evolution", found)))

    def stop_evolving(self) -> None:
        with self._lock:
            if (shown := self.shown).evolving and shown.photograph:
                self.show(shown.name, feeds.still(shown.photograph), shown.photograph, shown.upload)

    def snapshot(self) -> Bytes:
        """A photograph is painted at its own size, as the command line does."""
        shown = self.shown
        if shown.evolution:
            return shown.evolution.best.draw()
        frame = source(shown.photograph).pipe(paint(self._style.value)).run() if shown.photograph else self._seen()
        assert isinstance(frame, Frame)
        return frame.picture.to_rgb()

    def thumbnail(self, style: Style) -> Bytes:
        seen = self._seen()
        small = feeds.shrunk(seen.original.to_rgb(), _THUMBNAIL_SIDE)
        return Painter(style).paint(small, skin=seen.skin).to_rgb()

    def _change(self, shown: Shown, stream: Stream) -> Shown:
        with self._lock:
            before, shown.number = self.shown, self.shown.number + 1
            self.shown = shown
            self._easel.show(stream, paints=not shown.evolving)
            if before.upload and before.upload != shown.upload:
                before.upload.unlink(missing_ok=True)
        return shown

    def _seen(self) -> Seen:
        if not self._easel.last:
            raise CbmpError("there is no picture yet; wait a moment")
        return self._easel.last
