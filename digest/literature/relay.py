"""PubMed through an agent's MCP connector: the queries to ask, and the answers that the agent hands back.

The connector drops what passes its limits without a word, so every count is reconciled here.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json

from digest.curation.match import Paper
from digest.curation.select import Selection
from digest.errors import UsageError
from digest.literature.fetch import PubMedFetch
from digest.model import Receipt, Record, Window
from digest.model.ids import pubmed_url
from digest.model.record import Model
from digest.sources.pubmed.dates import read_date
from digest.sources.pubmed.query import dated, topic_clause
from digest.text.fold import fold
from digest.text.markup import clean_line, clean_paragraphs
from digest.text.names import initials_of
from digest.watchlist.criteria import Criteria, Term

MOST_OPERATORS, MOST_WILDCARDS, MOST_RESULTS, MOST_RECORDS = 20, 5, 200, 20
RELAYED = "Relayed by a model through an MCP connector. It is fetched from NCBI before it can be cited."


class Queries(Model):
    """`query` is the whole search. `queries` is the same in parts, which the connector takes if `fits_connector`."""

    query: str
    queries: list[str]
    fits_connector: bool
    max_results: int = MOST_RESULTS
    pmids_per_request: int = MOST_RECORDS


@dataclass
class _Search:
    total: int | None = None
    pmids: dict[str, None] = field(default_factory=dict)


def connector_queries(topic: Criteria, window: Window, date_field: str) -> Queries:
    def query(terms: Iterable[Term]) -> str:
        return dated(topic_clause(topic.narrowed(list(terms))), window, [date_field])

    groups: list[list[Term]] = []
    for term in topic.terms:
        if groups and _fits(query([*groups[-1], term])):
            groups[-1].append(term)
        else:
            groups.append([term])
    parts = list(map(query, groups))
    return Queries(query=query(topic.terms), queries=parts, fits_connector=all(map(_fits, parts)))


def read_relayed(answers: Any, topic: Criteria, window: Window, date_field: str) -> PubMedFetch:
    """`answers` holds the connector's answers, in any order and at any depth."""
    plan = connector_queries(topic, window, date_field)
    searches: dict[str, _Search] = {}
    records: dict[str, Record] = {}
    for n, answer in enumerate(_answers(answers)):
        if "articles" in answer:
            records |= {record.id[5:]: record for record in map(_record, answer["articles"]) if record}
        if "pmids" in answer and "articles" not in answer:
            # With no query to go by, a search that has several pages is known by its total.
            is_page = len(answer["pmids"]) != _number(answer.get("total_count"))
            name = fold(str(answer.get("query") or "")) or f"{answer.get('total_count')} {'' if is_page else n}"
            search = searches.setdefault(name, _Search())
            search.total = _number(answer.get("total_count"))
            search.pmids |= dict.fromkeys(str(pmid) for pmid in map(_number, answer["pmids"]) if pmid)
    if not searches:
        raise UsageError("The file holds no answer of `search_articles`. Save each answer in it as it came, as JSON.")
    listed = list(dict.fromkeys(pmid for search in searches.values() for pmid in search.pmids))
    missing = [pmid for pmid in listed if pmid not in records]
    errors, warnings = _shortfalls(plan, searches, missing), [RELAYED]
    if strays := sorted(records.keys() - set(listed)):
        warnings.append(f"No search listed PMID {', '.join(strays)}, so they were left out.")
    selection = Selection()
    for pmid in filter(records.__contains__, listed):
        selection.admit(Paper(records[pmid]), topic)
    expected = len(listed) + sum(max((s.total or 0) - len(s.pmids), 0) for s in searches.values())
    receipt = Receipt(
        server="pubmed",
        window=window,
        expected=expected,
        received=len(selection.kept),
        matched=len(selection.kept),
        complete=not errors,
        errors=errors,
        warnings=warnings,
        date_fields=[date_field],
        queries=plan.queries,
    )
    return PubMedFetch(
        server="pubmed",
        transport_used="mcp",
        window=window,
        query=plan.query,
        fetched_total=len(selection.kept),
        matched_total=expected,
        fetch_errors=errors,
        missing_pmids=missing,
        warnings=warnings,
        complete=not errors,
        sources=[receipt],
        records=list(selection.kept.values()),
    )


