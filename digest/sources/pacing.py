"""The gap between requests to one service, kept across every thread and process that shares the cache."""

from typing import Any

from digest.sources.cache import Cache
from digest.sources.clock import Clock

LONGEST_HOLD = 30.0  # a later turn than this means that the clock was set back
SLOWEST_GAP = 2.0


class Pacer:
    def __init__(self, cache: Cache, clock: Clock, service: str, gap: float) -> None:
        self._cache, self._clock, self._key = cache, clock, f"pace:{service}"
        self._usual_gap = self._gap = gap

    def wait(self) -> None:
        # A turn is taken at the moment of sending. Turns booked ahead bunch up when a sleeper wakes late.
        while (delay := self._try_turn()) > 0:
            self._clock.sleep(delay)

    def slow_down(self, hold: float) -> None:
        self._gap = min(max(self._gap * 2, 0.25), SLOWEST_GAP)
        self._cache.update(self._key, lambda turn: max(turn or 0, self._clock.now() + min(hold, LONGEST_HOLD)))

    def recover(self) -> None:
        self._gap = max(self._gap * 0.8, self._usual_gap)

    def _try_turn(self) -> float:
        delay = 0.0

        def take(next_turn: Any) -> float:
            nonlocal delay
            now = self._clock.now()
            if next_turn and 0.001 < next_turn - now <= LONGEST_HOLD:
                delay = next_turn - now
                return float(next_turn)
            return now + self._gap

        self._cache.update(self._key, take)
        return delay
