import threading
from dataclasses import replace
from operator import attrgetter

import cv2
import numpy as np
import reactivex
from reactivex import operators as ops

from cbmp import Picture
from cbmp.vision.faces.detector import FaceDetector
from cbmp.vision.faces.face import Face
from cbmp.vision.faces.lookout import Lookout
from cbmp.vision.faces.poses import pixel_centres
from cbmp.vision.faces.tracking import FaceTracker, carried
from cbmp.vision.motion import Motion
from operators import Origin, motion, paint, skin
from operators.vision.faces import faces
from operators.vision.favour_faces import favour_faces
from tests.support.heads import head, portrait, scene
from tests.support.programs import read_rgb
from tests.support.scenes import frames, landscape, same
from tests.test_examples import run_example

WIDE = scene(head(), (380, 160, 220, 0), size=(600, 320))


def walking(count):
    """The head moves left by three pixels a frame."""
    return [Picture.from_rgb(WIDE[:, 3 * n : 3 * n + 480]) for n in range(count)]


def through(items, *steps):
    return reactivex.from_iterable(items).pipe(*steps, ops.to_list()).run()


class Counting(FaceDetector):
    def __init__(self):
        super().__init__()
        self.searched = []

    def __call__(self, picture):
        self.searched.append(picture)
        return super().__call__(picture)


def test_every_other_search_is_spared_while_the_faces_stay():
    first, second = (120, 160, 200, 0), (360, 160, 200, 0)
    alone, pair, nobody = portrait(first), portrait(first, second), portrait()
    look, found, looks = Lookout(detector := Counting()), [], []
    for picture in alone, alone, pair, pair, pair, alone, nobody, nobody:
        found = look(picture, found)
        looks.append((len(found), len(detector.searched)))
    assert looks == [(1, 1), (1, 1), (2, 2), (2, 2), (2, 3), (1, 4), (0, 5), (0, 6)]


def test_a_face_that_a_search_misses_is_kept_while_it_is_there():
    picture, look = portrait((240, 160, 220, 0)), Lookout(FaceDetector(threshold=1))
    [face] = FaceDetector()(picture)
    [kept] = look(picture, [replace(face, centre=face.centre + 0.05)])
    assert abs(kept.centre - face.centre) < 0.02


def test_a_face_is_carried_between_looks_and_dropped_at_a_cut():
    pictures, detector = [*walking(24), Picture.from_rgb(landscape(5, (480, 320)))], Counting()
    *shot, after = map(attrgetter("faces"), through(frames(pictures), motion(), faces(detector, every_s=0.5)))
    assert list(map(pictures.index, detector.searched)) == [0, 24]
    assert max(abs(face.centre.real * 320 - (380 - 3 * n)) for n, [face] in enumerate(shot)) < 10
    assert not after


def test_a_live_frame_never_waits_for_a_search():
    release = threading.Event()

    def detect(_):
        release.wait(20)
        return [Face(0.5 + 0.5j, 0.3, 0.75, 1)]

    live = frames(walking(10), origin=Origin(live=True))
    assert not any(
        map(attrgetter("faces"), through(live, motion(), faces(detect), ops.do_action(on_completed=release.set)))
    )


def test_a_face_turns_and_grows_with_the_flow():
    face, change = Face(0.8 + 0.5j, 0.4, 0.75, 1), 1.02 * np.exp(0.05j)
    flow = (pixel_centres(90, 160) / 90) * (change - 1)
    flow = np.dstack([flow.real, flow.imag])
    assert np.allclose(carried(face, Motion(flow, -flow, 0.04)).pose, face.pose * change, atol=0.002)


def test_a_face_outlasts_one_miss_and_not_two():
    tracker, counts = FaceTracker(), []
    for found in [Face(0.5 + 0.5j, 0.3, 0.75, 1)], [Face(0.52 + 0.5j, 0.3, 0.75, 1)], [], []:
        tracker.update(found)
        counts.append(len(tracker.faces))
    assert counts == [1, 1, 1, 0]


def test_a_face_is_painted_more_closely_and_no_face_changes_nothing():
    grey = frames([Picture.from_rgb(WIDE[:, 120:, [1, 1, 1]])] * 2)
    plain, favoured, missed = (
        through(grey, paint(skin=step))[-1].picture
        for step in (skin(), favour_faces(), favour_faces(detector=lambda _: []))
    )
    errors = [abs(one.y.astype(int) - grey[0].picture.y)[130:230, 220:300].mean() for one in (favoured, plain)]
    assert errors[0] < errors[1]
    assert same(missed, plain)


def test_a_face_adds_to_the_salience_that_a_frame_has():
    left = np.float32([[1, 1, 0, 0, 0, 0, 0, 0]])
    marked = [replace(frame, salience=left) for frame in frames([Picture.from_rgb(WIDE)])]
    [frame] = through(marked, favour_faces())
    assert cv2.resize(frame.salience, (600, 320))[170, [20, 380, 580]].tolist() == [1, 1, 0]


def test_the_example_leaves_only_the_face_unpainted(tmp_path):
    cv2.imwrite(str(source := tmp_path / "in.png"), WIDE[..., ::-1])
    run_example("paint_around_faces.py", source, out := tmp_path / "out.png")
    change = abs(read_rgb(out).astype(int) - WIDE)
    assert change[120:220, 345:415].mean() < 1.5 < 2.5 < change[:, :250].mean()
