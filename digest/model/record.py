"""One paper, in one shape for every source."""

import datetime as dt
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, computed_field

from digest.model.ref import ref_of

NO_TITLE = "[No title]"

Source = Literal["pubmed", "biorxiv", "medrxiv"]
Server = Literal[Source, "journal"]  # "journal": an article known only by its DOI, from bioRxiv's link to it
Precision = Literal["day", "month", "year"]
Arrival = Literal["new", "late", "backfile", "print", "revised"]
NoticeKind = Literal[
    "retraction_in",
    "retraction_of",
    "concern_in",
    "concern_for",
    "erratum_in",
    "erratum_for",
    "republished_in",
    "republished_from",
    "update_in",
    "update_of",
    "comment_on",
]

SERVER_NAMES = {"pubmed": "PubMed", "biorxiv": "bioRxiv", "medrxiv": "medRxiv", "journal": "Journal"}


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Section(Model):
    """A part of a structured abstract."""

    label: str | None = None
    text: str


class Notice(Model):
    """PubMed's link to another record: `…_in` stands on the affected paper, `…_of` and `…_for` on the notice."""

    kind: NoticeKind
    pmid: str | None = None
    doi: str | None = None
    citation: str = ""


class Record(Model):
    """A paper. `date` is always a full date; `date_precision` says how much of it the source gave."""

    id: str = Field(min_length=1)
    title: str
    authors: list[str] = Field(default_factory=list)
    abstract: str | None = None
    date: dt.date
    date_precision: Precision = "day"
    server: Server
    journal: str | None = None
    doi: str | None = None
    url: str
    matched_keywords: list[str] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)

    # Preprints
    version: int | None = None
    category: str | None = None
    published_doi: str | None = None
    first_posted: dt.date | None = None
    withdrawn: bool = False

    # PubMed
    status: str | None = None
    pmcid: str | None = None
    journal_abbreviation: str | None = None
    issn: str | None = None
    volume: str | None = None
    issue: str | None = None
    pages: str | None = None
    issue_year: int | None = None
    publication_types: list[str] = Field(default_factory=list)
    mesh_terms: list[str] = Field(default_factory=list)
    author_keywords: list[str] = Field(default_factory=list)
    abstract_sections: list[Section] = Field(default_factory=list)
    notices: list[Notice] = Field(default_factory=list)
    entered: dt.date | None = None
    revised: dt.date | None = None
    summary_only: bool = False  # from esummary, because PubMed would not serve the full record
    relayed: bool = False  # a model passed it on, so it is not yet fit to cite

    # Added by curation
    topics: list[str] = Field(default_factory=list)
    arrival: Arrival | None = None
    reasons: list[str] = Field(default_factory=list)
    also: list["Record"] = Field(default_factory=list)
    possibly_same: list[str] = Field(default_factory=list)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def ref(self) -> str:
        """What a draft cites it by, as `[@ref]`."""
        return ref_of(self.id)

    @property
    def pmid(self) -> str | None:
        return self.id.removeprefix("PMID:") if self.id.startswith("PMID:") else None

    @property
    def is_preprint(self) -> bool:
        return self.server in ("biorxiv", "medrxiv") or "Preprint" in self.publication_types

    @property
    def is_retracted(self) -> bool:
        return "Retracted Publication" in self.publication_types or bool(self.linked("retraction_in", "republished_in"))

    @property
    def venue(self) -> str:
        """The journal or the preprint server, as briefly as a citation names it."""
        return self.journal_abbreviation or self.journal or SERVER_NAMES[self.server]

    @property
    def versions(self) -> list["Record"]:
        return [self, *self.also]

    def linked(self, *kinds: NoticeKind) -> list[Notice]:
        return [notice for notice in self.notices if notice.kind in kinds]

    def json_as_served(self) -> str:
        """Without what any one watchlist made of it."""
        added = {"matched_keywords", "topics", "arrival", "reasons", "also", "possibly_same", "ref"}
        return self.model_dump_json(exclude=added, exclude_none=True)
