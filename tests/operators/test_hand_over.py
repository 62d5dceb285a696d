import threading
import time
from fractions import Fraction

import pytest
import reactivex
from reactivex import operators as ops
from reactivex.subject import Subject

from operators import Frame, Origin, hand_over
from tests.support import scenes
from tests.support.programs import eventually


def test_the_sender_waits_and_nothing_is_lost():
    sent, lags = [], []

    def slowly(number):
        time.sleep(0.002)
        lags.append(len(sent) - number)

    pipe = ops.do_action(sent.append), hand_over(2), ops.do_action(slowly), ops.to_list()
    assert reactivex.range(30).pipe(*pipe).run() == list(range(30))
    assert max(lags) <= 4


def test_a_live_frame_is_not_asked_for_until_it_has_room():
    live, sent, lags = Origin(live=True), [], []

    def slowly(frame):
        time.sleep(0.01)
        lags.append(sent[-1].pts - frame.pts)

    frames = reactivex.from_iterable(Frame(None, pts, Fraction(1), origin=live) for pts in range(10))
    frames.pipe(ops.do_action(sent.append), hand_over(), ops.do_action(slowly)).run()
    assert len(lags) == 10
    assert max(lags) <= 1


def test_with_on_drop_the_newest_frame_and_all_sound_are_kept():
    source, busy, received, dropped = Subject(), threading.Event(), [], []
    source.pipe(hand_over(1, dropped.append)).subscribe(lambda item: (received.append(item), busy.wait()))
    source.on_next(0)
    eventually(lambda: received)
    block = scenes.blocks(scenes.tone(440, 0.01), 48000)[0]
    for item in (1, block, 2, 3):
        source.on_next(item)
    source.on_completed()
    busy.set()
    eventually(lambda: len(received) == 3)
    assert (received, dropped) == ([0, block, 3], [1, 2])


def test_an_error_comes_after_the_items():
    received = []
    failing = reactivex.concat(reactivex.of(1, 2), reactivex.throw(KeyError()))
    with pytest.raises(KeyError):
        failing.pipe(hand_over(5), ops.do_action(received.append)).run()
    assert received == [1, 2]
