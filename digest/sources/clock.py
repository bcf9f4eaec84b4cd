"""Time as something passed in, so that tests of waiting take none."""

import time


class Clock:
    def now(self) -> float:
        """Seconds on a scale that all processes share."""
        return time.time()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)
