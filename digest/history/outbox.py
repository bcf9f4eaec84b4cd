"""One watchlist's mail. A message is stored before it is sent, and marked when the server has answered."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Literal, NamedTuple

Kind = Literal["digest", "notice"]
State = Literal["pending", "accepted", "rejected"]


class Letter(NamedTuple):
    week: str
    kind: Kind
    recipient: str
    state: State
    detail: str


class Outbox:
    def __init__(self, connection: sqlite3.Connection, watchlist_id: str) -> None:
        self._db, self._id = connection, watchlist_id

    def add(
        self, week: str, kind: Kind, recipient: str, body: bytes, weeks: Sequence[str] = (), papers: Sequence[str] = ()
    ) -> None:
        """`weeks` are the digests that the message carries, `papers` the ones that are new to this reader."""
        row = [self._id, week, kind, recipient, json.dumps(weeks), json.dumps(papers), body.decode("ascii")]
        self._db.execute("INSERT INTO messages VALUES (?, ?, ?, ?, 'pending', '', ?, ?, ?)", row)

    def letters(self) -> list[Letter]:
        sql = "SELECT week, kind, recipient, state, detail FROM messages WHERE watchlist = ? ORDER BY week, rowid"
        return [Letter(*row) for row in self._db.execute(sql, [self._id])]

    def body(self, letter: Letter) -> bytes:
        return str(self._on(letter, "SELECT body FROM messages").fetchone()[0]).encode("ascii")

    def mark(self, letter: Letter) -> None:
        body = "body" if letter.state == "pending" else "''"
        self._on(letter, f"UPDATE messages SET state = ?, detail = ?, body = {body}", letter.state, letter.detail)

    def drop(self, letter: Letter) -> None:
        self._on(letter, "DELETE FROM messages")

    def owed_weeks(self, recipient: str) -> list[str]:
        """The digests in messages that were rejected, and that no later message has carried.

        A new address may be the correction of a mistyped one, so it is owed the digests that reached no one.
        """
        is_new = not any(
            letter.recipient.lower() == recipient.lower() for letter in self.letters() if letter.kind == "digest"
        )
        whose = None if is_new else recipient
        return sorted(self._listed("weeks", whose, "=") - self._listed("weeks", whose, "!="))

    def papers_got(self, recipient: str) -> set[str]:
        """What this reader's messages brought, and what the watchlist reported before it had recipients."""
        sql = """
            SELECT paper FROM reported JOIN digests USING (watchlist, week)
            WHERE watchlist = ? AND NOT addressed AND NOT sent
        """
        return self._listed("papers", recipient, "!=") | {row[0] for row in self._db.execute(sql, [self._id])}

    def _listed(self, column: str, recipient: str | None, comparison: str) -> set[str]:
        sql = f"""
            SELECT value FROM messages, json_each(messages.{column})
            WHERE watchlist = ? AND recipient = coalesce(?, recipient) AND state {comparison} 'rejected'
        """
        return {row[0] for row in self._db.execute(sql, [self._id, recipient])}

    def _on(self, letter: Letter, statement: str, *values: str) -> sqlite3.Cursor:
        where = "WHERE watchlist = ? AND week = ? AND kind = ? AND recipient = ?"
        return self._db.execute(f"{statement} {where}", [*values, self._id, letter.week, letter.kind, letter.recipient])
