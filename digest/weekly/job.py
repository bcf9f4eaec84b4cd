"""One watchlist's part in a run: whose history it has, and what is to be done for it."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from digest.errors import UsageError, WatchlistError
from digest.history.ledger import Ledger
from digest.history.memory import Memory
from digest.model import Digest, Window
from digest.watchlist.load import load_watchlist
from digest.watchlist.schema import Watchlist
from digest.weekly.plan import Plan, plan


@dataclass(frozen=True)
class Subscription:
    """A watchlist and the file that it came from."""

    file: Path
    watchlist: Watchlist

    @classmethod
    def load(cls, file: Path) -> "Subscription":
        return cls(file, load_watchlist(file))

    @property
    def history_id(self) -> str:
        return (self.watchlist.id or self.file.stem).casefold()

    @property
    def name(self) -> str:
        return self.watchlist.name or self.file.stem


@dataclass(frozen=True, eq=False)
class Job:
    """`stored` is this week's digest, if there is one. A `standalone` job changes no history."""

    subscription: Subscription
    plan: Plan
    ledger: Ledger
    stored: Digest | None = None
    reprint: bool = False
    standalone: bool = False
    is_latest: bool = True

    @property
    def watchlist(self) -> Watchlist:
        return self.subscription.watchlist

    @property
    def week(self) -> str:
        return self.plan.week.week

    @property
    def is_up_to_date(self) -> bool:
        """Whether, with nothing new from the sources, the stored draft is what a rebuild would give."""
        if not (self.stored and self.stored.complete and self.stored.watchlist == self.subscription.file.stem):
            return False
        return self.ledger.coverage(self.week).rules == self.plan.before.rules

    @cached_property
    def memory(self) -> Memory:
        return Memory() if self.standalone else self.ledger.memory(self.week)


def prepare(subscription: Subscription, ledger: Ledger, due: Window, asked: Window | None) -> Job:
    """`due` is the last full week, and `asked` the one that `--week` names."""
    registered, editions = ledger.registration(), ledger.editions()
    if registered:
        _refuse_shared_history(subscription, Path(registered[0]))
    week = asked or due
    first_day = registered[1] if registered else week.start
    latest = editions[-1].week if editions else Window.week_of(first_day).week
    stored = ledger.digest(week.week)
    if asked and not stored:
        return Job(subscription, plan(subscription.watchlist, week, week.start, None), ledger, standalone=True)
    if not asked and week.week < latest:
        raise UsageError(
            f"{subscription.file}: its history has reached {latest}, so it cannot be run as of an earlier date. "
            f"Use --week {week.week} to see that week."
        )
    reprint = bool(stored and (asked or editions[-1].sent))
    planned = plan(subscription.watchlist, week, first_day, ledger.last_received(week.week))
    return Job(subscription, planned, ledger, stored, reprint, is_latest=week.week >= latest)


def clash(subscription: Subscription, others: list[Subscription]) -> WatchlistError | None:
    file = subscription.file
    for other in others:
        if other.file != file and other.history_id == subscription.history_id:
            owner = f"{file} and {other.file} would share the history {subscription.history_id!r}"
            return WatchlistError(f"{owner}. Give {file} an `id:` of its own.")
        if other.file != file and other.file.stem.casefold() == file.stem.casefold():
            return WatchlistError(f"{file} and {other.file} would share an output folder. Rename one.")
    return None


def _refuse_shared_history(subscription: Subscription, last_user: Path) -> None:
    """A file that was moved or renamed keeps its history. A copy does not get it, even once the other has let it go."""
    if os.path.isfile(last_user) and not last_user.samefile(subscription.file):  # noqa: PTH113 (never raises)
        raise WatchlistError(
            f"{subscription.file} would share the history {subscription.history_id!r}, which holds the digests of "
            f"{last_user}. Give {subscription.file} an `id:` of its own. If you moved it, remove the old copy."
        )
