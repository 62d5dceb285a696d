"""What the commands of `cbmp train` all write."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from stream.cli.messages import hush

if TYPE_CHECKING:
    from rich.progress import Progress

    from stream import OutputFile


@Parameter(name="*", group="Output")
@dataclass(kw_only=True)
class ModelOutput:
    output: Annotated[str, Parameter(alias="-o", allow_leading_hyphen=True)]
    """The model's file, such as model.npz, for --model."""
    overwrite: bool = False
    """Replace that file if it exists."""
    quiet: bool = False
    """Show only warnings and failures."""

    def open(self, inputs: Iterable[Path]) -> OutputFile:
        """Refuse a bad name now, before the long work."""
        from stream import OutputFile

        if self.quiet:
            hush()
        return OutputFile(self.output, overwrite=self.overwrite, inputs=inputs)

    def progress(self) -> Progress:
        from rich.console import Console
        from rich.progress import Progress

        return Progress(console=Console(stderr=True, quiet=self.quiet))
