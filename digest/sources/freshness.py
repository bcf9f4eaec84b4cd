"""When a cached answer can stand in for a request."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from digest.model.window import WEEK, Window
from digest.sources.clock import Clock

GOOD_FOR_SECONDS = 6 * 3600


@dataclass(frozen=True)
class Freshness:
    as_of: date | None
    clock: Clock
    refresh: bool = False
    offline: bool = False

    @property
    def real_today(self) -> date:
        return date.fromtimestamp(self.clock.now())

    @property
    def today(self) -> date:
        return self.as_of or self.real_today

    @property
    def day_reached(self) -> date:
        """An `--as-of` in the future must not pass a running week off as settled."""
        return min(self.today, self.real_today)

    def stamp(self) -> dict[str, Any]:
        return {"at": self.clock.now(), "day": self.day_reached.isoformat()}

    def trusts_listing(self, stamp: dict[str, Any], window: Window) -> bool:
        day = date.fromisoformat(stamp["day"])
        if self.refresh or day <= window.end:
            return False
        is_recent = day == self.today and 0 <= self.clock.now() - stamp["at"] < GOOD_FOR_SECONDS
        return self.offline or is_recent or day > window.end + WEEK

    def trusts_record(self, stamp: dict[str, Any], days: int | None) -> bool:
        """`days` is the greatest age allowed: None for any, 0 for none."""
        if self.offline:
            return True
        return not self.refresh and (days is None or abs(self.today - date.fromisoformat(stamp["day"])).days < days)
