"""The tables of cases, one to a module."""

import pkgutil
from importlib import import_module

from benchmarks.speed.case import Case


def all_cases() -> list[Case]:
    return [
        case for found in pkgutil.iter_modules(__path__) for case in import_module(f".{found.name}", __name__).CASES
    ]
