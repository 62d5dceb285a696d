from dataclasses import dataclass
from fractions import Fraction

from cbmp import UsageError

Size = tuple[int, int]


@dataclass(frozen=True)
class Framing:
    """How a source's pictures are fitted."""

    size: Size | None = None
    """Width and height. The picture is scaled to fill this, and cropped."""
    mirror: bool = False
    fps: Fraction | float | None = None
    """Frames a second. Frames are left out or repeated to reach it."""

    def __post_init__(self) -> None:
        if self.fps is not None and not 0.01 <= self.fps <= 240:
            raise UsageError(f"{float(self.fps):g} frames a second is out of range; give 0.01 to 240")

    @property
    def rate(self) -> Fraction | None:
        """`fps` exactly. 29.97 stands for 30000/1001, and likewise for its kin."""
        if not self.fps:
            return None
        ntsc = Fraction(1000 * round(self.fps), 1001)
        is_ntsc = self.fps > 20 and abs(float(ntsc - self.fps)) < 0.005
        return ntsc if is_ntsc else Fraction(self.fps).limit_denominator(1001)
