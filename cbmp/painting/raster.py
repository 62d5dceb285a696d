"""The rasterizer: marks over a ground, drawn from front to back so that hidden paint costs nothing.

Threads take the picture's tiles in turn. A job is one mark over one square of a tile. The jobs of several marks wait
in a queue and then pass each stage together, since long loops with no branch are what a processor runs best.
"""

from concurrent.futures import Executor
from functools import partial

import cv2
import numpy as np

from cbmp.arrays import Array, Bytes, Record
from cbmp.kernels.jit import helper, kernel
from cbmp.kernels.lanes import WIDTH, Lanes, bits
from cbmp.kernels.queues import append_places, prefetch, take_ticket
from cbmp.kernels.sampling import colour_at, plain
from cbmp.kernels.shorts import Shorts, each_short, load_shorts, shorten, store_shorts
from cbmp.kernels.words import fetch, load_words, store_words
from cbmp.painting.brushes import Atlas
from cbmp.painting.footprints import BREADTH, LENGTH, lay_out, texels_of, within
from cbmp.painting.outlines import side_near
from cbmp.painting.paints import lay_behind, mix
from cbmp.painting.tile import (
    BLOCK,
    BLOCKS,
    GREY,
    OPEN,
    SQUARES,
    STEP,
    TILE,
    TONE,
    centres,
    foresee,
    lay_on_ground,
    pixels_of,
    wipe,
)
from cbmp.picture import Picture
from cbmp.threads import THREADS, together

_QUEUE = 48
_NO_SCENE = np.zeros((0, 0, 3), np.uint8)

f32 = np.float32


def rasterize(
    marks: Array, atlas: Atlas, ground: Picture, guide: Bytes,
    executor: Executor | None = None, scene: Picture | None = None,
) -> Picture:  # fmt: skip
    """Draw `MARK`s, the frontmost first, over a ground. The guide, a Y plane, and the scene are of its size."""
    width, height = ground.size
    layout, paints, guide = lay_out(marks, atlas, ground.size), mix(marks), _padded(guide)
    under = _padded(ground.y), _padded(ground.u, 2), _padded(ground.v, 2)
    y, u, v = map(np.empty_like, under)
    seen = _NO_SCENE if scene is None else _padded(scene.interleaved())

    def draw(next_tile: Array) -> None:
        tile, queue = _aligned(OPEN + SQUARES), np.empty(_QUEUE + WIDTH, np.int64)
        room = tile, queue, _aligned(2 * WIDTH * len(queue)), _aligned(2 * WIDTH * len(queue)).view(np.int32)
        _draw_tiles(marks, paints, *layout, atlas.texels, seen, guide, under, (y, u, v), *room, next_tile)

    together(executor, *[partial(draw, np.zeros(1, np.int64))] * THREADS)
    chroma = np.s_[: ground.u.shape[0], : ground.u.shape[1]]
    return Picture(plain(y[:height, :width]), plain(u[chroma]), plain(v[chroma]))


