"""One source, one window: the first stage of a pipe."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Literal, get_args

from pydantic import Field

from digest.curation.match import Paper
from digest.curation.select import Selection
from digest.errors import SourceError, UsageError
from digest.model import Receipt, Result, Source, Window
from digest.model.window import as_day
from digest.sources.biorxiv.client import PREPRINT_SERVERS
from digest.sources.pubmed.topics import search_topic
from digest.watchlist.criteria import Criteria, Term, TermKind
from digest.watchlist.lint import preprint_limits, term_warnings
from digest.workspace import Workspace, using

DateField = Literal["pdat", "edat", "crdt", "mhda"]
LONGEST_PREPRINT_WINDOW = 366


class Fetch(Result):
    """A Result, with the figures of the one source that it came from."""

    server: Source
    window: Window
    fetched_total: int
    matched_total: int
    fetch_errors: list[str] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)


class PubMedFetch(Fetch):
    """`matched_total` is PubMed's count, and `fetched_total` the records received."""

    transport_used: Literal["eutils", "mcp"] = "eutils"
    query: str
    missing_pmids: list[str] = Field(default_factory=list)


class PreprintFetch(Fetch):
    """`fetched_total` counts the rows listed, and `matched_total` the preprints kept."""

    pages_fetched: int


def fetch_pubmed(
    date_from: date | str,
    date_to: date | str,
    keywords: Sequence[str] = (),
    *,
    mesh: Sequence[str] = (),
    authors: Sequence[str] = (),
    journals: Sequence[str] = (),
    query: str | None = None,
    date_field: DateField = "pdat",
    max_records: int = 1000,
    workspace: Workspace | None = None,
) -> PubMedFetch:
    """The PubMed papers of a window that match any of the terms. Raises SourceError if nothing could be had."""
    window = Window(as_day(date_from), as_day(date_to))
    topic = ad_hoc_topic(keywords=keywords, mesh=mesh, authors=authors, journals=journals, query=query or ())
    if date_field not in get_args(DateField) or max_records < 1:
        raise UsageError("The date field is one of pdat, edat, crdt and mhda, and the maximum is at least 1.")
    with using(workspace) as workspace:
        found = search_topic(workspace.searcher, topic, window, [date_field], limit=max_records)
        if found.errors and not found.pmids:
            raise SourceError(found.errors[0])
        fetched = workspace.fetcher.fetch(found.pmids[:max_records])
        warnings = [*_window_warnings(window, workspace.today), *term_warnings(topic.terms), *found.warnings]
    if fetched.outage and not fetched.records:
        raise SourceError(fetched.errors[0])

    selection = Selection()
    found.select({pmid: Paper(record) for pmid, record in fetched.records.items()}, selection)
    records, sure = list(selection.kept.values()), found.sure[0]
    matched = (sure.count or 0) + len({record.pmid for record in records} - set(sure.pmids))
    errors = [*found.errors, *fetched.errors]
    promised = max(len(found.pmids), *(hits.count or 0 for hits in found.searches))
    if promised > max_records:
        errors.append(
            f"The keywords are too broad: {promised:,} papers matched, and only {len(records):,} are here. "
            "Narrow the keywords or the dates, or raise --max."
        )
        warnings.append(errors[-1])
    warnings += [f"{record.id}: {warning}" for record in records for warning in record.warnings]
    receipt = Receipt(
        server="pubmed",
        window=window,
        expected=promised,
        received=len(fetched.records),
        matched=len(records),
        complete=not errors,
        errors=errors,
        warnings=[warning for warning in warnings if warning not in errors],
        date_fields=[date_field],
        queries=[hits.query for hits in found.searches],
    )
    return PubMedFetch(
        server="pubmed",
        window=window,
        query=sure.query,
        fetched_total=len(records),
        matched_total=matched,
        fetch_errors=errors,
        missing_pmids=[*fetched.failed, *fetched.unknown],
        warnings=warnings,
        complete=receipt.complete,
        sources=[receipt],
        records=records,
    )


def fetch_preprints(
    server: Literal["biorxiv", "medrxiv"],
    date_from: date | str,
    date_to: date | str,
    keywords: Sequence[str] = (),
    *,
    authors: Sequence[str] = (),
    query: str | None = None,
    workspace: Workspace | None = None,
) -> PreprintFetch:
    """The preprints posted in a window that match any of the terms. Raises SourceError if nothing could be had."""
    window, topic = (
        Window(as_day(date_from), as_day(date_to)),
        ad_hoc_topic(keywords=keywords, authors=authors, query=query or ()),
    )
    if server not in PREPRINT_SERVERS:
        raise UsageError(f"The server is biorxiv or medrxiv, not {server!r}.")
    if window.days > LONGEST_PREPRINT_WINDOW:
        raise UsageError(f"The window is over the limit of {LONGEST_PREPRINT_WINDOW} days. Split it.")
    selection = Selection()
    with using(workspace) as workspace:
        listing = workspace.biorxiv.listing(server, window)
        warnings = [*_window_warnings(window, workspace.today), *term_warnings(topic.terms), *preprint_limits(topic)]
    if listing.receipt.failed:
        raise SourceError(listing.errors[0])
    for record in listing.records:
        selection.offer(Paper(record), topic)
    return PreprintFetch(
        server=server,
        window=window,
        fetched_total=len(listing.versions),
        matched_total=len(selection.kept),
        pages_fetched=listing.pages,
        fetch_errors=listing.errors,
        warnings=warnings,
        complete=not listing.errors,
        sources=[listing.receipt.replace(matched=len(selection.kept), warnings=warnings)],
        records=list(selection.kept.values()),
    )


def ad_hoc_topic(**texts: str | Iterable[str]) -> Criteria:
    """A topic with no name, from arguments named as a watchlist's keys."""
    lists = {kind: [given] if isinstance(given, str) else given for kind, given in texts.items()}
    terms = [Term(kind, text.strip()) for kind in get_args(TermKind) for text in lists.get(kind, ())]
    if not terms:
        raise UsageError("Give at least one thing to search for, such as --keyword.")
    return Criteria("", tuple(dict.fromkeys(term.checked() for term in terms)))


def _window_warnings(window: Window, today: date) -> list[str]:
    return ["The window is not over, so papers may yet be added to it."] if window.end >= today else []
