"""Dates as readers see them, whatever the machine's locale, and never with an invented day."""

from datetime import date

from digest.model import Record, Window

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def day(when: date) -> str:
    return f"{when.day} {MONTHS[when.month - 1]} {when.year}"


def published(record: Record) -> str:
    return " ".join(day(record.date).split()[-_parts(record) :])


def published_iso(record: Record) -> str:
    """`2026-05-07`, `2026-05` or `2026`."""
    return "-".join(record.date.isoformat().split("-")[: _parts(record)])


def span(window: Window) -> str:
    start, end = window.start, window.end
    if start == end:
        return day(end)
    if (start.year, start.month) == (end.year, end.month):
        return f"{start.day}–{day(end)}"
    return f"{day(start).removesuffix(f' {end.year}')} – {day(end)}"


def _parts(record: Record) -> int:
    return ("year", "month", "day").index(record.date_precision) + 1
