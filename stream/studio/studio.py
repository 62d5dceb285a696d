"""The studio's parts, wired together."""

import logging
import shutil
import tempfile
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reactivex.subject import Subject

from cbmp import CbmpError, Style
from cbmp.kernels.jit import compiling
from operators import Block, Control
from operators.items import Item
from stream.running.clock import Clock
from stream.studio.command_line import command_line
from stream.studio.desk import Desk
from stream.studio.rack import Rack
from stream.studio.recorder import Recorder
from stream.studio.sliders import values
from stream.studio.stage import Stage
from stream.studio.views import look
from stream.style_file import load_style
from stream.web.broadcast import Broadcast


class Studio:
    """Any thread may call it and its parts. `folder` holds uploads, and goes when it closes."""

    def __init__(self, style_name: str = "oil") -> None:
        """A style file joins the styles on offer."""
        self.styles = {name: load_style(name) for name in dict.fromkeys([style_name, "oil", *Style.names()])}
        self.style_name, self.style = style_name, Control(self.styles[style_name])
        self.folder, self.clock = Path(tempfile.mkdtemp(prefix="cbmp-studio-")), Clock()
        self._notice: tuple[int, str] = 0, ""
        self._desk, self._mix = Desk(self.clock), Subject[Item]()
        self.broadcast, self.rack = Broadcast(self.clock), Rack(self._desk, self.report)
        self.stage = Stage(self.style, self.clock, self.folder, self._views, self._desk.soundtrack.put, self.report)
        self.recorder = Recorder(self.folder, self.stage.painted, self._mix, self.report)
        self.stage.painted.subscribe(lambda frame: self.broadcast.show(frame, lambda view: look(frame, view)))
        self._mixing = self._desk.mix().subscribe(self._play, self.report)
        self.stage.show_demo()

    def find_style(self, name: str) -> Style:
        return self.styles.get(name) or Style.named(name)  # which says that there is none

    def choose_style(self, name: str, changes: Mapping[str, Any]) -> None:
        self.style.on_next(self.find_style(name).changed(changes))
        self.style_name = name
        self.stage.stop_evolving()

    def state(self) -> dict[str, Any]:
        """What changes seldom."""
        sounds, name, style, shown = dict(self.rack.sounds), self.style_name, self.style.value, self.stage.shown
        return {
            "source": {"name": shown.name, "number": shown.number, "evolving": shown.evolving},
            "style": {"name": name, "values": values(style)},
            "sounds": {number: sound.state() for number, sound in sounds.items()},
            "recording": self.recorder.running,
            "command": command_line(shown, name, self.styles[name], style, list(sounds.values())),
            "notice": self._notice,
        }

    def readout(self) -> dict[str, Any]:
        """What changes all the time."""
        evolution = self.stage.shown.evolution
        return self.stage.pace() | {
            "places": {number: sound.place for number, sound in dict(self.rack.sounds).items()},
            "recorded_s": self.recorder.seconds,
            "generation": evolution and len(evolution.history),
            "finished": evolution and evolution.finished,
            "compiling": compiling(),
        }

    def report(self, error: Exception) -> None:
        """Tell the pages of a failure that no request is waiting for."""
        if not isinstance(error, CbmpError):
            logging.getLogger("cbmp").error("".join(traceback.format_exception(error)))
        self._notice = self._notice[0] + 1, str(error)

    def close(self) -> None:
        self.recorder.close()
        self._desk.soundtrack.close()
        self.stage.close()
        self._mixing.dispose()
        self.rack.close()
        if not self.recorder.unfetched():
            shutil.rmtree(self.folder, ignore_errors=True)

    def _views(self) -> list[str]:
        return self.broadcast.views + ["recording"] * self.recorder.running

    def _play(self, block: Item) -> None:
        assert isinstance(block, Block)
        self._mix.on_next(block)
        if block.samples.any():
            self.broadcast.play(block)
