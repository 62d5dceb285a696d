import numpy as np

from operators import Block
from stream.studio.desk import RATE, Soundtrack


def test_a_soundtrack_keeps_to_its_times_over_a_gap_and_an_overlap():
    soundtrack, ones = Soundtrack(), np.ones((RATE // 2, 1), np.float32)
    for start_s, level in [(0.2, 1), (1, 2), (1.25, 3)]:
        soundtrack.put(Block(level * ones, round(start_s * RATE), RATE))
    heard = np.zeros((0, 2))
    while len(part := soundtrack.read(len(heard))):
        heard = np.concatenate([heard, part])
    levels, lengths_s = [0, 1, 0, 2, 3], np.array([0.2, 0.5, 0.3, 0.5, 0.25])
    assert np.array_equal(heard[:, 1], np.repeat(levels, (lengths_s * RATE).round().astype(int)))
