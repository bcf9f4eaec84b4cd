"""List the preprints of a window, downloading only what the cache lacks."""

import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from digest.errors import SourceError, UsageError
from digest.installation import version
from digest.model import SERVER_NAMES, Receipt, Record, Source, Window
from digest.model.window import DAY
from digest.sources.biorxiv.pages import NO_POSTS, Pages, Rows, listing_path
from digest.sources.biorxiv.parse import Page, Row, newest_versions, read_page, read_preprint, read_publication
from digest.sources.cache import Cache
from digest.sources.freshness import Freshness
from digest.sources.progress import Progress
from digest.sources.wire import Wire
from digest.text.fingerprint import fingerprint

PREPRINT_SERVERS: tuple[Source, ...] = ("biorxiv", "medrxiv")
WORTH_CHECKING_BY_DAY = 14  # pages; a shorter week is as quickly listed again


@dataclass
class Listing:
    """Every version posted in a window, and how that compares with what was promised."""

    server: Source
    window: Window
    versions: list[Record] = field(default_factory=list)
    expected: int | None = None
    pages: int = 0
    errors: list[str] = field(default_factory=list)

    @property
    def records(self) -> list[Record]:
        return newest_versions(self.versions)

    @property
    def receipt(self) -> Receipt:
        return Receipt(
            server=self.server,
            window=self.window,
            expected=self.expected,
            received=len(self.versions),
            complete=not self.errors,
            errors=self.errors,
        )


