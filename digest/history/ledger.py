"""One watchlist's digests.

Nothing marks a digest as frozen: it is, once it is sent or a later one exists. It counts as received if it is
frozen, unless it was addressed to someone and never sent.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache
from typing import NamedTuple

from digest.history.database import transaction
from digest.history.memory import Coverage, Memory, Remembered, Told
from digest.model import Digest, Record
from digest.model.record import Model

_RECEIVED_WEEKS = "SELECT week FROM digests WHERE watchlist = :id AND week < :before AND (sent OR NOT addressed)"


class Tally(Model):
    """As much of a digest as an index of them needs."""

    week: str
    window: str
    complete: bool
    topics: dict[str, int]
    updates: int

    @classmethod
    def of(cls, digest: Digest) -> "Tally":
        counts = Counter(entry.topics[0] for entry in digest.entries if entry.topics)
        topics = {topic: counts[topic] for topic in digest.topics}
        return cls(
            week=str(digest.week),
            window=str(digest.window),
            complete=digest.complete,
            topics=topics,
            updates=len(digest.updates),
        )


class Edition(NamedTuple):
    week: str
    addressed: bool
    sent: bool


class Ledger:
    def __init__(self, connection: sqlite3.Connection, watchlist_id: str) -> None:
        self._db, self.id = connection, watchlist_id

    def registration(self) -> tuple[str, date] | None:
        """The file that last used this history, and the first day that it covers."""
        row = self._db.execute("SELECT file, first_day FROM watchlists WHERE id = ?", [self.id]).fetchone()
        return (row["file"], date.fromisoformat(row["first_day"])) if row else None

    def register(self, file: str, first_day: date) -> None:
        self._db.execute("REPLACE INTO watchlists VALUES (?, ?, ?)", [self.id, file, first_day.isoformat()])

    def editions(self) -> list[Edition]:
        sql = "SELECT week, addressed, sent FROM digests WHERE watchlist = ? ORDER BY week"
        return [
            Edition(week, bool(addressed), bool(sent)) for week, addressed, sent in self._db.execute(sql, [self.id])
        ]

    def tallies(self) -> list[Tally]:
        rows = self._db.execute("SELECT tally FROM digests WHERE watchlist = ? ORDER BY week", [self.id])
        return [Tally.model_validate_json(row[0]) for row in rows]

    def digest(self, week: str) -> Digest | None:
        key = [self.id, week]
        if not (row := self._db.execute("SELECT digest FROM digests WHERE watchlist = ? AND week = ?", key).fetchone()):
            return None
        rows = self._db.execute("SELECT record FROM entries WHERE watchlist = ? AND week = ? ORDER BY place", key)
        return Digest.model_validate_json(row[0]).replace(entries=[Record.model_validate_json(r[0]) for r in rows])

    def coverage(self, week: str) -> Coverage:
        sql = "SELECT coverage FROM digests WHERE watchlist = ? AND week = ?"
        return Coverage.model_validate_json(self._db.execute(sql, [self.id, week]).fetchone()[0])

    def last_received(self, before: str) -> tuple[str, Coverage] | None:
        sql = f"SELECT week, coverage FROM digests WHERE watchlist = :id AND week IN ({_RECEIVED_WEEKS})"
        row = self._db.execute(f"{sql} ORDER BY week DESC LIMIT 1", {"id": self.id, "before": before}).fetchone()
        return (row["week"], Coverage.model_validate_json(row["coverage"])) if row else None

    def memory(self, before: str) -> Memory:
        sql = f"""
            SELECT reported.id, paper, group_concat(facts, ' '), min(week), doi, published_doi, lacks
            FROM reported JOIN papers USING (id)
            WHERE watchlist = :id AND week IN ({_RECEIVED_WEEKS}) GROUP BY reported.id
        """
        shared_set = cache(lambda facts: frozenset(facts.split()))  # most versions have the same few facts
        rows = self._db.execute(sql, {"id": self.id, "before": before})
        return Memory({row[0].lower(): Remembered(row[0], row[1], shared_set(row[2]), *row[3:]) for row in rows})

    def headings(self, before: str) -> Iterator[tuple[str, str, list[str]]]:
        """The id, title and authors of all that `memory` holds."""
        sql = f"""
            SELECT id, title, authors FROM papers
            WHERE id IN (SELECT id FROM reported WHERE watchlist = :id AND week IN ({_RECEIVED_WEEKS}))
        """
        rows = self._db.execute(sql, {"id": self.id, "before": before})
        return ((paper_id, title, json.loads(authors)) for paper_id, title, authors in rows)

    def weeks_of(self, paper_id: str) -> list[tuple[str, str]]:
        """Each digest that dealt with this id or DOI, and the paper it was part of."""
        sql = """
            SELECT DISTINCT week, paper FROM reported
            WHERE watchlist = :id AND id IN (SELECT id FROM papers WHERE id = :paper OR doi = :paper) ORDER BY week
        """
        return [(week, paper) for week, paper in self._db.execute(sql, {"id": self.id, "paper": paper_id})]

    def record(self, digest: Digest, coverage: Coverage, told: Iterable[Told], addressed: bool) -> None:
        """Store a draft, in place of any earlier one for its week."""
        key = (self.id, digest.week)
        texts = [part.model_dump_json() for part in (coverage, Tally.of(digest), digest.replace(entries=[]))]
        entries = (
            (*key, place, entry.model_dump_json(exclude_none=True)) for place, entry in enumerate(digest.entries)
        )
        versions = ((*key, version.id, version.paper, " ".join(sorted(version.facts))) for version in told)
        with transaction(self._db):
            self._db.execute("REPLACE INTO digests VALUES (?, ?, ?, 0, ?, ?, ?)", [*key, addressed, *texts])
            for table in ("entries", "reported"):
                self._db.execute(f"DELETE FROM {table} WHERE watchlist = ? AND week = ?", key)
            self._db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", entries)
            self._db.executemany("INSERT INTO reported VALUES (?, ?, ?, ?, ?)", versions)

    def mark_sent(self, week: str) -> None:
        self._db.execute("UPDATE digests SET sent = 1 WHERE watchlist = ? AND week = ?", [self.id, week])
