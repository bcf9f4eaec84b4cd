"""Tell E-utilities' results from its failures, which often come with HTTP 200."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from digest.errors import SourceError
from digest.model import Record
from digest.model.ids import pubmed_url
from digest.model.record import NO_TITLE
from digest.sources.pubmed.dates import read_date
from digest.sources.pubmed.parse import without_references
from digest.sources.wire import RefusedError, unexpected
from digest.sources.xml import Element, parse_xml
from digest.text.fold import squeeze
from digest.text.markup import clean_line

_DIAGNOSTICS = {
    "phrasesnotfound": "PubMed does not know {}, and dropped it from the search.",
    "fieldsnotfound": "PubMed does not know the field {}.",
    "phrasesignored": "PubMed ignored {}.",
    "outputmessages": "PubMed says: {}",
}
_ROUTINE = ("No items found", "Restrictions achieved")


@dataclass
class SearchReply:
    count: int
    pmids: list[str]
    unindexed: list[str] = field(default_factory=list)  # quoted phrases that matched nothing
    warnings: list[str] = field(default_factory=list)


def read_search(status: int, body: bytes) -> SearchReply:
    result = _json(status, body).get("esearchresult")
    try:
        if error := result.get("ERROR"):  # type: ignore[union-attr]
            raise SourceError(f"could not search: {squeeze(str(error))[:200]}")
        return _search_reply(result)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise unexpected(status, body) from error


def _search_reply(result: Any) -> SearchReply:
    notes = (result.get("errorlist") or {}) | (result.get("warninglist") or {})
    warnings = [
        sentence.format(item)
        for key, sentence in _DIAGNOSTICS.items()
        for item in notes.get(key, [])
        if not item.startswith(_ROUTINE)
    ]
    warnings += [f"PubMed read {t['from']} as: {t['to']}" for t in result.get("translationset", [])]
    pmids = [str(int(pmid)) for pmid in result["idlist"]]
    unindexed = [str(phrase) for phrase in notes.get("quotedphrasesnotfound", [])]
    return SearchReply(int(result["count"]), pmids, unindexed, warnings)


def read_articles(status: int, body: bytes) -> list[Element]:
    return list(read_set("PubmedArticleSet", status, without_references(body)))


def read_set(root_tag: str, status: int, body: bytes) -> Element:
    root = parse_xml(body)
    if root is not None and status == 200 and root.tag == root_tag:
        return root
    _raise_if_refused(status, body)
    if root is not None and (error := root.findtext("ERROR")):
        raise SourceError(f"could not fetch: {squeeze(error)[:200]}")
    raise unexpected(status, body)


def read_summaries(status: int, body: bytes) -> dict[str, Record]:
    """The PMIDs that PubMed knows. A summary has no abstract."""
    result = _json(status, body).get("result")
    try:
        summaries = (result[pmid] for pmid in result["uids"])  # type: ignore[index]
        return {str(s["uid"]): record for s in summaries if "error" not in s and (record := _summary(s))}
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise unexpected(status, body) from error


def _summary(summary: dict[str, Any]) -> Record | None:
    ids = {item["idtype"]: item["value"] for item in summary.get("articleids", [])}
    history = {item["pubstatus"]: item["date"] for item in summary.get("history", [])}
    entered = read_date(history.get("entrez", ""))
    dates = (read_date(summary.get(key) or "") for key in ("epubdate", "pubdate", "sortpubdate"))
    if not (dated := next(filter(None, dates), entered)):
        return None
    return Record(
        id=f"PMID:{summary['uid']}",
        title=clean_line(summary.get("title") or summary.get("booktitle") or NO_TITLE),
        authors=[clean_line(author["name"]) for author in summary.get("authors", [])],
        date=dated[0],
        date_precision=dated[1],
        entered=entered[0] if entered else None,
        server="pubmed",
        url=pubmed_url(str(summary["uid"])),
        doi=ids.get("doi") or None,
        pmcid=ids.get("pmc") or None,
        journal=clean_line(summary.get("fulljournalname") or "") or None,
        journal_abbreviation=clean_line(summary.get("source") or "") or None,
        volume=summary.get("volume") or None,
        issue=summary.get("issue") or None,
        pages=summary.get("pages") or None,
        publication_types=summary.get("pubtype", []),
        summary_only=True,
        warnings=["PubMed would not serve the full record, so the abstract is missing."],
    )


def _json(status: int, body: bytes) -> dict[str, Any]:
    _raise_if_refused(status, body)
    try:
        answer = json.loads(body, strict=False)  # an error's text holds a raw newline
    except (ValueError, RecursionError) as error:
        if message := re.search(rb"<ERROR>([^<]{1,200})", body[:2000]):
            raise SourceError(f"answered: {squeeze(message[1].decode(errors='replace'))}") from error
        raise unexpected(status, body) from error
    if isinstance(answer, dict) and "error" in answer:
        raise SourceError(f"answered: {squeeze(str(answer['error']))[:200]}")
    if status != 200 or not isinstance(answer, dict):
        raise unexpected(status, body)
    return answer


def _raise_if_refused(status: int, body: bytes) -> None:
    if len(body) < 1000 and b'"API key invalid"' in body:
        raise RefusedError("refused the API key. Correct NCBI_API_KEY, or unset it.")
    if status == 414:
        raise RefusedError("refused the request as too long (HTTP 414).")
