"""Fetch records by PMID, accounting for every one, and telling a bad record from an outage."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from lxml import etree

from digest.errors import SourceError
from digest.installation import version
from digest.model import Record
from digest.sources.cache import Cache
from digest.sources.freshness import Freshness
from digest.sources.progress import Progress, no_progress
from digest.sources.pubmed.eutils import Eutils
from digest.sources.pubmed.parse import read_record
from digest.sources.wire import PATIENCE, SILENCE, RefusedError, SilenceError
from digest.sources.xml import Element, parse_xml

BATCH = 100
PROBE = "1"  # PubMed's first record: any well-formed answer about it shows that the service is up


@dataclass
class Fetched:
    """Each PMID asked for is in `records`, in `unknown` (PubMed has no such record) or in `failed`."""

    records: dict[str, Record] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    outage: str | None = None
    aged: list[str] = field(default_factory=list)  # among `records`, those that the cache has from an earlier day

    def withhold(self, pmids: list[str], outage: str) -> None:
        self.failed += [pmid for pmid in pmids if self.records.pop(pmid, None)]
        self.outage = outage

    @property
    def errors(self) -> list[str]:
        """For PMIDs that a search has just listed, an unknown one is a failure too."""
        errors = [f"{self.outage} Not received: {_listed(self.failed)}."] if self.failed else []
        return errors + ([f"PubMed listed but would not serve {_listed(self.unknown)}."] if self.unknown else [])


class Fetcher:
    def __init__(self, eutils: Eutils, cache: Cache, freshness: Freshness, progress: Progress) -> None:
        self._eutils, self._cache, self._freshness, self._progress = eutils, cache, freshness, progress

    def fetch(
        self, pmids: Iterable[str], *, max_age_days: int | None = None, outage: str | None = None, quiet: bool = False
    ) -> Fetched:
        """Never raises for a failing service. A `max_age_days` of 0 does not trust the cache.

        With an `outage` already known, only the cache is read.
        """
        wanted, fetched = list(dict.fromkeys(pmids)), Fetched()
        progress = no_progress if quiet else self._progress
        for pmid in wanted:
            stored = self._cache.get(f"pmid:{pmid}")
            if stored and self._freshness.trusts_record(stored, max_age_days) and (record := _stored_record(stored)):
                fetched.records[pmid] = record
                fetched.aged += [] if self._freshness.trusts_record(stored, 1) else [pmid]
        try:
            for batch in batches([pmid for pmid in wanted if pmid not in fetched.records], BATCH):
                if outage:
                    raise SourceError(outage)
                progress("PubMed records", len(fetched.records), len(wanted))
                self._download(batch, fetched)
                self._fall_back([pmid for pmid in batch if pmid not in fetched.records], fetched)
                progress("PubMed records", len(fetched.records), len(wanted))
        except SourceError as error:
            settled = {*fetched.records, *fetched.unknown}
            fetched.outage, fetched.failed = str(error), [pmid for pmid in wanted if pmid not in settled]
        fetched.records = {pmid: fetched.records[pmid] for pmid in wanted if pmid in fetched.records}
        return fetched

    def cached_xml(self, pmid: str) -> Element | None:
        stored = self._cache.get(f"pmid:{pmid}")
        return parse_xml(stored["xml"].encode()) if stored else None

    def _download(self, batch: Sequence[str], fetched: Fetched) -> None:
        """Both halves are tried before either is halved, so one bad record never fails three requests in a row."""
        parts, silences = deque([batch]), 0
        while parts:
            part = parts.popleft()
            try:
                elements = self._eutils.fetch(part, attempts=1 if len(part) > 1 else 3, patience=SILENCE)
            except RefusedError:
                raise
            except SourceError as error:
                silences += isinstance(error, SilenceError)
                if silences == 3:
                    raise
                self._eutils.fetch([PROBE], patience=PATIENCE - SILENCE)
                parts += [part[: len(part) // 2], part[len(part) // 2 :]] if len(part) > 1 else []
            else:
                silences = 0
                self._keep(elements, part, fetched)

    def _keep(self, elements: list[Element], batch: Sequence[str], fetched: Fetched) -> None:
        stamp, raw = self._freshness.stamp(), {}
        for element in elements:
            if (record := read_record(element)) and record.pmid and record.pmid in batch:
                fetched.records[record.pmid] = record
                xml, read = etree.tostring(element, encoding=str, with_tail=False), record.json_as_served()
                raw[f"pmid:{record.pmid}"] = stamp | {"xml": xml, version(): read}
        self._cache.put(raw)

    def _fall_back(self, pmids: list[str], fetched: Fetched) -> None:
        """efetch omits a record without a word, whether it is deleted or only troublesome."""
        if pmids:
            summaries = self._eutils.summaries(pmids)
            fetched.records |= {pmid: summaries[pmid] for pmid in pmids if pmid in summaries}
            fetched.unknown += [pmid for pmid in pmids if pmid not in summaries]


def _stored_record(stored: dict[str, Any]) -> Record | None:
    """The record lies beside the XML, which is read again only by another version of litdigest."""
    if record := stored.get(version()):
        return Record.model_validate_json(record)
    return None if (element := parse_xml(stored["xml"].encode())) is None else read_record(element)


def batches(items: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _listed(pmids: list[str]) -> str:
    return f"PMID {', '.join(pmids[:10])}" + (f" and {len(pmids) - 10:,} more" if len(pmids) > 10 else "")
