"""Compiled kernels on disk.

numba's own cache sees only a kernel's own file, can mix up the entries of processes that share it, cannot be read where
it cannot be written, and starts the whole compiler to load from. Here an entry is one file, whose name is a digest of
all that went into it.
"""

import hashlib
import os
import pickle
import re
import sys
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.serialize import dumps
from platformdirs import user_cache_path

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^ *(?:from|import) (cbmp[\w.]*)", re.MULTILINE)


class Shelf:
    """What is kept for one function. It is lost with any change to the function's file, or to one that that imports."""

    def __init__(self, function: Callable[..., Any]) -> None:
        code = function.__code__
        self._file, self._name = Path(code.co_filename), f"{function.__module__}.{code.co_name}"
        self._version = _source_digest(self._file)
        self._which = code.co_firstlineno, [dumps(cell.cell_contents) for cell in function.__closure__ or ()]

    def read(self, key: object) -> Any:
        """None if there is no such entry, or only a damaged one."""
        for path in self._paths(key):
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                return pickle.loads(path.read_bytes())
        return None

    def write(self, key: object, value: object) -> bool:
        """Whether any folder took it."""
        for path in self._paths(key):
            draft = path.with_suffix(f".{uuid.uuid4().hex}")
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                for other in path.parent.glob(f"{self._name}-*"):
                    if self._version not in other.name:
                        other.unlink(missing_ok=True)
                try:
                    draft.write_bytes(dumps(value))
                    return bool(draft.replace(path))
                finally:
                    draft.unlink(missing_ok=True)
        return False

    def _paths(self, key: object) -> list[Path]:
        name = f"{self._name}-{self._version}-{_digest(_toolchain(), self._which, key)}.kernel"
        return [folder / name for folder in _folders(self._file.parent)]


class KernelCache(NullCache):  # type: ignore[misc]
    """A shelf, as numba's dispatchers use one. Kernels allocate nothing, so they load without numba's runtime."""

    def __init__(self, function: Callable[..., Any], on_unkept: Callable[[], None]) -> None:
        self._shelf, self._on_unkept = Shelf(function), on_unkept

    def load_overload(self, signature: Any, context: Any) -> Any:
        parts = self._shelf.read(list(map(str, signature)))
        return parts and CompileResult._rebuild(context, *parts)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # it holds addresses in this process
            return
        if not self._shelf.write(list(map(str, signature)), compiled._reduce()):
            self._on_unkept()


def _folders(package: Path) -> list[Path]:
    """Where entries are looked for, in turn."""
    if chosen := numba.config.CACHE_DIR:
        return [Path(chosen, _digest(package))]
    folders = [package / "__pycache__"]
    with suppress(RuntimeError):  # the user has no home at all
        folders.append(user_cache_path("cbmp", appauthor=False) / _digest(package))
    return folders


@cache
def _toolchain() -> object:
    """The processor and its features, the compiler, and the compiler's settings."""
    settings = sorted(item for item in os.environ.items() if re.match("NUMBA_(?!CACHE_DIR|NUM_THREADS)", item[0]))
    versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
    return cpu_target.target_context.codegen().magic_tuple(), versions, settings


@cache
def _source_digest(file: Path) -> str:
    """Of a file and all of cbmp that it imports, at any remove."""
    found, waiting = set[Path](), {file}
    while waiting:
        found |= waiting
        waiting = {imported for path in waiting for imported in _read(path)[1]} - found
    return _digest(sorted(_read(path)[0] for path in found))


@cache
def _read(file: Path) -> tuple[str, list[Path]]:
    """Its digest, and the files that it imports. A package stands for all that is in it."""
    text, imported = file.read_bytes(), list[Path]()
    for name in _IMPORT.findall(text):
        place = _ROOT.joinpath(*name.decode().split("."))
        imported += place.rglob("*.py") if place.is_dir() else [place.with_suffix(".py")]
    return _digest(text), imported


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
