"""All that the library needs from the outside: settings, the date, the network and the disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import TYPE_CHECKING, Self

from digest.errors import UsageError
from digest.model.window import as_day
from digest.settings import Settings
from digest.sources.biorxiv.client import Biorxiv
from digest.sources.cache import Cache
from digest.sources.clock import Clock
from digest.sources.freshness import Freshness
from digest.sources.pacing import Pacer
from digest.sources.progress import Progress, no_progress
from digest.sources.pubmed.eutils import GAP, GAP_WITH_KEY, Eutils
from digest.sources.pubmed.records import Fetcher
from digest.sources.pubmed.search import Searcher
from digest.sources.wire import Wire

if TYPE_CHECKING:
    import httpx


class Workspace:
    """Pass one to any function to set its date, settings or transport. Threads may share it.

    Its arguments, `settings`, `today` and `close` are public; its other attributes are not.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        today: date | str | None = None,
        transport: "httpx.BaseTransport | None" = None,
        refresh: bool = False,
        offline: bool = False,
        clock: Clock | None = None,
        progress: Progress = no_progress,
    ) -> None:
        if refresh and offline:
            raise UsageError("--refresh needs the network, and --offline forbids it. Choose one.")
        self.settings = settings = settings or Settings.load()
        self.progress = progress
        self.clock = clock = clock or Clock()
        self.freshness = freshness = Freshness(None if today is None else as_day(today), clock, refresh, offline)
        self.cache = cache = Cache(settings.cache_folder, settings.cache_mb)

        def wire(service: str, url: str, gap: float) -> Wire:
            pacer = Pacer(cache, clock, service, gap)
            return Wire(url, pacer, clock, transport=transport, offline=offline, secret=settings.ncbi_api_key)

        self._ncbi = wire("ncbi", settings.eutils_url, GAP_WITH_KEY if settings.ncbi_api_key else GAP)
        self._biorxiv = wire("biorxiv", settings.biorxiv_url, 0)
        self.eutils = Eutils(self._ncbi, settings)
        self.searcher = Searcher(self.eutils, cache, freshness)
        self.fetcher = Fetcher(self.eutils, cache, freshness, progress)
        self.biorxiv = Biorxiv(self._biorxiv, cache, freshness, progress)

    @property
    def today(self) -> date:
        return self.freshness.today

    def close(self) -> None:
        self._ncbi.close()
        self._biorxiv.close()
        self.cache.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def using(workspace: Workspace | None) -> Iterator[Workspace]:
    """The caller's workspace, or else the user's own for the length of one call."""
    if workspace is not None:
        yield workspace
    else:
        with Workspace() as own:
            yield own
