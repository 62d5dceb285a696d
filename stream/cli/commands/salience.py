from typing import Annotated

from cyclopts import Parameter

from stream.cli.salience_inputs import SalienceInputs


def salience(
    photo: str,
    /,
    *,
    output: Annotated[str, Parameter(alias="-o", allow_leading_hyphen=True)],
    classes: bool = False,
    inputs: SalienceInputs | None = None,
    overwrite: bool = False,
    quiet: Annotated[bool, Parameter(show=False)] = False,  # taken as by every command; there is nothing to hush
) -> None:
    """Map what draws the eye in a photograph, from black to white.

    Parameters
    ----------
    photo
        A picture file, or - (standard input).
    output
        A picture file, or - (standard output).
    classes
        Show edges in red, ridges in green and corners in blue.
    overwrite
        Replace the output if it exists.
    """
    from cbmp.vision.salience.measure import Salience
    from cbmp.vision.salience.scale import size_of
    from stream import PictureFile
    from stream.cli.cores import all_cores

    inputs = inputs or SalienceInputs()
    file = PictureFile(output, overwrite=overwrite, inputs=inputs.names(photo))
    rgb, mask, model = inputs.read(photo)
    with all_cores() as executor:
        found = Salience(model, executor)(rgb, mask)
    file.write_picture((found.to_rgb if classes else found.to_grey)(size_of(rgb)))
