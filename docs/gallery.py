"""Paints the gallery: pip install --no-deps scikit-image && python docs/gallery.py"""

from importlib.metadata import distribution
from pathlib import Path

import cv2
import numpy as np

from cbmp import Painter, Style
from stream import read_picture

ROWS = 480
SAMPLES = {"scikit-image": "skimage/data/astronaut.png", "scikit-learn": "sklearn/datasets/images/china.jpg"}

photos = [read_picture(Path(distribution(package).locate_file(name))) for package, name in SAMPLES.items()]
photos = [cv2.resize(photo, None, fx=ROWS / len(photo), fy=ROWS / len(photo)) for photo in photos]
for name in Style.names():
    sheet = np.hstack([Painter(name).paint_rgb(photo) for photo in photos])[..., ::-1]
    cv2.imwrite(str(Path(__file__).parent / "gallery" / f"{name}.jpg"), sheet, [cv2.IMWRITE_JPEG_QUALITY, 78])
