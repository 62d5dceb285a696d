from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from stream.cli import options
from stream.cli.options import Changes, Inputs, Outputs

if TYPE_CHECKING:
    from operators.items import Item


def skin(
    source: str,
    /,
    *,
    changes: Changes = (),
    model: Path | None = None,
    inputs: Inputs | None = None,
    outputs: Outputs | None = None,
) -> None:
    """Make a mask, white for skin, of a photograph or a video. With no -o, it shows a preview.

    Parameters
    ----------
    source
        A file, a URL, - (standard input), camera or camera:NAME.
    model
        A file from `cbmp train skin`.
    """
    from reactivex import operators as ops

    from cbmp.vision.skin.model import SkinModel
    from cbmp.vision.skin.settings import SkinSettings
    from operators import Frame, motion
    from operators.vision.skin import skin as find_skin
    from stream.models import read_model

    settings = SkinSettings().changed(options.pairs(changes))
    fitted = read_model(model, SkinModel.from_bytes) if model else None
    frames = (inputs or Inputs()).picture(source).pipe(ops.filter(lambda item: isinstance(item, Frame)))
    (outputs or Outputs()).run(frames.pipe(motion(), find_skin(fitted, settings), ops.map(_mask)), default="preview")


def _mask(frame: Item) -> Item:
    from cbmp import Picture
    from cbmp.vision.skin.detector import skin_mask
    from operators import Frame

    assert isinstance(frame, Frame) and frame.skin is not None
    return replace(frame, picture=Picture.from_grey(skin_mask(frame.skin, frame.picture.size)))