def _fits(query: str) -> bool:
    return len(re.findall(r"\b(?:AND|OR|NOT)\b|[&|]", query)) <= MOST_OPERATORS and query.count("*") <= MOST_WILDCARDS


def _shortfalls(plan: Queries, searches: dict[str, _Search], missing: list[str]) -> list[str]:
    unanswered = [] if fold(plan.query) in searches else [q for q in plan.queries if fold(q) not in searches]
    unnamed = len(searches) - (len(plan.queries) - len(unanswered))
    errors = [f"There is no search answer for: {query}" for query in unanswered] if len(unanswered) > unnamed else []
    for search in searches.values():
        if search.total is None:
            errors.append("A search answer has no `total_count`, so it cannot be checked. Save it whole.")
        elif search.total != len(search.pmids):
            errors.append(
                f"A search found {search.total:,} papers but listed {len(search.pmids):,}. "
                "Ask for the rest with `retstart`, shorten the window, or use E-utilities."
            )
    if missing:
        errors.append(f"Still to ask `get_article_metadata` for, {MOST_RECORDS} at a time: {', '.join(missing)}.")
    return errors


def _answers(value: Any) -> Iterator[dict[str, Any]]:
    """An MCP result may wrap its JSON in a text block."""
    if isinstance(value, dict) and any(isinstance(value.get(key), list) for key in ("articles", "pmids")):
        yield {key: item for key, item in value.items() if isinstance(item, list) or key not in ("articles", "pmids")}
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _answers(item)
    elif isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(ValueError):
            yield from _answers(from_json(value))


def _record(article: Any) -> Record | None:
    """None for an article too damaged to use, which is then asked for again."""
    try:
        ids, published = article["identifiers"], article["publication_date"]
        journal, citation = article.get("journal") or {}, article.get("citation") or {}
        dated_as = read_date(" ".join(str(published.get(part) or "") for part in ("year", "month", "day")))
        if not (dated_as and (pmid := _number(ids["pmid"]))):
            return None
        return Record(
            id=f"PMID:{pmid}",
            title=clean_line(article["title"]),
            authors=list(filter(None, map(_name, article.get("authors") or []))),
            abstract=clean_paragraphs(article.get("abstract") or "") or None,
            date=dated_as[0],
            date_precision=dated_as[1],
            server="pubmed",
            url=pubmed_url(str(pmid)),
            doi=ids.get("doi") or article.get("doi") or None,
            pmcid=ids.get("pmc") or ids.get("pmcid") or None,
            journal=journal.get("title") or None,
            journal_abbreviation=journal.get("iso_abbreviation") or None,
            volume=str(citation.get("volume") or "") or None,
            issue=str(citation.get("issue") or "") or None,
            pages=str(citation.get("pages") or "") or None,
            publication_types=[kind for kind in article.get("article_types") or [] if isinstance(kind, str)],
            mesh_terms=[term for term in article.get("mesh_terms") or [] if isinstance(term, str)],
            relayed=True,
            warnings=[RELAYED],
        )
    except (AttributeError, KeyError, TypeError, ValueError):
        return None


def _name(author: dict[str, Any] | str) -> str:
    if isinstance(author, str):
        return clean_line(author)
    initials = author.get("initials") or initials_of(author.get("fore_name") or "")
    return clean_line(
        f"{author['last_name']} {initials}" if author.get("last_name") else author.get("collective_name") or ""
    )


def _number(value: Any) -> int | None:
    return int(value) if re.fullmatch("[0-9]{1,12}", str(value).strip()) else None
