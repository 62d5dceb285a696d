"""The rasterizer: marks over a ground, drawn from front to back so that hidden paint costs nothing.

Threads take the picture's tiles in turn. A job is one mark over one square of a tile. The jobs of several marks wait
in a queue and then pass each stage together, since long loops with no branch are what a processor runs best.
"""

from concurrent.futures import Executor
from functools import partial

import cv2
import numpy as np

from cbmp.arrays import Array, Bytes, Floats, Record
from cbmp.kernels.jit import helper, kernel
from cbmp.kernels.lanes import Lanes, bits, clamp, each, load, store, where
from cbmp.kernels.queues import append_places, prefetch, take_ticket
from cbmp.kernels.sampling import colour_at, plain
from cbmp.kernels.words import fetch, flat_index, load_words, signed_bytes, store_words
from cbmp.painting.brushes import Atlas
from cbmp.painting.footprints import lay_out, within
from cbmp.painting.tile import (
    BLOCK,
    BLOCKS,
    CLEAR,
    GUIDE,
    OPEN,
    SQUARE,
    SQUARES,
    TILE,
    U,
    V,
    Y,
    centres,
    foresee,
    lay_on_ground,
    pixels_of,
    wipe,
)  # fmt: skip
from cbmp.picture import Picture
from cbmp.threads import THREADS, together

HIDDEN = 1 / 32
"""A square that lets less light through than this takes no more paint."""

_QUEUE = 48
_NO_SCENE = np.zeros((0, 0, 3), np.uint8)

f32 = np.float32


def rasterize(
    marks: Array, atlas: Atlas, ground: Picture, guide: Bytes,
    executor: Executor | None = None, scene: Picture | None = None,
) -> Picture:  # fmt: skip
    """Draw `MARK`s, the frontmost first, over a ground. The guide, a Y plane, and the scene are of its size."""
    width, height = ground.size
    layout, guide = lay_out(marks, atlas, ground.size), _padded(guide, 8)
    under = _padded(ground.y, 8), _padded(ground.u, 4), _padded(ground.v, 4)
    y, u, v = map(np.empty_like, under)
    seen = _NO_SCENE if scene is None else _padded(scene.interleaved(), 2)

    def draw(next_tile: Array) -> None:
        tile, words = _aligned(OPEN + SQUARES), _aligned(16 * (_QUEUE + 16)).view(np.int32)
        queue = np.empty(_QUEUE + 16, np.int64)
        _draw_tiles(marks, *layout, atlas.texels, seen, guide, under, (y, u, v), tile, queue, words, next_tile)

    together(executor, *[partial(draw, np.zeros(1, np.int64))] * THREADS)
    chroma = np.s_[: ground.u.shape[0], : ground.u.shape[1]]
    return Picture(plain(y[:height, :width]), plain(u[chroma]), plain(v[chroma]))


