"""Ask PubMed which of many known papers meet a condition, a thousand to a search."""

from collections.abc import Iterable
from datetime import date

from digest.errors import SourceError
from digest.model import Window
from digest.sources.pubmed.query import by_ids
from digest.sources.pubmed.records import batches
from digest.sources.pubmed.search import Searcher

IDS_PER_SEARCH = 1_000
EARLIEST, LATEST = date(1700, 1, 1), date(3000, 12, 31)
RETRACTED = '("Retracted Publication"[Publication Type] OR hasretractionin)'
HAS_NOTICE = f"({RETRACTED} OR hasexpressionofconcernin OR haserratumin)"


def among(searcher: Searcher, ids: Iterable[str], condition: str = "", revised_since: date | None = None) -> list[str]:
    """The PMIDs of those `ids` (PMID:123, or a DOI) that meet the condition. Raises SourceError."""
    window, fields = (Window(revised_since, LATEST), ["lr"]) if revised_since else (Window(EARLIEST, LATEST), ["crdt"])
    found: list[str] = []
    for batch in batches(sorted(set(ids)), IDS_PER_SEARCH):
        clause = f"{by_ids(batch)} AND {condition}" if condition else by_ids(batch)
        hits = searcher.search(clause, window, fields, cached=False)
        if hits.errors:
            raise SourceError(hits.errors[0])
        found += hits.pmids
    return found
