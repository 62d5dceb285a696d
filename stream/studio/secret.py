"""The secret in the studio's link. It is kept, so that a saved link lasts."""

import os
import secrets
from pathlib import Path

from platformdirs import user_config_path

from stream.media.failures import explaining


def lasting_secret() -> str:
    path = user_config_path("cbmp", appauthor=False) / "studio-secret"
    with explaining(str(path), "check that its folder can be written"):
        if not _is_private(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
            with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(secrets.token_urlsafe(18))
        return path.read_text().strip()


def _is_private(path: Path) -> bool:
    """One that others could read is no secret any more. Windows keeps a user's folder private by other means."""
    return path.is_file() and path.stat().st_size >= 16 and (os.name == "nt" or not path.stat().st_mode & 0o077)
