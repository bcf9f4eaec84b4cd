"""List every PMID that a query finds, past the ceiling of 9,999 for one search."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

from digest.errors import SourceError
from digest.model import Window
from digest.sources.cache import Cache
from digest.sources.freshness import Freshness
from digest.sources.pubmed.eutils import CEILING, Eutils
from digest.sources.pubmed.query import dated
from digest.sources.pubmed.replies import SearchReply
from digest.text.fingerprint import fingerprint

MOST_HITS = 200_000


@dataclass
class Hits:
    """`count` is what PubMed promised. If `pmids` has fewer and no limit was set, `errors` says why."""

    query: str
    count: int | None = None
    pmids: list[str] = field(default_factory=list)
    unindexed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class Searcher:
    def __init__(self, eutils: Eutils, cache: Cache, freshness: Freshness) -> None:
        self._eutils, self._cache, self._freshness = eutils, cache, freshness

    def search(
        self, clause: str, window: Window, fields: Sequence[str], *, limit: int | None = None, cached: bool = True
    ) -> Hits:
        """Never raises for a failing service: what was listed so far comes back, with `errors`.

        Without `cached`, the last answer is used only offline.
        """
        query = dated(clause, window, fields)
        key = f"search:{window.week}:{fingerprint(query)}"
        stored = self._cache.get(key)
        if stored and (self._freshness.trusts_listing(stored, window) if cached else self._freshness.offline):
            hits = Hits(**stored["hits"])
            if len(hits.pmids) >= min(hits.count or 0, limit or MOST_HITS):
                hits.pmids = hits.pmids[:limit]
                return hits
        hits = Hits(query)
        try:
            self._fill(hits, clause, window, fields, limit)
        except SourceError as error:
            hits.errors.append(str(error))
        if not hits.errors:
            self._cache.put({key: self._freshness.stamp() | {"hits": asdict(hits)}})
        return hits

    def _fill(self, hits: Hits, clause: str, window: Window, fields: Sequence[str], limit: int | None) -> None:
        first = self._eutils.search(hits.query, min(limit or CEILING, CEILING))
        hits.count, hits.unindexed, hits.warnings = first.count, first.unindexed, first.warnings
        wanted = min(first.count, limit or first.count)
        if wanted > MOST_HITS:
            raise SourceError(f"PubMed has {first.count:,} matches, over the limit of {MOST_HITS:,}. Narrow the terms.")
        found: dict[str, None] = dict.fromkeys(first.pmids)
        try:
            if wanted > CEILING:
                self._split(first, clause, window, fields, found, wanted)
        finally:
            hits.pmids = list(found)[:limit]
        if len(found) < wanted:
            raise SourceError(f"PubMed promised {first.count:,} PMIDs but listed {len(found):,}.")

    def _split(
        self,
        whole: SearchReply,
        clause: str,
        window: Window,
        fields: Sequence[str],
        found: dict[str, None],
        wanted: int,
    ) -> None:
        if window.days == 1:
            self._split_by_pmid(dated(clause, window, fields), sorted(map(int, whole.pmids)), (1, 10**12), found)
            return
        for half in reversed(window.halves()):  # newest first, in case a limit cuts the list
            part = self._eutils.search(dated(clause, half, fields))
            found |= dict.fromkeys(part.pmids)
            if part.count > CEILING and len(found) < wanted:
                self._split(part, clause, half, fields, found, wanted)

    def _split_by_pmid(self, query: str, sample: list[int], span: tuple[int, int], found: dict[str, None]) -> None:
        """For one day that is too full, such as the first of a month. The PMIDs already seen show where to cut."""
        low, high = span
        if not sample or not low <= sample[0] <= sample[-1] <= high or sample[0] == sample[-1]:
            return  # the range was ignored; the shortfall is reported
        cut = sample[0] if sample[0] > low else sample[len(sample) // 2]
        for part_span in ((low, cut - 1), (cut, high)):
            part = self._eutils.search(f"{query} AND ({part_span[0]}[uid] : {part_span[1]}[uid])")
            found |= dict.fromkeys(part.pmids)
            if part.count > CEILING:
                self._split_by_pmid(query, sorted(map(int, part.pmids)), part_span, found)
