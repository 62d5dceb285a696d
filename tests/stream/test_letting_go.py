"""Large things are freed when they are let go. The collector of cycles may not come by for dozens of runs."""

import gc

import cv2
import pytest
from reactivex import operators as ops

from cbmp import Evolution, Texture
from cbmp.sound.example import Example
from operators import paint, texture
from stream import run, source
from stream.sinks.encoders import VideoEncoder
from stream.studio import feeds
from tests.support import scenes
from tests.support.programs import eventually


@pytest.fixture
def alive():
    def count(kind):
        return sum(type(thing) is kind for thing in gc.get_objects())

    gc.collect()
    gc.disable()
    yield count
    gc.enable()


def test_a_live_run_frees_its_encoder(alive, clip, tmp_path):
    before = alive(VideoEncoder)
    run(source(clip, live=True).pipe(paint()), to=tmp_path / "out.mp4", duration_s=0.3)
    eventually(lambda: alive(VideoEncoder) <= before)


def test_a_run_frees_its_example(alive, recording, tmp_path):
    before = alive(Example)
    run(source(recording).pipe(texture()), to=tmp_path / "out.wav", duration_s=1)
    eventually(lambda: alive(Example) <= before)


def test_a_texture_frees_its_example(alive):
    before, ambience = alive(Example), Texture(scenes.rain(3, 8000), 8000)
    assert alive(Example) == before + 1
    del ambience
    assert alive(Example) == before


def test_the_studio_frees_an_evolution(alive, tmp_path):
    cv2.imwrite(photo := str(tmp_path / "photo.png"), scenes.pan(1)[0].to_rgb())
    before = alive(Evolution)

    def show():
        begun = []
        feeds.evolving(photo, begun.append).pipe(ops.take_while(lambda _: not begun), ops.count()).run()
        assert alive(Evolution) == before + 1

    show()
    eventually(lambda: alive(Evolution) == before)
