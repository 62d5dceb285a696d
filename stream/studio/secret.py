"""The secret in the studio's link. It is kept, so that a saved link lasts."""

import logging
import os
import secrets
from pathlib import Path

from platformdirs import user_config_path


def lasting_secret() -> str:
    fresh = secrets.token_urlsafe(18)
    try:
        path = user_config_path("cbmp", appauthor=False) / "studio-secret"
        if not _is_private(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(fresh)
        return path.read_text().strip()
    except (OSError, RuntimeError):  # the second if the user has no home at all
        logging.getLogger("cbmp").warning("Your configuration folder cannot be written, so the links end with this run")
        return fresh


def _is_private(path: Path) -> bool:
    """One that others could read is no secret any more. Windows keeps a user's folder private by other means."""
    return path.is_file() and path.stat().st_size >= 16 and (os.name == "nt" or not path.stat().st_mode & 0o077)
