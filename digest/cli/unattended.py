"""Set up a run that no one watches."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Exit, Option

from digest.cli.console import emit, say
from digest.cli.options import AsOf, Watchlists, workspace


def schedule(
    watchlists: Watchlists,
    scheduler: Annotated[
        Literal["cron", "systemd", "launchd", "windows", "github"] | None,
        Option("--for", case_sensitive=False, help="Default: this system's usual one."),
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where the digests go.")] = Path("digests"),
) -> None:
    """Print a set-up that runs and mails the digest each Monday."""
    from digest.settings import VARIABLES, Settings
    from digest.upkeep.schedule import SCHEDULERS, Task
    from digest.watchlist.load import load_watchlist, watchlist_files

    settings, files = Settings.load(), [file for path in watchlists for file in watchlist_files(path)]
    sends = any([load_watchlist(file).to for file in files])  # noqa: C419 (each is read, to report a broken one)
    name = scheduler or {"darwin": "launchd", "win32": "windows"}.get(sys.platform, "cron")
    emit(SCHEDULERS[name](Task(Path.cwd(), watchlists, out, sends, settings.home)))
    if not sends:
        say("No watchlist has `to:`, so this only writes the digests. For mail, add it and print the set-up again.")
    stored = settings.stored()
    unsaved = [each for each in VARIABLES if os.environ.get(each, "").strip() not in ("", stored.get(each))]
    if unsaved and name != "github":
        say(f"A scheduled run will not see this shell's {', '.join(unsaved)}. Put them in {settings.config_file}.")
    elif sends and not settings.smtp_url and name != "github":
        say(f"For mail, set LITDIGEST_SMTP_URL and LITDIGEST_FROM in {settings.config_file}.")


def doctor(as_of: AsOf = None) -> None:
    """Check the settings, the services and the mail login."""
    from digest.upkeep.doctor import examine

    with workspace(as_of) as opened:
        findings = examine(opened)
    for finding in findings:
        emit(f"{finding.verdict:<5} {finding.subject:<9} {finding.detail}")
    raise Exit(any(finding.verdict == "FAIL" for finding in findings))
