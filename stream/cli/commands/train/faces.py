from pathlib import Path

from stream.cli.model_output import ModelOutput
from stream.cli.options import Seed


def faces(data: Path, /, *, seed: Seed = 0, out: ModelOutput) -> None:
    """Fit a model for `cbmp faces` to faces, or to any other kind of object.

    Parameters
    ----------
    data
        A folder with boxes.csv (file,x,y,width,height), the pictures that it names, and backgrounds/.
    """
    from cbmp.vision.faces.training import train_faces
    from stream.labelled.boxes import TABLE, list_boxed

    pictures = list_boxed(data)
    file = out.open([data / TABLE, *(boxed.path for boxed in pictures)])
    with out.progress() as bars:
        read = (boxed.read() for boxed in bars.track(pictures, description="Reading"))
        model = train_faces(read, seed, lambda items, step: bars.track(items, description=step))
    file.write(model.to_bytes())
