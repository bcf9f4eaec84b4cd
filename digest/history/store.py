"""The history as one object."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from digest.history.database import connect, transaction
from digest.history.ledger import Ledger
from digest.history.outbox import Outbox
from digest.history.papers import Papers

log = logging.getLogger(__name__)


class History:
    """For one thread."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection, self.papers = connection, Papers(connection)

    def ledger(self, watchlist_id: str) -> Ledger:
        return Ledger(self.connection, watchlist_id)

    def outbox(self, watchlist_id: str) -> Outbox:
        return Outbox(self.connection, watchlist_id)

    def registered(self) -> dict[str, Path]:
        """Each history's id, and the file that last used it."""
        return {name: Path(file) for name, file in self.connection.execute("SELECT id, file FROM watchlists")}

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self.connection)


@contextmanager
def open_history(file: Path, create: bool = True) -> Iterator[History]:
    with connect(file, create) as connection:
        yield History(connection)


@contextmanager
def only_run(file: Path) -> Iterator[None]:
    """Runs take turns. The system releases the lock of one that is killed."""
    file.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(file.with_suffix(".lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        log.info("Waiting for another run to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
