"""The whole history as JSON Lines: a header, then one line for each row, in a stable order."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from digest.errors import UsageError
from digest.history.database import MIGRATIONS, transaction
from digest.history.ledger import Tally
from digest.history.memory import Coverage
from digest.history.papers import Papers
from digest.model import Digest, Record, Window

FORMAT = "litdigest-history"
_KEYS = {
    "papers": ("id",),
    "full_texts": ("id",),
    "watchlists": ("id",),
    "digests": ("watchlist", "week"),
    "entries": ("watchlist", "week", "place"),
    "reported": ("watchlist", "week", "id"),
    "messages": ("watchlist", "week", "kind", "recipient"),
}
_JSON_COLUMNS = {"record", "coverage", "tally", "digest", "weeks", "papers"}
_CHECKS: dict[str, Any] = {
    "record": Record.model_validate,
    "coverage": Coverage.model_validate,
    "tally": Tally.model_validate,
    "digest": Digest.model_validate,
    "first_day": date.fromisoformat,
    "week": Window.from_week,
}


def export_lines(connection: sqlite3.Connection) -> Iterator[str]:
    connection.execute("BEGIN")  # one snapshot
    rows = sum(connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in _KEYS)
    yield json.dumps({"format": FORMAT, "version": len(MIGRATIONS), "rows": rows})
    for table, key in _KEYS.items():
        columns = "record" if table == "papers" else "*"  # a paper's other columns are derived
        for row in connection.execute(f"SELECT {columns} FROM {table} ORDER BY {', '.join(key)}"):
            yield json.dumps({"table": table} | _decoded(row))
    connection.execute("COMMIT")


def import_lines(connection: sqlite3.Connection, lines: Iterable[str], name: object) -> dict[str, int]:
    """All or nothing. Rows that the history already has are passed over; one that contradicts it stops the import."""
    counts: Counter[str] = Counter()
    promised = None
    with transaction(connection):
        for number, line in enumerate(lines, 1):
            try:
                if line.strip() and promised is None:
                    promised = _read_header(json.loads(line))
                elif line.strip():
                    counts[_import_row(connection, json.loads(line))] += 1
            except UsageError as error:
                raise UsageError(f"{name}:{number}: {error} Nothing was imported.") from error
            except (
                ValueError,
                LookupError,
                TypeError,
                AttributeError,
                RecursionError,
                sqlite3.IntegrityError,
            ) as error:
                raise UsageError(f"{name}:{number}: this is not a line of an export. Nothing was imported.") from error
        if promised != counts.total():
            raise UsageError(f"{name} is cut short or edited: its header promises other rows. Nothing was imported.")
    return dict(counts)


def _read_header(header: dict[str, Any]) -> int:
    if header["format"] != FORMAT:
        raise ValueError(header["format"])
    if header["version"] > len(MIGRATIONS):
        raise UsageError("this was exported by a newer litdigest. Upgrade to import it.")
    return int(header["rows"])


def _import_row(connection: sqlite3.Connection, row: dict[str, Any]) -> str:
    table: str = row.pop("table")
    key = _KEYS[table]
    if table == "papers":
        Papers(connection).save([Record.model_validate(row["record"])])
        return table
    for column in _CHECKS.keys() & row.keys():
        _CHECKS[column](row[column])
    where = " AND ".join(f"{column} = ?" for column in key)
    cursor = connection.execute(f"SELECT * FROM {table} WHERE {where}", [str(row[column]) for column in key])
    columns = [description[0] for description in cursor.description]
    if (existing := cursor.fetchone()) is None:
        values = [json.dumps(row[column]) if column in _JSON_COLUMNS else row[column] for column in columns]
        if not all(isinstance(value, str | int) for value in values):
            raise TypeError(table)
        connection.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", values)
    elif table != "full_texts" and _decoded(existing) | {"file": ""} != row | {"file": ""}:
        what = " ".join(str(row[column]) for column in key)
        raise UsageError(f"this history already has a different entry for {what}. Import into an empty LITDIGEST_HOME.")
    return table


def _decoded(row: sqlite3.Row) -> dict[str, Any]:
    return {column: json.loads(value) if column in _JSON_COLUMNS else value for column, value in dict(row).items()}