def _padded(image: Bytes, shrink: int = 1) -> Bytes:
    beside, below = (-side % (step // shrink) for side, step in zip(image.shape[1::-1], STEP, strict=True))
    if below or beside:
        return cv2.copyMakeBorder(image, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    return plain(image)


def _aligned(count: int) -> Array:
    shorts = np.empty(count + 32, np.int16)
    return shorts[-shorts.ctypes.data % 64 // 2 :][:count]


@kernel
def _draw_tiles(
    marks: Array, paints: Array, footprints: Array, members: Array, ends: Array, texels: Array,
    scene: Bytes, guide: Bytes, ground: tuple[Bytes, Bytes, Bytes], out: tuple[Bytes, Bytes, Bytes],
    tile: Array, queue: Array, spots: Array, words: Array, next_tile: Array,
) -> None:  # fmt: skip
    columns = ends.shape[1]
    for _ in range(ends.size):
        ticket = take_ticket(next_tile)
        if ticket >= ends.size:
            return
        row, column = divmod(ticket, columns)
        left, top = column * TILE, row * TILE
        wipe(tile, guide, left, top)
        member, end, done, turn = ends.flat[ticket - 1] if ticket else 0, ends[row, column], 0, 0
        while member < end:
            waiting = 0
            while member < end and waiting < _QUEUE:
                soon = members[min(member + 6, end - 1)]
                prefetch(footprints, soon)
                prefetch(paints, soon)
                waiting, done = _enqueue(queue, waiting, spots, tile, footprints, members[member], left, top, done)
                member += done == 0
            _look_up(queue, waiting, spots, footprints, words)
            for job in range(waiting):
                store_words(words, WIDTH * job, fetch(texels, words, WIDTH * job))
            foresee(guide, ground, out, left, top, turn)
            _blend(queue, waiting, words, tile, marks, paints, scene, left, top)
            turn += 1
        lay_on_ground(tile, ground, out, left, top)


@helper
def _enqueue(
    queue: Array, waiting: int, spots: Array, tile: Array, footprints: Array, mark: int, left: int, top: int, done: int
) -> tuple[int, int]:
    """Add a job for each open square that a mark may reach, but for those of the first `done` blocks.

    Gives the queue's length, and the blocks done if it filled before the last.
    """
    footprint = footprints[np.uint64(mark)]
    first_x, first_y = max(footprint.left - left // BLOCK, 0), max(footprint.top - top // BLOCK, 0)
    end_x, end_y = min(footprint.right - left // BLOCK, BLOCKS), min(footprint.bottom - top // BLOCK, BLOCKS)
    margin = f32(1.5) * (abs(footprint.along_x) + abs(footprint.along_y))
    bent = abs(footprint.curve) * margin
    slack = f32(1.5) * (abs(footprint.across_x) + abs(footprint.across_y)) + bent * margin
    block, end = done or first_y * BLOCKS + first_x, end_y * BLOCKS
    while block < end:
        if waiting >= _QUEUE:
            return waiting, block
        square, (x, y) = 16 * block, centres(block, left, top)
        along, straight = within(footprint, x, y)
        across, spot = straight - along * footprint.curve * along, 2 * WIDTH * waiting
        store_shorts(spots, spot, shorten(along * LENGTH))
        store_shorts(spots, spot + WIDTH, shorten(straight * BREADTH))
        wide = side_near(footprint, along, margin) + slack + abs(along) * (f32(2) * bent)
        near = (abs(along - footprint.middle) < footprint.half_length + margin) & (abs(across) < wide)
        wanted = bits(near) & bits(load_shorts(tile, OPEN + square) > 0)
        waiting = append_places(queue, waiting, wanted, mark << 32 | spot << 16 | square)
        block += 1 + (block % BLOCKS + 1 == end_x) * (BLOCKS - end_x + first_x)
    return waiting, 0


@helper
def _job(queue: Array, job: int) -> tuple[np.uint64, np.uint64, np.uint64]:
    """Its mark, its square, and where its centre is kept: unsigned, so that numba adds no test for negative indices."""
    whole = np.uint64(queue[np.uint64(job)])
    return whole >> np.uint64(32), whole & np.uint64(0xFFFF), whole >> np.uint64(16) & np.uint64(0xFFFF)


@helper
def _look_up(queue: Array, waiting: int, spots: Array, footprints: Array, words: Array) -> None:
    for job in range(waiting):
        mark, square, spot = _job(queue, job)
        spot += square % np.uint64(WIDTH)
        store_words(words, WIDTH * job, texels_of(footprints[mark], spots[spot], spots[spot + np.uint64(WIDTH)]))


@helper
def _blend(
    queue: Array, waiting: int, texels: Array, tile: Array,
    marks: Array, paints: Array, scene: Bytes, left: int, top: int,
) -> None:  # fmt: skip
    for job in range(waiting):
        mark, square, _ = _job(queue, job)
        paint = paints[mark]
        if len(scene) and marks[mark].lens > 0:
            colour = _magnified(scene, marks[mark], pixels_of(square, left, top))
        else:
            colour = each_short(paint.colour[0]), each_short(paint.colour[1]), each_short(paint.colour[2])
        lay_behind(tile, square, load_words(texels, WIDTH * job), paint, colour)


@helper
def _magnified(scene: Bytes, mark: Record, pixels: tuple[Lanes, Lanes]) -> tuple[Shorts, Shorts, Shorts]:
    """The colours that a mark's lens shows (thesis 6.7)."""
    (x, y), scale = pixels, 1 / min(scene.shape[0], scene.shape[1])
    x, y = ((x - mark.x) * mark.lens + mark.x) * scale, ((y - mark.y) * mark.lens + mark.y) * scale
    luma, blue, red = colour_at(scene, x, y)
    return shorten(luma * TONE), shorten((blue - GREY) * TONE), shorten((red - GREY) * TONE)
