"""Every record that a digest reported or a tool returned, as its source last served it."""

import json
import sqlite3
from collections.abc import Iterable
from pathlib import PureWindowsPath
from typing import NamedTuple

from digest.errors import QueryError, UsageError
from digest.history.database import transaction
from digest.model import Record
from digest.text.fold import fold
from digest.watchlist.query import Clause, Group, parse_query
from digest.watchlist.tags import AUTHOR_TAGS


class Found(NamedTuple):
    record: Record
    digests: list[str]  # as `watchlist/2026-W21`


class Papers:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def save(self, records: Iterable[Record]) -> None:
        """A makeshift or an older version never replaces a better record."""
        with transaction(self._db):
            for record in records:
                row = self._db.execute("SELECT n, record FROM papers WHERE id = ?", [record.id]).fetchone()
                text = record.json_as_served()
                if row is None or (text != row["record"] and _quality(record) >= _quality(_record(row))):
                    self._write(row["n"] if row else None, record, text)

    def get(self, paper_id: str) -> Record | None:
        """By id, DOI or PMCID."""
        sql = "SELECT record FROM papers WHERE id = :id OR doi = :id OR pmcid = :id ORDER BY id = :id DESC, n"
        return next(map(_record, self._db.execute(sql, {"id": paper_id})), None)

    def by_ref(self, ref: str) -> Record | None:
        return next(map(_record, self._db.execute("SELECT record FROM papers WHERE ref = ?", [ref])), None)

    def dois(self) -> list[str]:
        return [row[0] for row in self._db.execute("SELECT lower(doi) FROM papers WHERE doi IS NOT NULL")]

    def save_full_text(self, paper_id: str, text: str) -> None:
        self._db.execute("REPLACE INTO full_texts VALUES (?, ?)", [paper_id, text])

    def full_text(self, paper_id: str) -> str | None:
        return next((row[0] for row in self._db.execute("SELECT text FROM full_texts WHERE id = ?", [paper_id])), None)

    def search(self, query: str, watchlist: str | None, limit: int) -> list[Found]:
        """Among the papers that were in a digest, best match first."""
        sql = """
            SELECT record, (
                SELECT json_group_array(json_array(file, week))
                FROM reported JOIN watchlists ON watchlists.id = watchlist
                WHERE reported.id = papers.id AND watchlist = coalesce(:watchlist, watchlist)
            ) AS digests
            FROM paper_words JOIN papers ON n = paper_words.rowid
            WHERE paper_words MATCH :words AND digests != '[]'
            ORDER BY bm25(paper_words, 4, 1, 1) LIMIT :limit
        """
        rows = self._db.execute(sql, {"words": _full_text_query(query), "watchlist": watchlist, "limit": limit})
        return [
            # The file may have been on another system; this kind of path takes either slash.
            Found(_record(row), [f"{PureWindowsPath(file).stem}/{week}" for file, week in json.loads(row["digests"])])
            for row in rows
        ]

    def _write(self, n: int | None, record: Record, text: str) -> None:
        lacks = "record" if record.summary_only else None if record.abstract else "abstract"
        keys = (record.id, record.ref, record.doi, record.pmcid, record.published_doi)
        values = [n, *keys, lacks, record.title, json.dumps(record.authors), text]
        n = self._db.execute("REPLACE INTO papers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid
        rest = [record.abstract, *record.author_keywords, *record.mesh_terms, record.journal, record.id, record.doi]
        words = [" ".join(map(fold, filter(None, texts))) for texts in ([record.title], rest, record.authors)]
        self._db.execute("REPLACE INTO paper_words (rowid, title, text, authors) VALUES (?, ?, ?, ?)", [n, *words])


def _record(row: sqlite3.Row) -> Record:
    return Record.model_validate_json(row["record"])


def _quality(record: Record) -> tuple[bool, bool, int, bool]:
    """A retraction is not forgotten because some cache still holds the record from before it."""
    return not record.relayed, not record.summary_only, record.version or 0, record.is_retracted


def _full_text_query(query: str) -> str:
    """PubMed's syntax where the query is that, and otherwise all of its words."""
    if not fold(query):
        raise UsageError("Give some words to search the history for.")
    try:
        return _expression(parse_query(query))
    except QueryError:
        return " ".join(f'"{word}"' for word in fold(query).split())


def _expression(node: Group | Clause) -> str:
    if isinstance(node, Clause):
        parts = [node.text] if node.quoted or node.tag else filter(fold, node.text.split())
        column = "title : " if node.tag == "ti" else "authors : " if node.tag in AUTHOR_TAGS else ""
        return "(" + " ".join(f'{column}"{fold(part)}"{"*" * part.endswith("*")}' for part in parts) + ")"
    (_, first), *rest = node.steps
    expression, last = _expression(first), None
    for operator, operand in rest:
        expression = f"{expression if operator == last else f'({expression})'} {operator} {_expression(operand)}"
        last = operator
    return f"({expression})"
