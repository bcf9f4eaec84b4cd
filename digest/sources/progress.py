"""How a long download tells a face how far it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # what, done, total


def no_progress(what: str, done: int, total: int) -> None:
    pass
