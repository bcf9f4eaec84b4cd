"""What a watchlist's readers have been told, and how far its sources have been covered."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pydantic import Field

from digest.model import Source
from digest.model.record import Model


class Coverage(Model):
    """As it stood after one digest."""

    through: dict[Source, dt.date] = Field(default_factory=dict)  # the last day fully received
    checked: dict[Source, dt.date] = Field(default_factory=dict)  # the last complete check for updates
    since: dict[str, dt.date] = Field(default_factory=dict)  # the first day to which a term or a source applies
    rules: str = ""  # a fingerprint of the watchlist that the digest was made from


class Told(NamedTuple):
    """One version of a paper, and what is no longer news about it. `paper` is the id of its first entry."""

    id: str
    paper: str
    facts: frozenset[str]


class Remembered(NamedTuple):
    id: str
    paper: str
    facts: frozenset[str]
    week: str  # when it was first reported
    doi: str | None
    published_doi: str | None
    lacks: str | None  # "abstract", or "record" if only a summary came


@dataclass(frozen=True)
class Memory:
    """The versions in the digests that count as received, by id in lower case."""

    versions: dict[str, Remembered] = field(default_factory=dict)

    def get(self, paper_id: str) -> Remembered | None:
        return self.versions.get(paper_id.lower())

    def named(self, identifier: str) -> list[Remembered]:
        """The versions with this id or DOI, and the preprints that were published under it."""
        return self._by_identifier.get(identifier.lower(), [])

    def of_paper(self, paper: str) -> list[Remembered]:
        return self._by_paper[paper]

    @cached_property
    def _by_identifier(self) -> dict[str, list[Remembered]]:
        index = defaultdict(list)
        for version in self.versions.values():
            for identifier in {name.lower() for name in (version.id, version.doi, version.published_doi) if name}:
                index[identifier].append(version)
        return index

    @cached_property
    def _by_paper(self) -> dict[str, list[Remembered]]:
        index = defaultdict(list)
        for version in self.versions.values():
            index[version.paper].append(version)
        return index
