"""Reading what users saved, and writing so that a crash leaves the old file or the new one."""

import json
import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from digest.errors import UsageError


def decode(raw: bytes, name: object) -> str:
    try:
        return raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise UsageError(
            f"{name}:{line}: this is not UTF-8 or UTF-16 text. If it is a text file, save it as UTF-8."
        ) from error


def read_text(path: Path, limit: int | None = None) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(-1 if limit is None else limit + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    if limit is not None and len(raw) > limit:
        raise UsageError(f"{path} is larger than the limit of {limit // 1000:,} KB.")
    return decode(raw, path)


def write_atomically(path: Path, content: str | bytes | Iterable[str]) -> None:
    path = path.resolve()  # write through a link rather than replace it
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as file:
            for part in [content] if isinstance(content, str | bytes) else content:
                file.write(part.encode() if isinstance(part, str) else part)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if draft.exists():
            draft.unlink()


def bundled(folder: str) -> Path:
    """A top-level folder of the project: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    packaged = package / "data" / folder
    return packaged if packaged.is_dir() else package.parent / folder
