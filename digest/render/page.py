"""Lay a digest out: what leads, what is shown in full, and what gets one line. Each paper stands once."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from digest.model import SERVER_NAMES, Digest, Record, Update

FEWEST_FOR_PICKS = 8
GRAVE = ("retracted", "concern", "withdrawn")
OLDER = ("backfile", "print")


class Room(NamedTuple):
    """How much a medium can hold. Past `lines` one-liners or updates, the page says how many more there are."""

    picks: int = 10
    full: int = 10
    lines: int | None = None
    bare: bool = False  # one-liners with the title alone

    @property
    def is_tight(self) -> bool:
        return self != Room()


@dataclass(frozen=True)
class TopicSection:
    name: str
    full: list[Record]
    brief: list[Record]
    picked: int
    elsewhere: int  # shown under an earlier topic that they also belong to
    unlisted: int

    @property
    def count(self) -> int:
        return len(self.full) + len(self.brief) + self.picked + self.elsewhere + self.unlisted

    @property
    def shown_above(self) -> str:
        places = {"among the top picks": self.picked, "under an earlier topic": self.elsewhere}
        return ", ".join(f"{number} {place}" for place, number in places.items() if number)


@dataclass(frozen=True)
class Page:
    failures: list[str]
    alerts: list[Update]
    picks: list[Record]
    sections: list[TopicSection]
    updates: list[Update]
    older: list[Record]
    unlisted: int
    room: Room


def lay_out(digest: Digest, room: Room = Room()) -> Page:  # noqa: B008 (a Room cannot change)
    current = [entry for entry in digest.entries if entry.arrival not in OLDER]
    worthy = [entry for entry in current if not (entry.is_retracted or entry.withdrawn)]
    picks = worthy[: min(room.picks, max(3, len(worthy) // 6))] if len(worthy) >= FEWEST_FOR_PICKS else []
    picked = {entry.id for entry in picks}

    by_topic: dict[str, list[Record]] = {topic: [] for topic in digest.topics}
    for entry in current:
        for topic in entry.topics or ["Papers"]:
            by_topic.setdefault(topic, []).append(entry)
    sections, shown = [], set(picked)
    for name, entries in by_topic.items():
        rest = [entry for entry in entries if entry.id not in shown]
        shown.update(entry.id for entry in rest)
        full, brief = rest[: room.full], rest[room.full :][: room.lines]
        on_top = sum(entry.id in picked for entry in entries)
        elsewhere, unlisted = len(entries) - len(rest) - on_top, len(rest) - len(full) - len(brief)
        sections.append(TopicSection(name, full, brief, on_top, elsewhere, unlisted))
    alerts = [update for update in digest.updates if update.kind in GRAVE][: room.lines]
    updates = [update for update in digest.updates if update.kind not in GRAVE][: room.lines]
    older = [entry for entry in digest.entries if entry.arrival in OLDER][: room.lines]
    unlisted = len(digest.entries) - len(current) - len(older) + len(digest.updates) - len(alerts) - len(updates)
    unlisted += sum(section.unlisted for section in sections)
    return Page(failures(digest), alerts, picks, sections, updates, older, unlisted, room)


def failures(digest: Digest) -> list[str]:
    lines = []
    for receipt in digest.sources:
        if not receipt.complete:
            share = f"{receipt.received:,} of {receipt.expected:,}" if receipt.expected else "only some of its"
            amount = f"{share} records" if receipt.received else "nothing"
            name, cause = SERVER_NAMES[receipt.server], "".join(receipt.errors[:1])
            lines.append(f"{name} delivered {amount}. {re.sub(f'^{name} ', 'It ', cause)}")
    if unchecked := [SERVER_NAMES[receipt.server] for receipt in digest.checks if not receipt.complete]:
        lines.append(f"{' and '.join(unchecked)} could not be checked for news of earlier papers.")
    return lines or ([] if digest.complete else ["Its input was marked as incomplete."])
