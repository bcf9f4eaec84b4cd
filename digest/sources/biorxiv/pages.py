"""Walk a paged listing of the bioRxiv API, whatever its page size, and reconcile it with its total."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from digest.errors import SourceError
from digest.model import SERVER_NAMES, Source, Window
from digest.sources.biorxiv.parse import Page, Row, read_page
from digest.sources.progress import Progress
from digest.sources.wire import IN_FLIGHT, Wire

MOST_ROWS = 100_000
NO_POSTS = 'said "no posts found"'


@dataclass
class Rows:
    rows: list[Row] = field(default_factory=list)
    total: int | None = None
    pages: int = 0
    errors: list[str] = field(default_factory=list)


def listing_path(endpoint: str, server: Source, window: Window, cursor: int) -> str:
    return f"{endpoint}/{server}/{window}/{cursor}{'/json' if endpoint == 'details' else ''}"


@dataclass(frozen=True)
class Pages:
    wire: Wire
    progress: Progress
    endpoint: str
    server: Source
    window: Window

    def page(self, cursor: int = 0, may_be_empty: bool = False) -> Page:
        def read(status: int, body: bytes) -> Page:
            page = read_page(status, body)
            is_wrong_word = self.endpoint == "pubs" and page.said == "no posts found"  # its own is "no articles"
            if not page.rows and (page.total or is_wrong_word or not may_be_empty):
                raise SourceError(f"{NO_POSTS} for {self.window}, where there must be some: an outage.")
            if page.total > MOST_ROWS:
                raise SourceError(f"promised {page.total:,} rows, over the limit of {MOST_ROWS:,}.")
            return page

        return self.wire.ask(listing_path(self.endpoint, self.server, self.window, cursor), read, name=self.name)

    @property
    def name(self) -> str:
        return SERVER_NAMES[self.server]

    def all_rows(self, first: Page) -> Rows:
        """Rows added meanwhile shift the later pages, so a listing whose total moved is walked once more."""
        rows, moved = self._walk(first)
        if moved and not rows.errors:
            pages = rows.pages
            rows, moved = self._walk(self.page())
            rows.pages += pages
        if moved:
            rows.errors.append(f"{self.name}'s listing of {self.window} kept changing while it was read.")
        if len(rows.rows) != rows.total:
            rows.errors.append(
                f"{self.name} promised {rows.total:,} rows for {self.window} but sent {len(rows.rows):,}."
            )
        return rows

    def _walk(self, first: Page) -> tuple[Rows, bool]:
        size, pages, errors, stop = len(first.rows), {0: first}, [], threading.Event()

        def fill(cursor: int) -> None:
            end = min(cursor + size, first.total)
            while cursor < end and not stop.is_set():  # a short page leaves a gap to go back for
                try:
                    page = self.page(cursor)
                except SourceError as error:
                    errors.append(str(error))
                    stop.set()
                    return
                pages[cursor] = Page(page.rows[: end - cursor], page.total)
                cursor += len(page.rows)
                self.progress(f"{self.name} {self.endpoint}", min(len(pages) * size, first.total), first.total)

        with ThreadPoolExecutor(IN_FLIGHT) as pool:
            try:
                list(pool.map(fill, range(size, first.total, size or 1)))
            finally:
                stop.set()
        rows = [row for cursor in sorted(pages) for row in pages[cursor].rows]
        moved = any(page.total != first.total for page in pages.values())
        return Rows(rows, first.total, len(pages), errors[:1]), moved
