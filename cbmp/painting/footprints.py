"""Where marks fall: each one's map from pixels to texels, and the marks that reach each tile."""

import numpy as np

from cbmp.arrays import Array, Record
from cbmp.kernels.jit import helper, kernel
from cbmp.kernels.lanes import WIDTH, Lanes
from cbmp.kernels.sampling import clip
from cbmp.kernels.shorts import dealt_index, load_shorts, only, short, shorten, store_shorts, times
from cbmp.kernels.words import Words
from cbmp.painting.brushes import TEXELS_PER_PIXEL, Atlas
from cbmp.painting.outlines import OUTLINE, trim
from cbmp.painting.tile import BLOCK, BLOCKS, TILE, offsets

FOOTPRINT = np.dtype(
    [(name, np.float32) for name in ("along_0", "along_x", "along_y", "across_0", "across_x", "across_y", "curve")]
    + [("start", np.int32), ("stride", np.int32)]  # of its brush in the atlas
    + [(name, np.int16) for name in ("left", "right", "top", "bottom")]  # the blocks that it may reach
    + [(name, np.int16) for name in ("bow", "middle_row", "half_rows", "middle_column", "half_columns")]
    + [("along", np.int16, WIDTH), ("across", np.int16, WIDTH)]  # of a square's pixels, from its centre
    + OUTLINE,
    align=True,
)
LENGTH, BREADTH = 2048, 1024
"""In fixed point, the way from a mark's middle to its end, and to its side."""
_MOST_CURVE = np.float32(7.9)

f32 = np.float32


@helper
def within(footprint: Record, x: Lanes, y: Lanes) -> tuple[Lanes, Lanes]:
    """How far along and across a mark these pixels would be if it were straight. Both run from -1 to 1 over it."""
    return (
        x * footprint.along_x + (y * footprint.along_y + footprint.along_0),
        x * footprint.across_x + (y * footprint.across_y + footprint.across_0),
    )


@helper
def texels_of(footprint: Record, along_centre: int, across_centre: int) -> Words:
    """The places in the atlas of a square's pixels. Beyond the mark that is the clear corner of its brush."""
    along = load_shorts(footprint.along, 0) + along_centre
    share = along << 4
    across = load_shorts(footprint.across, 0) + across_centre - times(times(share, share), footprint.bow)
    inside = (along < LENGTH) & (along > -LENGTH) & (across < BREADTH) & (across > -BREADTH)
    row = times(across << 5, footprint.half_rows) + footprint.middle_row >> 4
    column = times(share, footprint.half_columns) + footprint.middle_column >> 4
    return dealt_index(only(inside, row), only(inside, column), footprint.stride, footprint.start)


