"""A weekly digest of new PubMed papers and bioRxiv/medRxiv preprints.

`__all__` is the whole public API. Each name is imported on first use, so that the command starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from digest.agents.citing import cite
    from digest.agents.digests import read_digest, run_digest, search_history
    from digest.agents.preprints import fetch_biorxiv_preprint, search_biorxiv
    from digest.agents.pubmed import fetch_pmc_fulltext, fetch_pubmed_articles, search_pubmed
    from digest.agents.review import literature_aggregator_agent
    from digest.agents.watchlists import edit_watchlist, list_watchlists, preview_watchlist, read_watchlist, why
    from digest.curation.link import dedupe
    from digest.curation.rank import rank
    from digest.errors import CitationError, DigestError, SourceError, UsageError
    from digest.literature.fetch import fetch_preprints, fetch_pubmed
    from digest.mirror.dlt_source import pubmed_source
    from digest.mirror.folder import sync
    from digest.model import Digest, Record
    from digest.render.formats import render_digest
    from digest.settings import Settings
    from digest.weekly.run import run
    from digest.workspace import Workspace

_HOMES = {
    "agents.citing": "cite",
    "agents.digests": "read_digest run_digest search_history",
    "agents.preprints": "fetch_biorxiv_preprint search_biorxiv",
    "agents.pubmed": "fetch_pmc_fulltext fetch_pubmed_articles search_pubmed",
    "agents.review": "literature_aggregator_agent",
    "agents.watchlists": "edit_watchlist list_watchlists preview_watchlist read_watchlist why",
    "curation.link": "dedupe",
    "curation.rank": "rank",
    "errors": "CitationError DigestError SourceError UsageError",
    "literature.fetch": "fetch_preprints fetch_pubmed",
    "mirror.dlt_source": "pubmed_source",
    "mirror.folder": "sync",
    "model": "Digest Record",
    "render.formats": "render_digest",
    "settings": "Settings",
    "weekly.run": "run",
    "workspace": "Workspace",
}

__all__ = [
    "CitationError",
    "Digest",
    "DigestError",
    "Record",
    "Settings",
    "SourceError",
    "UsageError",
    "Workspace",
    "cite",
    "dedupe",
    "edit_watchlist",
    "fetch_biorxiv_preprint",
    "fetch_pmc_fulltext",
    "fetch_preprints",
    "fetch_pubmed",
    "fetch_pubmed_articles",
    "list_watchlists",
    "literature_aggregator_agent",
    "preview_watchlist",
    "pubmed_source",
    "rank",
    "read_digest",
    "read_watchlist",
    "render_digest",
    "run",
    "run_digest",
    "search_biorxiv",
    "search_history",
    "search_pubmed",
    "sync",
    "why",
]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"digest.{module}"), name)
    raise AttributeError(f"module 'digest' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
