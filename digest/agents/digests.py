"""The tools for digests and the history. None sends mail."""

from typing import Annotated

from pydantic import Field

from digest.agents.arguments import Offset, PageSize
from digest.agents.shapes import Brief, next_offset
from digest.agents.tool import checked
from digest.agents.watchlists import Name, file_of
from digest.errors import DigestError, UsageError
from digest.history.store import open_history
from digest.literature.refs import remember
from digest.model import Digest, UpdateKind, Window
from digest.model.record import Model
from digest.render.page import failures
from digest.render.wording import news
from digest.text.gist import gist
from digest.weekly.job import Subscription
from digest.weekly.run import run
from digest.workspace import Workspace, using

Week = Annotated[str | None, Field(description="An ISO week, like 2026-W21. Default: the latest")]


class Entry(Brief):
    topics: list[str] = Field(default_factory=list)
    conclusion: str = ""


class UpdateBrief(Model):
    kind: UpdateKind
    paper: Brief
    detail: str = ""


class DigestPage(Model):
    """Best first. If `complete` is false, tell the user: `warnings` says what is missing."""

    week: str
    window: str
    complete: bool
    warnings: list[str] = Field(default_factory=list)
    total: int
    next_offset: int | None = None
    files: list[str] = Field(default_factory=list)
    updates: list[UpdateBrief] = Field(default_factory=list)
    entries: list[Entry]


class Remembered(Brief):
    digests: list[str]


class HistoryResults(Model):
    results: list[Remembered]


@checked
def run_digest(
    watchlist: Name,
    *,
    week: Week = None,
    note: Annotated[str | None, Field(description="An editor's note for the top: Markdown citing as [@ref]")] = None,
    workspace: Workspace | None = None,
) -> DigestPage:
    """Make a watchlist's digest for the last full week, and return its start. Sends no mail. Can take minutes."""
    with using(workspace) as workspace:
        out = workspace.settings.watchlists / "digests"
        [outcome] = run(file_of(watchlist, workspace), week=week, out=out, note=note, workspace=workspace)
        if not outcome.digest:
            raise (UsageError if outcome.is_usage_error else DigestError)(outcome.error)
        page = _page(outcome.digest, 0, 20, False, workspace)
    return page.replace(files=[str(file.resolve()) for file in outcome.files])


@checked
def read_digest(
    watchlist: Name,
    *,
    week: Week = None,
    max_results: PageSize = 20,
    offset: Offset = 0,
    include_abstracts: bool = False,
    workspace: Workspace | None = None,
) -> DigestPage:
    """A digest that was already made, a page at a time."""
    with using(workspace) as workspace:
        with open_history(workspace.settings.history_file, create=False) as history:
            ledger = history.ledger(Subscription.load(file_of(watchlist, workspace)).history_id)
            weeks = [edition.week for edition in ledger.editions()]
            digest = ledger.digest(Window.from_week(week).week if week else max(weeks, default=""))
        if not digest:
            raise UsageError(
                f"There is no such digest; run_digest makes one. Stored: {', '.join(weeks[-12:]) or 'none'}."
            )
        return _page(digest, offset, max_results, include_abstracts, workspace)


@checked
def search_history(
    query: Annotated[str, Field(description='Words, "phrases", AND, OR, NOT, wild*, [ti], [au]')],
    *,
    watchlist: Name | None = None,
    max_results: PageSize = 20,
    workspace: Workspace | None = None,
) -> HistoryResults:
    """Search the papers of all past digests."""
    with using(workspace) as workspace, open_history(workspace.settings.history_file, create=False) as history:
        within = Subscription.load(file_of(watchlist, workspace)).history_id if watchlist else None
        found = history.papers.search(query, within, max_results)
    return HistoryResults(results=[Remembered.of(record, digests=digests) for record, digests in found])


def _page(digest: Digest, offset: int, size: int, with_abstracts: bool, workspace: Workspace) -> DigestPage:
    entries, updates = digest.entries[offset : offset + size], [] if offset else digest.updates
    remember(entries, workspace)  # a standalone digest stored none
    return DigestPage(
        week=str(digest.week),
        window=str(digest.window),
        complete=digest.complete,
        warnings=[*failures(digest), *digest.remarks],
        total=len(digest.entries),
        next_offset=next_offset(offset, size, len(digest.entries)),
        updates=[
            UpdateBrief(kind=update.kind, paper=Brief.of(update.record), detail=news(update)) for update in updates
        ],
        entries=[
            Entry.of(
                entry, with_abstracts, topics=entry.topics, conclusion="" if with_abstracts else gist(entry.abstract)
            )
            for entry in entries
        ],
    )
