"""What changed for a query since its last sync. Nothing here trusts the cache."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Literal, NamedTuple

from digest.errors import DigestError, SourceError, UsageError
from digest.literature.fulltext import pmc_article
from digest.mirror.document import Document, document
from digest.mirror.plan import VERSION, Known, Scope, State, Survey, plan
from digest.model import Record, Window
from digest.model.window import DAY, as_day
from digest.sources.pmc.parse import Article
from digest.sources.pubmed.ids import EARLIEST, RETRACTED
from digest.sources.pubmed.query import dated
from digest.sources.pubmed.records import BATCH, batches
from digest.text.fingerprint import fingerprint
from digest.watchlist.criteria import Term
from digest.watchlist.lint import term_warnings
from digest.workspace import Workspace

MOST_RECORDS = 50_000


class Change(NamedTuple):
    kind: Literal["added", "updated", "removed"]
    pmid: str
    document: Document | None = None
    reason: str = ""


def scope_of(query: str, since: date | str | None, full_text: bool) -> Scope:
    return Scope(
        query=Term("query", query.strip()).checked().text, since=as_day(since) if since else None, full_text=full_text
    )


@dataclass
class Sync:
    """Once `changes` has run to its end, and the outlet has applied them all, `state` is the one to save."""

    scope: Scope
    state: State
    workspace: Workspace
    max_records: int = MOST_RECORDS
    allow_shrink: bool = False
    warnings: list[str] = field(default_factory=list)
    incomplete: list[str] = field(default_factory=list)  # PMIDs that the next sync asks for again

    def changes(self) -> Iterator[Change]:
        """Removals come last, so that a sync which fails forgets nothing."""
        if self.state.version > VERSION:
            raise DigestError("The last sync was made by a newer litdigest. Upgrade to go on with it.")
        survey = self._survey()
        fetch, forget = plan(self.scope, self.state, survey, self.allow_shrink)
        known = {pmid: entry for pmid, entry in self.state.known.items() if pmid not in forget}
        for n, batch in enumerate(batches(fetch, BATCH)):
            fetched = self.workspace.fetcher.fetch(batch, max_age_days=0, quiet=True)
            if fetched.outage:
                raise SourceError(f"{fetched.outage} The sync stopped, and the next one takes it up.")
            for pmid in batch:
                record, old = fetched.records.get(pmid), known.get(pmid, Known("", None))
                article = self._article(record) if record else None
                if not record or record.summary_only or (old.has_full_text and self._has_pmc(record) and not article):
                    self.incomplete.append(pmid)
                    known[pmid] = old._replace(revised=None)
                    if not record or old.fingerprint:
                        continue
                made = None if record.is_retracted else document(record, article)
                known[pmid] = self._known(record, made, pmid in survey.with_concern)
                if made and known[pmid].fingerprint != old.fingerprint:
                    yield Change("updated" if old.fingerprint else "added", pmid, made)
                elif not made:
                    forget[pmid] = "was retracted"
            self.workspace.progress("PubMed records", n * BATCH + len(batch), len(fetch))
        for pmid, reason in sorted(forget.items()):
            if self.state.known.get(pmid, Known("", None)).fingerprint:
                yield Change("removed", pmid, reason=reason)
        if self.incomplete:
            self.warnings.append(
                f"PubMed would not serve PMID {', '.join(self.incomplete[:20])} in full. The next sync tries again."
            )
        self.state = State(scope=self.scope, synced=self.workspace.freshness.day_reached, known=known)

    def _survey(self) -> Survey:
        """The whole query is listed each time, which also finds what has begun or ceased to match."""
        clause, last_day = f"({self.scope.query})", self.workspace.today + DAY  # PubMed may be a day ahead
        entered = Window(self.scope.since or EARLIEST, last_day)
        first = self.workspace.eutils.search(dated(clause, entered, ["edat"]), limit=0)
        if first.count > self.max_records:
            raise UsageError(
                f"The query matches {first.count:,} papers, over the limit of {self.max_records:,}. Narrow it with "
                "more terms or a later --since (mindate), or raise the limit with --max (max_records)."
            )
        self.warnings += [*term_warnings([Term("query", self.scope.query)]), *first.warnings]
        self.warnings += [f"PubMed found nothing for {phrase}." for phrase in first.unindexed]
        listed = self._list(clause, entered, "edat")
        retracted = self._list(f"{clause} AND {RETRACTED}", entered, "edat")
        with_concern = self._list(f"{clause} AND hasexpressionofconcernin", entered, "edat")
        return Survey(listed, retracted, with_concern, self._revised(dated(clause, entered, ["edat"]), last_day))

    def _revised(self, clause: str, last_day: date) -> set[str]:
        """The overlap for US Eastern time lists revisions already seen, so those records are asked about apart."""
        if not self.state.synced:
            return set()
        overlap = self.state.synced - 2 * DAY
        starts = {pmid: max(overlap, entry.revised + DAY) for pmid, entry in self.state.known.items() if entry.revised}
        revised: set[str] = set()
        for start in sorted(day for day in set(starts.values()) if day <= last_day):
            revised |= {pmid for pmid in self._list(clause, Window(start, last_day), "lr") if starts.get(pmid) == start}
        return revised

    def _list(self, clause: str, window: Window, date_field: str) -> set[str]:
        hits = self.workspace.searcher.search(clause, window, [date_field], cached=False)
        if hits.errors:
            raise SourceError(f"{hits.errors[0]} Nothing was changed.")
        return set(hits.pmids)

    def _has_pmc(self, record: Record) -> bool:
        return bool(self.scope.full_text and record.pmcid and not record.is_retracted)

    def _article(self, record: Record) -> Article | None:
        return pmc_article(str(record.pmcid), self.workspace, 0) if self._has_pmc(record) else None

    def _known(self, record: Record, made: Document | None, has_concern: bool) -> Known:
        yesterday = self.workspace.freshness.day_reached - DAY
        revised = None if record.summary_only else record.revised or yesterday
        is_settled = bool(revised and revised < yesterday)
        return Known(
            fingerprint(made.text) if made else "", revised, has_concern, is_settled, bool(made and made.has_full_text)
        )
