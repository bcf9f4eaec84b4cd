"""Papers as tools return them. A field at its default is left out."""

from typing import Any, Self

from pydantic import Field

from digest.model import Record
from digest.model.record import Model
from digest.render.wording import byline, flags
from digest.text.dates import published_iso


class Brief(Model):
    """Cite it as [@ref]."""

    ref: str
    id: str
    title: str
    authors: str = ""
    venue: str
    date: str
    flags: list[str] = Field(default_factory=list)
    pmcid: str | None = None
    abstract: str | None = None

    @classmethod
    def of(cls, record: Record, with_abstract: bool = False, **more: Any) -> Self:
        values = {
            "ref": record.ref,
            "id": record.id,
            "title": record.title,
            "authors": byline(record),
            "venue": record.venue,
            "date": published_iso(record),
            "flags": [flag.label for flag in flags(record)],
            "pmcid": record.pmcid,
            "abstract": record.abstract if with_abstract else None,
        }
        return cls.model_validate(values | more)


class FullArticle(Brief):
    doi: str | None = None
    publication_types: list[str] = Field(default_factory=list)
    mesh_terms: list[str] = Field(default_factory=list)
    keywords: list[str] = Field(default_factory=list)
    notices: list[str] = Field(default_factory=list)
    affiliations: list[str] = Field(default_factory=list)
    grants: list[str] = Field(default_factory=list)

    @classmethod
    def in_full(cls, record: Record, **more: Any) -> Self:
        return cls.of(
            record,
            True,
            authors=", ".join(record.authors),
            doi=record.doi,
            publication_types=record.publication_types,
            mesh_terms=record.mesh_terms,
            keywords=record.author_keywords,
            notices=[f"{notice.kind.replace('_', ' ')}: {notice.citation}" for notice in record.notices],
            **more,
        )


class Results(Model):
    """Pass `next_offset` as `offset` for more. If `complete` is false, `warnings` says what is missing."""

    total: int
    complete: bool
    next_offset: int | None = None
    warnings: list[str] = Field(default_factory=list)
    results: list[Brief]


def next_offset(offset: int, page_size: int, total: int) -> int | None:
    return offset + page_size if offset + page_size < total else None
