"""PubMed and bioRxiv in miniature, as a handler for `httpx.MockTransport`. Only what came before `today` is there."""

from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import parse_qsl

import httpx
from lxml import etree

from digest.curation.match import Paper, evaluate
from digest.demo.articles import Article, as_xml
from digest.model.window import Window, parse_day
from digest.sources.clock import Clock
from digest.sources.pubmed.parse import read_record
from digest.text.fold import fold
from digest.watchlist.query import Clause, Group, parse_query

PAGE_SIZE = 30
_HAS = {"hasretractionin": "retraction_in", "hasexpressionofconcernin": "concern_in", "haserratumin": "erratum_in"}


class SkippingClock(Clock):
    """Waiting takes no time."""

    skipped = 0.0

    def now(self) -> float:
        return super().now() + self.skipped

    def sleep(self, seconds: float) -> None:
        self.skipped += seconds


@dataclass
class Services:
    """A preprint is a row of /details, with `published_on` and `journal` if a journal has taken it."""

    articles: list[Article]
    preprints: list[dict[str, Any]]
    today: date

    def __call__(self, request: httpx.Request) -> httpx.Response:
        if request.method == "GET":
            endpoint, server, *rest = request.url.path.strip("/").removesuffix("/json").split("/")
            return httpx.Response(200, json=self._listing(endpoint, server, rest))
        form = dict(parse_qsl(request.content.decode()))
        visible = {str(article["pmid"]): article for article in self.articles if article["entered"] < self.today}
        if request.url.path.endswith("esearch.fcgi"):
            query, start = parse_query(form["term"]), int(form.get("retstart", 0))
            pmids = [pmid for pmid, article in visible.items() if _matches(query, self._paper(article))]
            page = pmids[start : start + int(form.get("retmax", 20))]
            return httpx.Response(200, json={"esearchresult": {"count": str(len(pmids)), "idlist": page}})
        asked = [visible[pmid] for pmid in form["id"].split(",") if pmid in visible]
        if request.url.path.endswith("esummary.fcgi"):
            summaries = {
                str(a["pmid"]): {"uid": a["pmid"], "title": a["title"], "pubdate": str(a["entered"])} for a in asked
            }
            return httpx.Response(200, json={"result": {"uids": list(summaries), **summaries}})
        found = etree.Element("PubmedArticleSet")
        found.extend(as_xml(article, self.today) for article in asked)
        return httpx.Response(200, content=etree.tostring(found))

    def _paper(self, article: Article) -> Paper:
        record = read_record(as_xml(article, self.today))
        assert record
        return Paper(record)

    def _listing(self, endpoint: str, server: str, path: list[str]) -> dict[str, Any]:
        rows = [self._row(row) for row in self.preprints if row["server"] == server and row["date"] < self.today]
        if path[-1] == "na":
            rows, cursor = [row for row in rows if row["doi"] == "/".join(path[:-1])], 0
        else:
            key, cursor = "date" if endpoint == "details" else "published_date", int(path[2])
            rows = [row for row in rows if path[0] <= row.get(key, "") <= path[1]]
        nothing = "no posts found" if endpoint == "details" else "no articles found"
        status = {"status": "ok", "total": str(len(rows))} if rows[cursor:] else {"status": nothing}
        return {"messages": [status], "collection": rows[cursor : cursor + PAGE_SIZE]}

    def _row(self, preprint: dict[str, Any]) -> dict[str, str]:
        """With the keys of /pubs too, once it is published."""
        row = {"version": "1"} | {key: str(value) for key, value in preprint.items()}
        if preprint.get("published_on", date.max) >= self.today:
            return row | {"published": "NA"}
        link = {
            "published_doi": row["published"],
            "published_date": row["published_on"],
            "published_journal": row["journal"],
        }
        return row | link | {f"preprint_{key}": row[key] for key in ("doi", "title", "authors")}


def _matches(node: Group | Clause, paper: Paper) -> bool:
    if isinstance(node, Clause):
        return _holds(node, paper)
    result = True
    for operator, operand in node.steps:
        if result != (operator == "OR"):  # otherwise it is decided
            result = _matches(operand, paper) != (operator == "NOT")
    return result


def _holds(clause: Clause, paper: Paper) -> bool:
    record = paper.record
    if clause.tag in ("dp", "crdt", "edat", "mhda", "lr"):
        day = {"dp": record.date, "lr": record.revised}.get(clause.tag, record.entered)
        start, end = (parse_day(end) if end[0] in "12" else date.max for end in clause.text.split(":"))
        return day is not None and day in Window(start, end)
    if clause.text in _HAS:
        return any(notice.kind == _HAS[clause.text] for notice in record.notices)
    fields = {"pmid": [record.pmid], "aid": [record.doi], "pt": record.publication_types, "mh": record.mesh_terms}
    if clause.tag in fields:
        return fold(clause.text) in (fold(value or "") for value in fields[clause.tag])  # type: ignore[attr-defined]
    return bool(evaluate(Group((("AND", clause),)), paper))
