"""Decide which days to search, from what earlier digests covered."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from digest.history.memory import Coverage
from digest.model import SERVER_NAMES, Receipt, Source, Window
from digest.model.window import DAY, WEEK
from digest.text.dates import span
from digest.text.fingerprint import fingerprint
from digest.watchlist.criteria import Criteria, Term
from digest.watchlist.phrase import phrase
from digest.watchlist.schema import Watchlist

LOOK_BACK = WEEK


@dataclass(frozen=True)
class Plan:
    """`opens` is the day after the last digest received. `before.since` is already that of today's watchlist."""

    week: Window
    opens: date
    sources: tuple[Source, ...]
    before: Coverage

    @property
    def window(self) -> Window:
        return Window(min(map(self.due_from, self.sources)), self.week.end)

    def due_from(self, source: Source) -> date:
        through = self.before.through.get(source)
        return through + DAY if through else self.before.since[source]

    def searched(self, source: Source) -> Window:
        return Window(max(self.due_from(source) - LOOK_BACK, self.before.since[source]), self.week.end)

    def parts(self, topic: Criteria, source: Source) -> list[tuple[Criteria, Window]]:
        """A topic's terms by the days that they apply to: a new term does not look back."""
        by_start = defaultdict(list)
        for term in topic.terms:
            by_start[max(self.searched(source).start, self.before.since[term.key])].append(term)
        return [(topic.narrowed(terms), Window(start, self.week.end)) for start, terms in by_start.items()]

    def checked(self, source: Source) -> date:
        """Updates may have been missed from this day on."""
        return self.before.checked.get(source) or self.before.since.get(source, self.opens)

    def after(self, sources: Iterable[Receipt], checks: Iterable[Receipt], today: date) -> Coverage:
        """Coverage advances only over what was fully received."""
        failed_checks = {receipt.server for receipt in checks if not receipt.complete}
        return self.before.replace(
            through=self.before.through | {receipt.server: self.week.end for receipt in sources if receipt.complete},
            checked={source: self.checked(source) if source in failed_checks else today for source in self.sources},
        )

    @property
    def remarks(self) -> list[str]:
        remarks = []
        if self.opens < self.week.start:
            gap = Window(self.opens, self.week.start - DAY)
            remarks.append(f"This digest also catches up on {span(gap)}, for which you got none.")
        for source in self.sources:
            if self.due_from(source) < self.opens:
                gap = Window(self.due_from(source), self.opens - DAY)
                remarks.append(f"It catches up on {SERVER_NAMES[source]} for {span(gap)}, which was incomplete then.")
        return remarks


def plan(watchlist: Watchlist, week: Window, first_day: date, last: tuple[str, Coverage] | None) -> Plan:
    """`last` is the week and the coverage of the last digest that counts as received."""
    opens, old = (Window.from_week(last[0]).end + DAY, last[1]) if last else (first_day, Coverage())
    through = {source: day for source, day in old.through.items() if source in watchlist.sources}
    since: dict[str, date] = {source: old.since.get(source, opens) for source in watchlist.sources}
    before = old.replace(rules=fingerprint(watchlist.model_dump_json()), through=through, since=since)
    window = Plan(week, opens, tuple(watchlist.sources), before).window
    terms = {term.key: term for topic in watchlist.criteria for term in topic.terms}
    dropped = {key: day for key, day in old.since.items() if key not in terms}
    for key, term in terms.items():
        inherited = (day for other, day in dropped.items() if _succeeds(term, other))
        since[key] = old.since.get(key) or min(inherited, default=window.start)
    return Plan(week, opens, tuple(watchlist.sources), before.replace(since=since))


def _succeeds(term: Term, dropped_key: str) -> bool:
    """An edited query or a widened keyword is no new term: it still owes the stragglers of the old one."""
    kind, _, text = dropped_key.partition(":")
    if term.kind == "query":
        return kind in ("query", "keywords")
    return kind == term.kind == "keywords" and phrase(term.text).found_in(f" {text} ")
