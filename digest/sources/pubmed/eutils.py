"""The E-utilities endpoints."""

import logging
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, TypeVar

from digest.errors import SourceError
from digest.model import Record
from digest.settings import Settings
from digest.sources.pubmed.replies import SearchReply, read_articles, read_search, read_set, read_summaries
from digest.sources.wire import Wire
from digest.sources.xml import Element

log = logging.getLogger(__name__)
T = TypeVar("T")
GAP, GAP_WITH_KEY = 0.4, 0.12  # NCBI allows 3 and 10 requests a second
CEILING = 9_999


class Eutils:
    def __init__(self, wire: Wire, settings: Settings) -> None:
        self._wire = wire
        identity = {"tool": "litdigest", "email": settings.ncbi_email, "api_key": settings.ncbi_api_key}
        self._identity = {name: value for name, value in identity.items() if value}

    def search(self, query: str, limit: int = CEILING, offset: int = 0, sort: str | None = None) -> SearchReply:
        form = {"term": query, "retmode": "json", "retmax": str(limit), "retstart": str(offset)}
        return self._post("esearch", read_search, form | ({"sort": sort} if sort else {}))

    def is_up(self) -> bool:
        """After a search has failed: was it the service, or only that query?"""
        try:
            self._post("esearch", read_search, {"term": "1[uid]", "retmode": "json"}, attempts=3, patience=5)
        except SourceError:
            return False
        return True

    def fetch(self, pmids: Sequence[str], **retries: Any) -> list[Element]:
        return self._post("efetch", read_articles, {"id": ",".join(pmids), "retmode": "xml"}, **retries)

    def summaries(self, pmids: Sequence[str]) -> dict[str, Record]:
        return self._post("esummary", read_summaries, {"id": ",".join(pmids), "retmode": "json"})

    def fetch_pmc(self, pmcid: str) -> Element:
        return self._post("efetch", partial(read_set, "pmc-articleset"), {"db": "pmc", "id": pmcid, "retmode": "xml"})

    def _post(self, endpoint: str, read: Callable[[int, bytes], T], form: dict[str, str], **retries: Any) -> T:
        if "api_key" not in self._identity and not self._wire.offline:
            _mention_key()
        # In a POST body, the key stays out of httpx's logs and errors, and long queries fit.
        form = {"db": "pubmed"} | form | self._identity
        return self._wire.ask(f"{endpoint}.fcgi", read, form, name="PubMed", **retries)


@cache
def _mention_key() -> None:
    log.info("PubMed is asked at most 3 times a second. A free NCBI_API_KEY raises that to 10.")