def lay_out(marks: Array, atlas: Atlas, size: tuple[int, int]) -> tuple[Array, Array, Array]:
    """The footprints, every tile's marks in one list, and (row, column) where each tile's part of that ends."""
    footprints, ends = np.empty(len(marks), FOOTPRINT), np.zeros([-(-side // TILE) for side in size[::-1]], np.int32)
    columns, rows = (-(-side // BLOCK) for side in size)
    _measure(marks, atlas.levels, atlas.outlines, columns, rows, footprints)
    members = np.empty(_count(footprints, ends), np.int32)
    _list(footprints, ends, members)
    return footprints, members, ends


@kernel
def _measure(marks: Array, levels: Array, outlines: Array, columns: int, rows: int, footprints: Array) -> None:
    for i in range(len(marks)):
        mark, footprint = marks[i], footprints[i]
        middle, half_length = f32(0.5) * (mark.ahead - mark.behind), f32(0.5) * (mark.ahead + mark.behind)
        # Seen from its middle, the spine is a slope and a parabola.
        swerve, slope, sag = mark.bend * middle * middle, f32(2) * mark.bend * middle, mark.bend * half_length**2
        x, y = mark.x + middle * mark.dx - swerve * mark.dy, mark.y + middle * mark.dy + swerve * mark.dx
        per_length, per_width = f32(1) / half_length, f32(1) / mark.half_width
        footprint.along_x, footprint.along_y = mark.dx * per_length, mark.dy * per_length
        footprint.across_x = -(mark.dy + slope * mark.dx) * per_width
        footprint.across_y = (mark.dx - slope * mark.dy) * per_width
        footprint.along_0 = -(x * footprint.along_x + y * footprint.along_y)
        footprint.across_0 = -(x * footprint.across_x + y * footprint.across_y)
        footprint.curve = clip(sag * per_width, -_MOST_CURVE, _MOST_CURVE)
        footprint.bow, (right, down) = short(footprint.curve * f32(4 * BREADTH)), offsets()
        store_shorts(footprint.along, 0, shorten((right * footprint.along_x + down * footprint.along_y) * LENGTH))
        store_shorts(footprint.across, 0, shorten((right * footprint.across_x + down * footprint.across_y) * BREADTH))

        level = _choose_texels(mark, levels, footprint)
        trim(outlines[level, mark.brush], mark.trim_head, mark.trim_tail, footprint)
        run, rise = half_length * (mark.dx - slope * mark.dy), half_length * (mark.dy + slope * mark.dx)
        x += footprint.middle * run - f32(0.5) * sag * mark.dy
        y += footprint.middle * rise + f32(0.5) * sag * mark.dx
        across = footprint.side * abs(mark.half_width) + f32(0.5) * abs(sag)
        wide = footprint.half_length * abs(run) + across * abs(mark.dy)
        tall = footprint.half_length * abs(rise) + across * abs(mark.dx)
        footprint.left, footprint.right = _blocks(x, wide, columns)
        footprint.top, footprint.bottom = _blocks(y, tall, rows)


@helper
def _blocks(middle: float, reach: float, count: int) -> tuple[int, int]:
    first, last = (middle - reach) * f32(1 / BLOCK), (middle + reach) * f32(1 / BLOCK)
    if not (last > 0 and first < count and reach > 0):
        return 0, 0
    return int(max(first, f32(0))), int(min(last + f32(1), f32(count)))


@helper
def _choose_texels(mark: Record, levels: Array, footprint: Record) -> int:
    """Gives their level in the atlas."""
    level = 0
    while level + 1 < len(levels) and levels[level, 1] < f32(2 * TEXELS_PER_PIXEL) * abs(mark.half_width):
        level += 1
    rows, columns = levels[level, 1], levels[level, 2]
    footprint.start, footprint.stride = levels[level, 0] + mark.brush * rows * columns, columns
    # Middles are in sixteenths of a texel, and half sides in thirty-seconds.
    footprint.middle_row, footprint.half_rows = 8 * rows, 16 * (rows - 2)
    head, tail = (short(f32(8) * f32(columns - 2) * mark.trim_head), short(f32(8) * f32(columns - 2) * mark.trim_tail))
    footprint.middle_column, footprint.half_columns = 8 * columns + head - tail, 16 * (columns - 2) - 2 * (head + tail)
    return level


@helper
def _tiles(first: int, end: int) -> range:
    return range(first // BLOCKS, (end + BLOCKS - 1) // BLOCKS)


@kernel
def _count(footprints: Array, starts: Array) -> int:
    """Find where each tile's list of marks will start, and the length of them all."""
    for i in range(len(footprints)):
        for row in _tiles(footprints[i].top, footprints[i].bottom):
            for column in _tiles(footprints[i].left, footprints[i].right):
                starts[row, column] += 1
    total = 0
    for row in range(starts.shape[0]):
        for column in range(starts.shape[1]):
            starts[row, column], total = total, total + starts[row, column]
    return total


@kernel
def _list(footprints: Array, cursors: Array, members: Array) -> None:
    """This moves each tile's cursor from the start of its list to the end."""
    for i in range(len(footprints)):
        for row in _tiles(footprints[i].top, footprints[i].bottom):
            for column in _tiles(footprints[i].left, footprints[i].right):
                members[cursors[row, column]] = i
                cursors[row, column] += 1
