"""A digest: a week's new papers, and news of earlier ones."""

from typing import Literal

from pydantic import Field

from digest.model.record import Model, NoticeKind, Record
from digest.model.result import Receipt
from digest.model.window import Window

UpdateKind = Literal["retracted", "concern", "withdrawn", "corrected", "published", "revised"]  # gravest first
NOTICE_LINKS: dict[UpdateKind, tuple[NoticeKind, ...]] = {
    "retracted": ("retraction_in", "republished_in"),
    "concern": ("concern_in",),
    "corrected": ("erratum_in",),
}


class Update(Model):
    """News of `record`, which the reader already got. `related` is the journal article or the notice."""

    kind: UpdateKind
    id: str
    record: Record
    related: Record | None = None


class Note(Model):
    """An editor's note: Markdown whose citations are resolved, and the records they number."""

    text: str
    references: list[Record] = Field(default_factory=list)


class Digest(Model):
    """`sources` accounts for the new papers, `checks` for the search for updates."""

    watchlist: str
    name: str = ""
    week: str | None = None
    window: Window | None = None
    complete: bool = True
    remarks: list[str] = Field(default_factory=list)
    note: Note | None = None
    topics: list[str] = Field(default_factory=list)
    watched_authors: list[str] = Field(default_factory=list)
    sources: list[Receipt] = Field(default_factory=list)
    checks: list[Receipt] = Field(default_factory=list)
    entries: list[Record] = Field(default_factory=list)
    updates: list[Update] = Field(default_factory=list)

    @property
    def is_quiet(self) -> bool:
        return self.complete and not (self.entries or self.updates or self.note)