def _padded(image: Bytes, multiple: int) -> Bytes:
    below, beside = -image.shape[0] % multiple, -image.shape[1] % multiple
    if below or beside:
        return cv2.copyMakeBorder(image, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    return plain(image)


def _aligned(count: int) -> Floats:
    floats = np.empty(count + 16, f32)
    return floats[-floats.ctypes.data % 64 // 4 :]


@kernel
def _draw_tiles(
    marks: Array, footprints: Array, members: Array, ends: Array, texels: Array, scene: Bytes, guide: Bytes,
    ground: tuple[Bytes, Bytes, Bytes], out: tuple[Bytes, Bytes, Bytes],
    tile: Floats, queue: Array, words: Array, next_tile: Array,
) -> None:  # fmt: skip
    columns = ends.shape[1]
    for _ in range(ends.size):
        ticket = take_ticket(next_tile)
        if ticket >= ends.size:
            return
        row, column = divmod(ticket, columns)
        left, top = column * TILE, row * TILE
        wipe(tile, guide, left, top)
        foresee(guide, ground, out, left, top)
        member, end, done = ends.flat[ticket - 1] if ticket else 0, ends[row, column], 0
        while member < end:
            waiting = 0
            while member < end and waiting < _QUEUE:
                soon = members[min(member + 6, end - 1)]
                prefetch(footprints, soon)
                prefetch(marks, soon)
                waiting, done = _enqueue(queue, waiting, tile, footprints, members[member], left, top, done)
                member += done == 0
            _look_up(queue, waiting, words, footprints, left, top)
            for job in range(waiting):
                store_words(words, 16 * job, fetch(texels, words, 16 * job))
            _blend(queue, waiting, words, tile, marks, footprints, scene, left, top)
        lay_on_ground(tile, ground, out, left, top)


@helper
def _enqueue(
    queue: Array, waiting: int, tile: Floats, footprints: Array, mark: int, left: int, top: int, done: int
) -> tuple[int, int]:
    """Add a job for each open square that a mark may reach, but for those of the first `done` blocks.

    Gives the queue's length, and the blocks done if it filled before the last.
    """
    footprint = footprints[np.uint64(mark)]
    first_x, first_y = max(footprint.left - left // BLOCK, 0), max(footprint.top - top // BLOCK, 0)
    end_x, end_y = min(footprint.right - left // BLOCK, BLOCKS), min(footprint.bottom - top // BLOCK, BLOCKS)
    margin = f32(1.5) * (abs(footprint.along_x) + abs(footprint.along_y))
    bent = abs(footprint.curve) * margin
    wide = f32(1) + f32(1.5) * (abs(footprint.across_x) + abs(footprint.across_y)) + bent * margin
    block, end = done or first_y * BLOCKS + first_x, end_y * BLOCKS
    while block < end:
        if waiting >= _QUEUE:
            return waiting, block
        square, (x, y) = 16 * block, centres(block, left, top)
        along, across = within(footprint, x, y)
        near = (abs(along) < f32(1) + margin) & (abs(across) < abs(along) * (f32(2) * bent) + wide)
        waiting = append_places(queue, waiting, bits(near & (load(tile, OPEN + square) > 0)), mark * SQUARES + square)
        block += 1 + (block % BLOCKS + 1 == end_x) * (BLOCKS - end_x + first_x)
    return waiting, 0


@helper
def _job(queue: Array, job: int) -> tuple[np.uint64, np.uint64]:
    """Its mark and square, unsigned so that numba adds no test for negative indices."""
    both = np.uint64(queue[np.uint64(job)])
    return both // np.uint64(SQUARES), both % np.uint64(SQUARES)


@helper
def _look_up(queue: Array, waiting: int, words: Array, footprints: Array, left: int, top: int) -> None:
    """Find each pixel's place in the atlas. Beyond a mark that is the clear corner of its brush."""
    for job in range(waiting):
        mark, square = _job(queue, job)
        footprint, (x, y) = footprints[mark], pixels_of(square, left, top)
        along, across = within(footprint, x, y)
        inside = (abs(along) < 1) & (abs(across) < 1)
        row = where(inside, across * footprint.half_rows + footprint.middle_row, 0)
        column = where(inside, along * footprint.half_columns + footprint.middle_column, 0)
        store_words(words, 16 * job, flat_index(row, column, footprint.stride, footprint.start))


@helper
def _blend(
    queue: Array, waiting: int, texels: Array, tile: Floats,
    marks: Array, footprints: Array, scene: Bytes, left: int, top: int,
) -> None:  # fmt: skip
    """Put each job's texels behind what its square holds."""
    for job in range(waiting):
        index, square = _job(queue, job)
        mark, at = marks[index], np.int64(square) * SQUARE
        coverage, slope_along, slope_across, tint = signed_bytes(load_words(texels, 16 * job))
        if len(scene) and mark.lens > 0:
            luma, blue, red = _magnified(scene, mark, pixels_of(square, left, top))
        else:
            luma, blue, red = each(mark.colour[0]), each(mark.colour[1]), each(mark.colour[2])
        pigment = tint * mark.streak[0] + luma
        misfit, clear = load(tile, at + GUIDE) - pigment, load(tile, at + CLEAR)
        held = clamp(2.5 - abs(misfit) * footprints[index].thinning, 0, 1)
        share = coverage * (1 / 127) * mark.opacity * clear * held
        lit = pigment + misfit * mark.pickup + slope_along * mark.light_along + slope_across * mark.light_across
        store(tile, at + Y, load(tile, at + Y) + share * lit)
        store(tile, at + U, load(tile, at + U) + share * (tint * mark.streak[1] + blue))
        store(tile, at + V, load(tile, at + V) + share * (tint * mark.streak[2] + red))
        store(tile, at + CLEAR, clear - share)
        tile[np.uint64(OPEN) + square] = f32(bits(clear - share > HIDDEN))


@helper
def _magnified(scene: Bytes, mark: Record, pixels: tuple[Lanes, Lanes]) -> tuple[Lanes, Lanes, Lanes]:
    """The colours that a mark's lens shows (thesis 6.7)."""
    (x, y), scale = pixels, 1 / min(scene.shape[0], scene.shape[1])
    return colour_at(scene, ((x - mark.x) * mark.lens + mark.x) * scale, ((y - mark.y) * mark.lens + mark.y) * scale)
