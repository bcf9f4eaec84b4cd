"""The bioRxiv API's answers to records."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import quote

from digest.errors import SourceError
from digest.model import Record, Source
from digest.model.ids import doi_url, find_doi
from digest.model.record import NO_TITLE
from digest.sources.wire import RefusedError, unexpected
from digest.text.fold import squeeze
from digest.text.markup import clean_line, clean_preprint_abstract, clean_preprint_title
from digest.text.names import initials_of

Row = dict[str, Any]


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    total: int
    said: str = "ok"


def read_page(status: int, body: bytes) -> Page:
    """An empty page may be true or an outage; the caller knows which is likelier."""
    try:
        answer = json.loads(body, strict=False)
        message = answer["messages"][0]
        said = str(message["status"])
        if status == 200 and said == "ok" and all(isinstance(row, dict) for row in answer["collection"]):
            return Page(list(answer["collection"]), int(message.get("total", len(answer["collection"]))))
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise unexpected(status, body) from error
    if status == 200 and said.startswith(("no posts found", "no articles found")):
        return Page([], 0, said)
    kind = RefusedError if said.startswith(("Server not", "Both dates")) else SourceError
    raise kind(f"answered: {squeeze(said)[:200]}.")


def read_preprint(row: Row, server: Source) -> Record | None:
    """None for a row with no DOI, date or version."""
    try:
        doi, posted, version = row["doi"].strip(), date.fromisoformat(row["date"].strip()), int(row["version"])
    except (KeyError, AttributeError, TypeError, ValueError):
        return None
    if not doi:
        return None
    title = clean_preprint_title(_text(row, "title")) or NO_TITLE
    return Record(
        id=doi,
        title=title,
        authors=_authors(_text(row, "authors")),
        abstract=clean_preprint_abstract(_text(row, "abstract")) or None,
        date=posted,
        server=server,
        doi=doi,
        url=f"https://www.{server}.org/content/{quote(doi)}v{version}",
        version=version,
        first_posted=posted if version == 1 else None,
        category=_text(row, "category").lower() or None,
        published_doi=find_doi(_text(row, "published")),
        withdrawn=_text(row, "type").lower() == "withdrawn" or title.startswith("WITHDRAWN"),
    )


def newest_versions(records: Iterable[Record]) -> list[Record]:
    """One record for each DOI. medRxiv repeats first versions under later dates; the earliest is the true one."""
    newest: dict[str, Record] = {}
    for record in sorted(records, key=lambda record: record.date):
        known = newest.setdefault(record.id.lower(), record)
        if (record.version or 0) > (known.version or 0):
            newest[record.id.lower()] = record.replace(first_posted=known.first_posted)
    return list(newest.values())


def read_publication(row: Row) -> tuple[str, Record] | None:
    """A preprint's DOI, and as much of its journal version as /pubs tells."""
    preprint, doi = _text(row, "preprint_doi"), find_doi(_text(row, "published_doi"))
    try:
        published = date.fromisoformat(_text(row, "published_date"))
    except ValueError:
        return None
    if not (preprint and doi):
        return None
    return preprint, Record(
        id=doi,
        title=clean_preprint_title(_text(row, "preprint_title")),
        authors=_authors(_text(row, "preprint_authors")),
        date=published,
        server="journal",
        journal=clean_line(_text(row, "published_journal")) or None,
        doi=doi,
        url=doi_url(doi),
        warnings=["Known from bioRxiv's link alone: the title and authors are the preprint's."],
    )


def read_awards(row: Row) -> list[str]:
    """The funders' names and ids have been wrong, so only the award numbers are used."""
    funders = row["funder"] if isinstance(row.get("funder"), list) else []
    awards = (award.strip() for f in funders if isinstance(f, dict) for award in _text(f, "award").split(";"))
    return list(dict.fromkeys(filter(None, awards)))


def _text(row: Row, key: str) -> str:
    value = row.get(key)
    return value.strip() if isinstance(value, str) and value.strip() != "NA" else ""


def _authors(text: str) -> list[str]:
    names = []
    for name in clean_line(text).split(";"):
        family, _, given = name.strip(" ,").rpartition(",")
        is_person = family and "," not in family and len(given.split()) <= 5
        names.append(f"{family.strip()} {initials_of(given)}".strip() if is_person else name.strip(" ,"))
    return list(filter(None, names))
