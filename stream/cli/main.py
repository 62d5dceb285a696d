"""The `cbmp` command."""

import os
import re
import sys
from collections.abc import Sequence

from cbmp import CbmpError, UsageError
from stream.cli.messages import hush_libraries, show_messages
from stream.cli.start_up import importing


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status: 0 done, 1 failed, 2 wrong usage."""
    show_messages()
    if arguments is None and os.name == "posix" and not sys.flags.dev_mode:
        hush_libraries()
    words = [_as_file(word) for word in (sys.argv[1:] if arguments is None else arguments)]
    with importing():
        from cyclopts import CycloptsError

        from stream.cli.parser import parser_for

        parser = parser_for(words)
    try:
        parser(words)
    except (KeyboardInterrupt, BrokenPipeError):
        pass
    except (CbmpError, CycloptsError) as error:
        _complain(str(error), words)
        return 2 if isinstance(error, UsageError | CycloptsError) else 1
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        _complain(f"unexpected {type(error).__name__}: {error}; set PYTHONDEVMODE=1 to see where", words)
        return 1
    return 0


def _as_file(word: str) -> str:
    """A file whose name starts with a dash is no flag."""
    return f"./{word}" if re.fullmatch(r"-[^/=]+\.\w+", word) and os.path.isfile(word) else word  # noqa: PTH113 (never raises)


def _complain(message: str, words: Sequence[str]) -> None:
    """A URL that was mistyped or misplaced may still hold a key."""
    from stream.media.names import shown

    for word in words:
        if url := re.search(r"[a-zA-Z]+://.*", word):
            message = message.replace(url[0], shown(url[0]))
    print("cbmp:", " ".join(message.splitlines()), file=sys.stderr)
