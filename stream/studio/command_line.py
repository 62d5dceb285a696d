"""The command that gives what the studio shows and plays."""

import shlex
from collections.abc import Sequence

from cbmp import Style, TextureSettings
from cbmp.settings import Settings
from stream.studio.sliders import values
from stream.studio.sound import Sound
from stream.studio.stage import DEMO, Shown


def command_line(shown: Shown, name: str, usual: Style, style: Style, sounds: Sequence[Sound]) -> str:
    """Files go by their bare names, so it is to be run in their folder."""
    source, still = shown.name, shown.photograph is not None
    if shown.evolving:
        return shlex.join(["cbmp", "evolve", _argument(source), "-o", "evolved.png"])
    look = ["--style", name, *_changes(style, usual)]
    if source == DEMO:
        paint = ["cbmp", "demo", *look, "-o", "preview"]
    else:
        paint = ["cbmp", "paint", _argument(source), *look, "-o", "painted.png" if still else "preview"]
    if not sounds:
        return shlex.join(paint)
    weave = ["cbmp", "texture", *(_argument(sound.name) for sound in sounds)]
    for number, sound in enumerate(sounds, 1):
        weave += _changes(sound.control.value, TextureSettings(), f"{number}." * (len(sounds) > 1))
    if still or source == DEMO:
        return f"{shlex.join(paint)}\n{shlex.join(weave)}"
    return f"{shlex.join(weave)} -o - --quiet | {shlex.join(paint)} --audio -"


def _argument(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name


def _changes(settings: Settings, usual: Settings, prefix: str = "") -> list[str]:
    before = values(usual)
    changed = {key: value for key, value in values(settings).items() if value != before[key]}
    return [word for key, value in changed.items() for word in ("--set", f"{prefix}{key}={str(value).lower()}")]
