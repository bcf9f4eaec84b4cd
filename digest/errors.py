"""Every expected failure. A message says what failed, where, and what to try.

DigestError             exit 1
├── SourceError         a literature service failed
├── CitationError       a draft cites what no record supports
└── UsageError          exit 2: the caller can correct it
    ├── QueryError
    └── WatchlistError
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class DigestError(Exception):
    """The root of all that litdigest raises on purpose."""


class SourceError(DigestError):
    """A literature service failed, or answered with something other than a result."""


class CitationError(DigestError):
    """A draft was refused. `problems` names each cause."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__("The draft was refused:\n" + "\n".join(f"- {problem}" for problem in problems))
        self.problems = problems


class UsageError(DigestError, ValueError):
    """An argument, a setting or an input file is wrong."""


class QueryError(UsageError):
    """A query that PubMed would silently turn into a different one."""


class WatchlistError(UsageError):
    """A watchlist cannot be used as it stands."""


def explain(error: DigestError | OSError) -> str:
    if isinstance(error, OSError):
        return f"Cannot use {error.filename or 'a file'}: {error.strerror or error}."
    return str(error)


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise DigestError(
            f"This needs the `{extra}` extra. Install litdigest again, as `litdigest[{extra}] @ <its path or git URL>`."
        ) from error


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing when no choice is close."""
    close = get_close_matches(word, list(choices), n=1)
    return f" Did you mean `{close[0]}`?" if close else ""