class Biorxiv:
    def __init__(self, wire: Wire, cache: Cache, freshness: Freshness, progress: Progress) -> None:
        self._wire, self._cache, self._freshness, self._progress = wire, cache, freshness, progress

    def listing(self, server: Source, window: Window) -> Listing:
        """Never raises for a failing service."""
        if window.start > self._freshness.today:
            raise UsageError(f"The dates begin after today, {self._freshness.today}.")
        return joined(server, window, self.weeks(server, window.by_week()))

    def weeks(self, server: Source, weeks: list[Window]) -> dict[Window, Listing]:
        """A week that fails stops the asking, so that a dead service costs one wait. Cached weeks still count."""
        listings: dict[Window, Listing] = {}
        outage: list[str] = []
        for week in sorted(weeks, reverse=True):
            rows = self._rows(Pages(self._wire, self._progress, "details", server, week), outage)
            received, days = len(rows.rows), _by_day(rows.rows)
            rows.rows.clear()  # each day's rows are let go once they are read
            versions = [record for day in list(days) for record in self._read(days.pop(day), server)]
            is_behind = not listings and NO_POSTS in "".join(rows.errors)  # it may lack only the newest week
            is_down = rows.errors and (rows.total is None or len(rows.errors) > 1)
            if is_down and not (is_behind or self._freshness.offline):
                outage = rows.errors[:1]
            if unreadable := received - len(versions):
                rows.errors.append(f"{SERVER_NAMES[server]} sent {unreadable} rows without a DOI, date or version.")
            listings[week] = Listing(server, week, versions, rows.total, rows.pages, rows.errors)
        return listings

    def publications(self, server: Source, window: Window) -> tuple[dict[str, Record], Receipt]:
        """The journal versions published in a window, by preprint DOI in lower case. The cache serves only offline."""
        pages, key = Pages(self._wire, self._progress, "pubs", server, window), f"pubs:{server}:{window}"
        if self._freshness.offline and (stored := self._cache.get(key)) is not None:
            rows = Rows(stored, len(stored))
        else:
            try:
                rows = pages.all_rows(pages.page(may_be_empty=True))
            except SourceError as error:
                rows = Rows(errors=[str(error)])
            if not rows.errors:
                self._cache.put({key: rows.rows})
        links = {doi.lower(): article for doi, article in filter(None, map(read_publication, rows.rows))}
        receipt = Receipt(server=server, window=window, expected=rows.total, received=len(rows.rows))
        return links, receipt.replace(complete=not rows.errors, errors=rows.errors)

    def first_page(self, endpoint: str, server: Source, window: Window) -> Page:
        return self._wire.ask(listing_path(endpoint, server, window, 0), read_page, name=SERVER_NAMES[server])

    def look_up(self, doi: str) -> tuple[list[Record], list[Row]]:
        """Every version of one preprint, oldest first, and their rows. The DOI does not tell the server."""
        for server in PREPRINT_SERVERS:
            page = self._wire.ask(f"details/{server}/{quote(doi)}/na/json", read_page, name=SERVER_NAMES[server])
            if versions := [record for row in page.rows if (record := read_preprint(row, server))]:
                return sorted(versions, key=lambda record: (record.version, record.date)), page.rows
        return [], []

    def _read(self, rows: list[Row], server: Source) -> list[Record]:
        """Cleaning the markup is most of the work of a run from the cache, so its result is kept too."""
        key = f"read:{version()}:{server}:{fingerprint(json.dumps(rows))}"
        if stored := self._cache.get(key):
            return list(map(Record.model_validate_json, stored))
        records = [record for row in rows if (record := read_preprint(row, server))]
        self._cache.put({key: [record.json_as_served() for record in records]})
        return records

    def _rows(self, pages: Pages, outage: list[str]) -> Rows:
        week, stored = pages.window, None
        for held in (Window.week_of(week.start), week):
            stored = self._cache.get(f"details:{pages.server}:{held}")
            if stored and self._freshness.trusts_listing(stored, held):
                rows = [
                    row for row in stored["rows"] if held == week or f"{week.start}" <= row["date"] <= f"{week.end}"
                ]
                return Rows(rows, len(rows))
        if outage:
            return Rows(errors=list(outage))
        is_comparable = stored and not self._freshness.refresh and stored["day"] > f"{week.end}"
        try:
            listed = self._download(pages, stored["rows"] if stored and is_comparable else None)
        except SourceError as error:
            return Rows(errors=[str(error)])
        if not listed.errors and all(isinstance(row.get("date"), str) for row in listed.rows):
            self._cache.put({f"details:{pages.server}:{week}": self._freshness.stamp() | {"rows": listed.rows}})
        return listed

    def _download(self, pages: Pages, known: list[Row] | None) -> Rows:
        window, yesterday = pages.window, self._freshness.today - DAY
        past_week_start = min(window.end, yesterday) - 6 * DAY
        first = pages.page(may_be_empty=window.start > past_week_start)
        if not first.rows:  # a few days can be empty, but seven cannot: this raises if they are
            replace(pages, window=Window(past_week_start, window.end)).page()
            return Rows(total=0, pages=1)
        if known is not None and len(known) == first.total:
            return Rows(known, first.total, pages=1)
        if known and first.total > WORTH_CHECKING_BY_DAY * len(first.rows):
            patched = _changed_days_again(pages, known)
            if len(patched.rows) == first.total:
                return patched
        return pages.all_rows(first)


def joined(server: Source, window: Window, weeks: dict[Window, Listing]) -> Listing:
    parts = [weeks[week] for week in window.by_week()]
    totals = [part.expected for part in parts if part.expected is not None]
    return Listing(
        server,
        window,
        [record for part in parts for record in part.versions],
        sum(totals) if len(totals) == len(parts) else None,
        sum(part.pages for part in parts),
        list(dict.fromkeys(error for part in parts for error in part.errors)),
    )


def _by_day(rows: list[Row]) -> dict[str, list[Row]]:
    days = defaultdict(list)
    for row in rows:
        days[str(row.get("date"))].append(row)
    return days


def _changed_days_again(week: Pages, known: list[Row]) -> Rows:
    by_day = _by_day(known)

    def check(day: Window) -> tuple[Pages, Page]:
        pages = replace(week, window=day)
        return pages, pages.page(may_be_empty=True)

    with ThreadPoolExecutor(len(week.window.by_day())) as pool:
        firsts = list(pool.map(check, week.window.by_day()))
    whole = Rows(pages=1)
    for pages, first in firsts:
        held = by_day[f"{pages.window.start}"]
        day = Rows(held, pages=1) if len(held) == first.total else pages.all_rows(first)
        if day.errors:
            raise SourceError(day.errors[0])
        whole.rows += day.rows
        whole.pages += day.pages
    whole.total = len(whole.rows)
    return whole
