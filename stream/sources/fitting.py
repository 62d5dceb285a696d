"""The filters that make a decoded picture look as a player shows it."""

from dataclasses import dataclass

import av
import numpy as np
from av.video.reformatter import ColorRange

from stream.media.filters import Step, recolouring
from stream.media.frames import BT470BG, BT601, BT709, UNSPECIFIED, matrix_for
from stream.sources.framing import Size
from stream.sources.tone_mapping import is_wide, to_bt709

_TURNS: dict[tuple[int, ...], list[Step]] = {
    (-1, 0, 0, 1): [("hflip", {})],
    (1, 0, 0, -1): [("vflip", {})],
    (-1, 0, 0, -1): [("hflip", {}), ("vflip", {})],
    (0, 1, -1, 0): [("transpose", {"dir": "clock"})],
    (0, -1, 1, 0): [("transpose", {"dir": "cclock"})],
    (0, 1, 1, 0): [("transpose", {"dir": "cclock_flip"})],
    (0, -1, -1, 0): [("transpose", {"dir": "clock_flip"})],
}
"""By the signs of a display matrix, which holds a video's rotation and a photograph's EXIF orientation."""
_ON_WHITE: list[Step] = [
    ("format", {"pix_fmts": "gbrap"}),
    ("negate", {}),
    ("premultiply", {"inplace": 1}),  # this puts it on black
    ("setparams", {"alpha_mode": "straight"}),  # or FFmpeg would undo that
    ("negate", {}),
    ("format", {"pix_fmts": "gbrp"}),
]
_EXACT = "bicubic+accurate_rnd+full_chroma_int"


@dataclass(frozen=True)
class Form:
    """All about a decoded frame that its filters depend on."""

    size: Size
    pixels: str
    matrix: int
    range: int
    turn: tuple[int, ...]
    wide: tuple[int, int] | None
    """Its transfer and primaries, if it has more light or colour than BT.709 holds."""
    transparent: bool
    interlaced: bool

    @classmethod
    def of(cls, decoded: av.VideoFrame, interlaced: bool = False) -> "Form":
        """It also tags the frame with what a player would assume."""
        pixels, display = decoded.format, decoded.side_data.get("DISPLAYMATRIX")
        if not (pixels.is_rgb or pixels.has_palette):
            assumed = {UNSPECIFIED: matrix_for(decoded.height), BT470BG: BT601}
            decoded.colorspace = assumed.get(decoded.colorspace, decoded.colorspace)
            if decoded.color_range == ColorRange.UNSPECIFIED:
                full = pixels.name.startswith(("yuvj", "gray", "ya", "mono"))
                decoded.color_range = ColorRange.JPEG if full else ColorRange.MPEG
        turn = tuple(np.sign(np.frombuffer(bytes(display), np.int32)[[0, 1, 3, 4]]).tolist()) if display else ()
        light = decoded.color_trc, decoded.color_primaries
        wide = light if is_wide(*light) else None
        transparent = pixels.has_palette or any(part.is_alpha for part in pixels.components)
        size = decoded.width, decoded.height
        return cls(size, pixels.name, decoded.colorspace, decoded.color_range, turn, wide, transparent, interlaced)

    def shown_size(self, pixel_aspect: float = 1) -> Size:
        width, height = max(1, round(self.size[0] * pixel_aspect)), self.size[1]
        return (height, width) if self.turn in _TURNS and not self.turn[0] else (width, height)


def to_rgb(form: Form, pixel_aspect: float) -> list[Step]:
    return [*_upright(form), *_scaling(form, form.shown_size(pixel_aspect), "rgb24")]


def to_stored_rgb(form: Form) -> list[Step]:
    """With nothing turned, stretched or put on white."""
    return _scaling(form, form.size, "rgba" if form.transparent else "rgb24")


def to_picture(form: Form, pixel_aspect: float, size: Size, mirror: bool) -> list[Step]:
    """To the planes of a `Picture` of this size."""
    shown = form.shown_size(pixel_aspect)
    zoom = max(size[0] / shown[0], size[1] / shown[1])
    scaled = max(size[0], round(shown[0] * zoom)), max(size[1], round(shown[1] * zoom))
    steps = [*_progressive(form), *_upright(form), *_converting(form, scaled, matrix_for(size[1]))]
    if scaled != size:
        steps.append(("crop", {"w": size[0], "h": size[1], "exact": 1}))
    if mirror:
        steps.append(("hflip", {}))
    return steps


def _progressive(form: Form) -> list[Step]:
    """One field, stretched. FFmpeg's deinterlacers would all wait for the next frame."""
    return [("field", {}), ("scale", {"w": form.size[0], "h": form.size[1]})] if form.interlaced else []


def _upright(form: Form) -> list[Step]:
    return [*(_ON_WHITE if form.transparent else []), *_TURNS.get(form.turn, [])]


def _scaling(form: Form, size: Size, pixels: str, **options: object) -> list[Step]:
    sized = {"w": size[0], "h": size[1], "flags": _EXACT}
    steps: list[Step] = []
    if form.wide:
        steps = [("scale", {**sized}), ("format", {"pix_fmts": "gbrp16le"}), *to_bt709(*form.wide)]
    return [*steps, ("scale", {**sized, **options}), ("format", {"pix_fmts": pixels})]


def _converting(form: Form, size: Size, matrix: int) -> list[Step]:
    """Where it can be used, `colorspace` is more exact than `scale` and far faster."""
    plain = form.matrix in (BT709, BT601) and form.pixels.startswith(("yuv", "yuyv", "uyvy", "nv", "p0"))
    if not plain or form.wide or form.transparent or size[0] % 2 or size[1] % 2:
        return _scaling(form, size, "yuv420p", out_color_matrix=matrix, out_range="tv")
    steps: list[Step] = []
    if size != form.shown_size() or form.pixels not in ("yuv420p", "yuvj420p"):
        steps += _scaling(form, size, "yuv420p", out_color_matrix=form.matrix, out_range=form.range, flags="bicubic")
    if (form.matrix, form.range) != (matrix, ColorRange.MPEG):
        steps.append(recolouring(matrix, ColorRange.MPEG))
    return steps
