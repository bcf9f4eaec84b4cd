"""Records together with the proof of how complete they are."""

from pydantic import Field

from digest.model.record import Model, Record, Source
from digest.model.window import Window


class Receipt(Model):
    """What one source promised and delivered. `expected` is null when it never said."""

    server: Source
    window: Window | None = None
    expected: int | None = None
    received: int = 0
    matched: int = 0
    excluded: int = 0
    already_reported: int = 0
    complete: bool = True
    errors: list[str] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)
    date_fields: list[str] = Field(default_factory=list)
    queries: list[str] = Field(default_factory=list)

    @property
    def failed(self) -> bool:
        return not self.complete and self.received <= self.already_reported


class Result(Model):
    """What one stage hands to the next."""

    complete: bool = True
    sources: list[Receipt] = Field(default_factory=list)
    records: list[Record] = Field(default_factory=list)
