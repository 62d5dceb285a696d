"""Folders for `cbmp train`, made from one photograph. Their labels mean nothing, but cost as much as true ones."""

from pathlib import Path

from benchmarks.speed.media import Sample


def skin(sample: Sample, folder: Path) -> None:
    _save(folder / "images/0.jpg", rgb := sample.data)
    _save(folder / "masks/0.png", 255 * (rgb[..., :1] > rgb[..., :1].mean()).astype("uint8"))


def salience(sample: Sample, folder: Path) -> None:
    _save(folder / "0.jpg", rgb := sample.data)
    marks, step = 0 * rgb, len(rgb) // 5
    for band, colour in enumerate([(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)], 1):
        marks[band * step : band * step + step // 8] = colour
    _save(folder / "0.marks.png", marks)


def faces(sample: Sample, folder: Path) -> None:
    """The object is a square from the photograph's middle, turned on its side and pasted at several sizes."""
    import cv2

    rgb, rows = sample.data, ["file,x,y,width,height"]
    short = min(rgb.shape[:2])
    thing = rgb[short // 4 : -short // 4, short // 4 : 3 * short // 4].swapaxes(0, 1)
    for number in range(6):
        picture, corner, side = rgb.copy(), short * (2 + number) // 20, short * (8 + number) // 24
        picture[corner : corner + side, corner : corner + side] = cv2.resize(thing, (side, side))
        _save(folder / f"{number}.jpg", picture)
        rows.append(f"{number}.jpg,{corner},{corner},{side},{side}")
    _save(folder / "backgrounds/0.jpg", rgb[::-1])
    _save(folder / "backgrounds/1.jpg", rgb[:, ::-1])
    (folder / "boxes.csv").write_text("\n".join(rows))


def _save(path: Path, rgb) -> None:
    import cv2

    path.parent.mkdir(exist_ok=True)
    cv2.imwrite(path, rgb[..., ::-1])
