"""Open the history, bringing an older file up to date and refusing a newer one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from digest.errors import DigestError

# A file's version is the number of migrations it has had. Released ones are never edited.
MIGRATIONS = [
    """
    CREATE TABLE papers (
        n INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE COLLATE NOCASE,
        ref TEXT NOT NULL UNIQUE,
        doi TEXT COLLATE NOCASE,
        pmcid TEXT,
        published_doi TEXT COLLATE NOCASE,
        lacks TEXT,
        title TEXT NOT NULL,
        authors TEXT NOT NULL,
        record TEXT NOT NULL
    );
    CREATE INDEX papers_by_doi ON papers (doi);
    CREATE INDEX papers_by_pmcid ON papers (pmcid);
    CREATE VIRTUAL TABLE paper_words USING fts5 (title, text, authors);
    CREATE TABLE full_texts (id TEXT PRIMARY KEY NOT NULL, text TEXT NOT NULL);
    CREATE TABLE watchlists (id TEXT PRIMARY KEY NOT NULL, file TEXT NOT NULL, first_day TEXT NOT NULL);
    CREATE TABLE digests (
        watchlist TEXT NOT NULL,
        week TEXT NOT NULL,
        addressed INTEGER NOT NULL,
        sent INTEGER NOT NULL,
        coverage TEXT NOT NULL,
        tally TEXT NOT NULL,
        digest TEXT NOT NULL,
        PRIMARY KEY (watchlist, week)
    );
    CREATE TABLE entries (
        watchlist TEXT NOT NULL,
        week TEXT NOT NULL,
        place INTEGER NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (watchlist, week, place)
    );
    CREATE TABLE reported (
        watchlist TEXT NOT NULL,
        week TEXT NOT NULL,
        id TEXT NOT NULL COLLATE NOCASE,
        paper TEXT NOT NULL,
        facts TEXT NOT NULL,
        PRIMARY KEY (watchlist, week, id)
    );
    CREATE INDEX reported_by_id ON reported (id);
    CREATE TABLE messages (
        watchlist TEXT NOT NULL,
        week TEXT NOT NULL,
        kind TEXT NOT NULL CHECK (kind IN ('digest', 'notice')),
        recipient TEXT NOT NULL COLLATE NOCASE,
        state TEXT NOT NULL CHECK (state IN ('pending', 'accepted', 'rejected')),
        detail TEXT NOT NULL,
        weeks TEXT NOT NULL,
        papers TEXT NOT NULL,
        body TEXT NOT NULL,
        PRIMARY KEY (watchlist, week, kind, recipient)
    )
    """,
]


@contextmanager
def connect(file: Path, create: bool = True) -> Iterator[sqlite3.Connection]:
    """Without `create`, a history that does not exist yet reads as empty."""
    if create:
        file.parent.mkdir(parents=True, exist_ok=True)
    try:
        target = file if create or file.exists() else ":memory:"
        with closing(sqlite3.connect(target, timeout=60, isolation_level=None)) as connection:
            connection.row_factory = sqlite3.Row
            _migrate(connection, file)
            yield connection
    except sqlite3.Error as error:
        raise DigestError(f"Cannot use the history in {file}: {error}. It has been left as it was.") from error


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def _migrate(connection: sqlite3.Connection, file: Path) -> None:
    def version() -> int:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])

    if version() > len(MIGRATIONS):
        raise DigestError(f"The history in {file} was written by a newer litdigest. Upgrade to use it.")
    if version() < len(MIGRATIONS):
        with transaction(connection):
            for migration in MIGRATIONS[version() :]:  # read again: another process may have been first
                for statement in migration.split(";"):
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
