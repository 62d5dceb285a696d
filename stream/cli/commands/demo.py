from pathlib import Path

from stream.cli.messages import log
from stream.cli.options import Changes, Outputs, Seed, pairs
from stream.cli.start_up import load_painter

_FILM_S = 15


def demo(*, style: str = "oil", changes: Changes = (), seed: Seed = 0, outputs: Outputs | None = None) -> None:
    """Paint a built-in film, with endless sound. With no -o, it writes 15 seconds to cbmp-demo.mp4.

    Parameters
    ----------
    style
        A name from `cbmp styles`, or a .toml file. The default is oil.
    """
    load_painter()
    import stream
    from cbmp import TextureSettings
    from operators import Control, paint, texture
    from stream.media.names import scheme
    from stream.rehearsal import rehearsed
    from stream.sinks.draft import free_name
    from stream.style_file import watched_style

    outputs, film = outputs or Outputs(), free_name(Path("cbmp-demo.mp4"))
    to_files = all(Path(name).suffix and not scheme(name) for name in outputs.output)
    if outputs.duration is None and to_files:
        outputs.duration = _FILM_S
    with watched_style(style, pairs(changes)) as control:
        picture = stream.demo_video().pipe(rehearsed, paint(control, seed))
        sound = stream.demo_sound().pipe(texture(weave := Control(TextureSettings()), seed))
        outputs.run(picture, sound, default=film, controls={"style": control, "sound": weave})
    if not outputs.output:
        log.info(f"Wrote {film}. To watch it go on for ever: cbmp demo -o preview")
