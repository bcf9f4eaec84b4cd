"""A span of days, and the ISO weeks in it."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Self

from pydantic_core import core_schema

from digest.errors import UsageError

DAY = timedelta(days=1)
WEEK = timedelta(days=7)


@dataclass(frozen=True, order=True)
class Window:
    """Both ends are included. As text: `2026-05-04/2026-05-10`."""

    start: date
    end: date

    def __post_init__(self) -> None:
        if self.start > self.end:
            raise UsageError(f"The window starts on {self.start}, after its end on {self.end}. Swap the dates.")

    @classmethod
    def week_of(cls, day: date) -> Self:
        monday = day - day.weekday() * DAY
        return cls(monday, monday + 6 * DAY)

    @classmethod
    def last_full_week(cls, today: date) -> Self:
        return cls.week_of(today - WEEK)

    @classmethod
    def from_week(cls, name: str) -> Self:
        match = re.fullmatch(r"([12]\d{3})-?W(\d\d?)", name.strip().upper())
        try:
            if match:
                return cls.week_of(date.fromisocalendar(int(match[1]), int(match[2]), 1))
        except ValueError:
            pass
        raise UsageError(f"{name!r} is not an ISO week. Write it like 2026-W21.")

    @classmethod
    def parse(cls, text: str) -> Self:
        start, _, end = text.partition("/")
        return cls(parse_day(start), parse_day(end))

    @property
    def week(self) -> str:
        """The name of the ISO week in which the window ends."""
        year, number, _ = self.end.isocalendar()
        return f"{year}-W{number:02}"

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1

    def by_week(self) -> list["Window"]:
        first = Window.week_of(self.start).start
        mondays = (first + n * WEEK for n in range((self.end - first).days // 7 + 1))
        return [Window(max(monday, self.start), min(monday + 6 * DAY, self.end)) for monday in mondays]

    def by_day(self) -> list["Window"]:
        return [Window(self.start + n * DAY, self.start + n * DAY) for n in range(self.days)]

    def halves(self) -> tuple["Window", "Window"]:
        middle = self.start + self.days // 2 * DAY
        return Window(self.start, middle - DAY), Window(middle, self.end)

    def __contains__(self, day: date) -> bool:
        return self.start <= day <= self.end

    def __str__(self) -> str:
        return f"{self.start}/{self.end}"

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        from_text = core_schema.no_info_after_validator_function(cls.parse, core_schema.str_schema())
        return core_schema.json_or_python_schema(
            from_text,
            core_schema.union_schema([core_schema.is_instance_schema(cls), from_text]),
            serialization=core_schema.to_string_ser_schema(),
        )


def as_day(day: date | str) -> date:
    return parse_day(day) if isinstance(day, str) else date(day.year, day.month, day.day)


def parse_day(text: str) -> date:
    """Year first only: 01/02/2026 means different days in different countries."""
    match = re.fullmatch(r"([12]\d{3})[-/.](\d\d?)[-/.](\d\d?)", text.strip())
    try:
        if match:
            return date(*map(int, match.groups()))
    except ValueError:
        pass
    raise UsageError(f"{text!r} is not a date. Write the year first, like 2026-05-04.")
