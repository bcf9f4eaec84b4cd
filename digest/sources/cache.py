"""Raw responses on disk. The folder may be deleted at any time, with nothing lost."""

import json
import logging
import shutil
import sqlite3
import threading
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import diskcache
from diskcache.core import MODE_PICKLE

from digest.errors import DigestError

log = logging.getLogger(__name__)
T = TypeVar("T")


class _NoPickles(diskcache.Disk):  # type: ignore[misc]
    """diskcache unpickles what it finds, which would let whoever can write the folder run code (CVE-2025-69872)."""

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> Any:
        if mode == MODE_PICKLE:
            raise OSError("pickled value")  # reads as a miss
        return super().fetch(mode, filename, value, read)

    def get(self, key: Any, raw: bool) -> Any:
        return key


class Cache:
    """JSON values by text key. What is damaged reads as absent."""

    def __init__(self, folder: Path, megabytes: int) -> None:
        self.folder, self.limit = folder, megabytes * 1_000_000
        self._store: diskcache.Cache | None = None
        self._opening = threading.Lock()

    def get(self, key: str) -> Any:
        return _unpack(self._use(lambda store: store.get(key, retry=True)))

    def put(self, values: dict[str, Any]) -> None:
        packed = {key: _pack(value) for key, value in values.items()}

        def write(store: diskcache.Cache) -> None:
            with store.transact(retry=True):
                for key, value in packed.items():
                    store.set(key, value)

        self._use(write)

    def update(self, key: str, change: Callable[[Any], Any]) -> None:
        """Replace a value in one step that no other thread or process can split."""

        def write(store: diskcache.Cache) -> None:
            with store.transact(retry=True):
                store.set(key, _pack(change(_unpack(store.get(key)))))

        self._use(write)

    def info(self) -> dict[str, Any]:
        entries, size = self._use(lambda store: (len(store), store.volume()))
        return {"folder": str(self.folder), "entries": entries, "bytes": size, "limit_bytes": self.limit}

    def clear(self) -> int:
        return int(self._use(lambda store: store.clear(retry=True)))

    def close(self) -> None:
        if self._store is not None:
            self._store.close()

    def _use(self, operation: Callable[[diskcache.Cache], T]) -> T:
        try:
            try:
                return operation(self._open())
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    raise
                log.warning("The cache was damaged and has been emptied. Nothing is lost.")
                self.close()
                self._store = None
                shutil.rmtree(self.folder, ignore_errors=True)
                return operation(self._open())
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise DigestError(
                f"Cannot use the cache in {self.folder}: {cause}. Check space and permissions."
            ) from error

    def _open(self) -> diskcache.Cache:
        with self._opening:
            if self._store is None:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._store = diskcache.Cache(self.folder, disk=_NoPickles, size_limit=self.limit)
            return self._store


def _pack(value: Any) -> bytes:
    packer = zlib.compressobj(level=1)  # piece by piece, since a week's listing is megabytes
    pieces = (packer.compress(piece.encode()) for piece in json.JSONEncoder().iterencode(value))
    return b"".join(filter(None, pieces)) + packer.flush()


def _unpack(stored: Any) -> Any:
    try:
        return json.loads(zlib.decompress(stored))
    except (TypeError, ValueError, zlib.error):
        return None
