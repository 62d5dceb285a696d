from itertools import chain
from pathlib import Path

from stream.cli import options
from stream.cli.messages import log
from stream.cli.model_output import ModelOutput
from stream.cli.options import Changes, Seed


def skin(data: Path, /, *, changes: Changes = (), seed: Seed = 0, out: ModelOutput) -> None:
    """Fit a skin model to photographs and their masks.

    Parameters
    ----------
    data
        A folder that holds images/NAME.jpg and masks/NAME.png, white for skin.
    """
    from cbmp.vision.skin.training import SkinTraining, train_skin
    from stream.labelled.masks import masked_photographs, read_masked

    settings, pairs = SkinTraining().changed(options.pairs(changes)), masked_photographs(data)
    file = out.open(chain(*pairs))
    with out.progress() as bars:
        labelled = (read_masked(*pair) for pair in bars.track(pairs, description="Reading"))
        task = bars.add_task("Training", total=settings.steps)
        model = train_skin(labelled, settings, seed, lambda: bars.advance(task))
    file.write(model.to_bytes())
    log.info(f"Fitted to {len(pairs)} photograph{'s' * (len(pairs) > 1)}.")
