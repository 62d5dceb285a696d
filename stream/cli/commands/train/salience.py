from itertools import chain
from pathlib import Path

from stream.cli.messages import log
from stream.cli.model_output import ModelOutput
from stream.cli.options import Seed


def salience(data: Path | None = None, /, *, seed: Seed = 0, out: ModelOutput) -> None:
    """Learn what you find salient from marked photographs, and how noisy their directions are.

    Parameters
    ----------
    data
        A folder in which each photograph NAME.jpg has a NAME.marks.png of its size: red on edges, green on ridges,
        blue on corners, yellow on what does not matter, and magenta over patches whose lines all run one way.
        With none, it learns from generated pictures.
    """
    from cbmp.vision.salience.classifier import CLASSES
    from cbmp.vision.salience.examples import generated
    from cbmp.vision.salience.training import confusion, train
    from stream.labelled.marks import marked_photographs, read_marked

    pairs = marked_photographs(data) if data else []
    file = out.open(chain(*pairs))
    model = train(map(read_marked, pairs), seed)
    file.write(model.to_bytes())
    if not out.quiet:
        log.info(f"{'Your marks' if pairs else 'Other generated marks'} (rows), and what they are taken for:")
        log.info(" " * 8 + "".join(f"{name:>8}" for name in CLASSES))
        shares = confusion(model, map(read_marked, pairs) if pairs else [generated(seed + 1)])
        for name, row in zip(CLASSES, shares, strict=True):
            log.info(f"{name:8}" + ("".join(f"{share:8.0%}" for share in row) if row.any() else "    none marked"))
        log.info(f"Noise in directions: {model.angle_noise_deg:.1f} degrees")
