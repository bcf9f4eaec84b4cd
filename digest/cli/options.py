"""The options that several commands share, and the workspace that they describe."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from digest.cli.console import progress_bars

if TYPE_CHECKING:
    from digest.workspace import Workspace

AsOf = Annotated[str | None, Option("--as-of", metavar="DATE", help="Run as if today were DATE.")]
Refresh = Annotated[bool, Option("--refresh", help="Ask the services again, whatever the cache holds.")]
Offline = Annotated[bool, Option("--offline", help="Use only the cache.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
OutFile = Annotated[Path | None, Option("--out", metavar="FILE", help="Write here instead of to standard output.")]
WatchlistFile = Annotated[Path, Argument(metavar="WATCHLIST", show_default=False)]
Watchlists = Annotated[list[Path], Argument(metavar="WATCHLIST...", help="Files, or folders of them.")]


@contextmanager
def workspace(
    as_of: str | None = None, refresh: bool = False, offline: bool = False, with_progress: bool = True
) -> Iterator["Workspace"]:
    from digest.sources.progress import no_progress
    from digest.workspace import Workspace

    with (
        progress_bars() if with_progress and sys.stderr.isatty() else nullcontext(no_progress) as progress,
        Workspace(today=as_of, refresh=refresh, offline=offline, progress=progress) as opened,
    ):
        yield opened
