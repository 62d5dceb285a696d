"""The outputs of `cbmp evolve`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from cbmp import UsageError
from stream.cli import options

if TYPE_CHECKING:
    from cbmp.genetic.evolution import Evolution
    from cbmp.genetic.time_lapse import TimeLapse

_LONGEST_SIDE = 16384
_FILMS = (".mp4", ".mkv", ".mov", ".webm")


@Parameter(name="*", group="Output")
@dataclass(kw_only=True)
class EvolveOutputs:
    output: Annotated[list[str], Parameter(alias="-o", allow_leading_hyphen=True)]
    """A picture file, an .svg file, or - (PNG on standard output). May be repeated."""
    size: str | None = None
    """Draw the strokes at WIDTHxHEIGHT, cropped if the shape differs. The default is the photograph's size."""
    zoom: float = 1
    """Multiply the size by this."""
    sharpen: bool = False
    """Sharpen for print."""
    time_lapse: Path | None = None
    """A video file in which the painting is made."""
    plot: str | None = None
    """A picture file for a plot of the error by generation."""
    overwrite: bool = False
    """Replace output files that exist."""

    def size_for(self, photograph: tuple[int, int]) -> tuple[int, int]:
        width, height = (side * self.zoom for side in options.size(self.size) or photograph)
        if self.zoom != 1 and not 1 <= min(width, height) <= max(width, height) <= _LONGEST_SIDE:
            raise UsageError(f"--zoom {self.zoom:g}: choose one that leaves each side from 1 to {_LONGEST_SIDE}")
        return round(width), round(height)

    def open(self, inputs: Sequence[str | Path]) -> Callable[[Evolution, TimeLapse], None]:
        """Refuse any bad name now, and give the function that writes them all."""
        from cbmp.genetic.plot import plot
        from cbmp.genetic.svg import to_svg
        from stream import OutputFile, PictureFile

        names = [name for name in (*self.output, self.plot, self.time_lapse) if name]
        places = [Path(name).resolve() for name in names]
        if twice := [name for name, place in zip(names, places, strict=True) if places.count(place) > 1]:
            raise UsageError(f"{twice[0]}: is given twice; name each output once")
        files = [
            (OutputFile if name.lower().endswith(".svg") else PictureFile)(
                name, overwrite=self.overwrite, inputs=inputs
            )
            for name in self.output
        ]
        chart = PictureFile(self.plot, overwrite=self.overwrite, inputs=inputs) if self.plot else None
        if self.time_lapse:
            OutputFile(self.time_lapse, overwrite=self.overwrite, inputs=inputs)
            if self.time_lapse.suffix.lower() not in _FILMS:
                raise UsageError(f"{self.time_lapse}: is not a video's name; end it in {', '.join(_FILMS)}")

        def write_all(evolution: Evolution, film: TimeLapse) -> None:
            best, size = evolution.best, self.size_for(evolution.best.size)
            for file in files:
                if isinstance(file, PictureFile):
                    file.write_picture(best.draw(size, sharpen=self.sharpen))
                else:
                    file.write(to_svg(best, size).encode())
            if chart:
                chart.write_picture(plot(evolution.history))
            if self.time_lapse:
                _write_film(film, size, self.time_lapse, self.overwrite)

        return write_all


def _write_film(film: TimeLapse, size: tuple[int, int], path: Path, overwrite: bool) -> None:
    from cbmp.genetic.time_lapse import FPS
    from operators import Frame, Origin
    from operators.produce import produce
    from stream import run

    origin = Origin("the time-lapse", has_picture=True)
    frames = (Frame(picture, n, Fraction(1, FPS), 1, origin) for n, picture in enumerate(film.pictures(size)))
    run(produce("time-lapse", lambda _: frames), to=path, overwrite=overwrite)
