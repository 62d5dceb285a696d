"""From words to a command. A module in `commands` is a command, and a package is a group of them."""

import pkgutil
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from cyclopts import App, Parameter

from stream.cli import commands


def parser_for(words: Sequence[str]) -> App:
    """It has only the command that the words name, or all if they name none."""
    app = App(
        name="cbmp",
        help="Live oil painting and endless sound.",
        help_format="plaintext",  # Markdown's parser is slow to import
        version=lambda: import_module("importlib.metadata").version("cbmp"),
        default_parameter=Parameter(negative=(), show_default=False),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
        exit_on_error=False,
        print_error=False,
    )
    _add_commands(app, commands, words)
    return app


def _add_commands(parent: App, package: ModuleType, words: Sequence[str]) -> None:
    modules = list(pkgutil.iter_modules(package.__path__))
    for found in [one for one in modules if one.name in words[:1]] or modules:
        module = import_module(f"{package.__name__}.{found.name}")
        if found.ispkg:
            _add_commands(parent.command(App(name=found.name, help=module.__doc__)), module, words[1:])
        else:
            parent.command(getattr(module, found.name))
