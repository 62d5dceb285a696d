"""Messages on standard error."""

import logging
import os
import sys
from pathlib import Path

log = logging.getLogger("cbmp")


def show_messages() -> None:
    log.setLevel(logging.INFO)
    log.handlers = [_Printer()]


def hush() -> None:
    """Leave only warnings and failures."""
    log.setLevel(logging.WARNING)


def hush_libraries() -> None:
    """ALSA, PortAudio and some encoders print straight to descriptor 2, many lines for each failure that we report."""
    if sys.stderr:
        sys.stderr = os.fdopen(os.dup(2), "w", 1, sys.stderr.encoding, "backslashreplace")
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)


class _Printer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)  # looked up now, as the progress display stands in for it
