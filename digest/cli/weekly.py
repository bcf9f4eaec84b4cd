"""The three commands that a newcomer needs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from digest.cli.console import emit, emit_json, read, say
from digest.cli.options import AsOf, Offline, Refresh, Watchlists, workspace

OutFolder = Annotated[Path, Option("--out", metavar="DIR", help="Where the digests go.")]


def demo(out: OutFolder = Path("litdigest-demo")) -> None:
    """See two weeks of digests, made offline from invented papers."""
    from digest.demo import run_demo

    files = run_demo(out)
    say("Made two weekly digests from invented papers. The second reports a retraction and a published preprint.")
    for file in files:
        emit(file)


def init(
    file: Annotated[Path, Argument(help="The file to write.")] = Path("watchlist.yaml"),
    keywords: Annotated[list[str] | None, Option("--keyword", "-k", help="A phrase to watch. Repeatable.")] = None,
    to: Annotated[list[str] | None, Option(metavar="ADDRESS", help="Who gets the mail. Repeatable.")] = None,
) -> None:
    """Write a commented watchlist to start from."""
    from digest.watchlist.edit import create
    from digest.watchlist.load import ENDINGS

    file = file / "watchlist" if file.is_dir() else file
    file = file if file.suffix.lower() in ENDINGS else file.with_name(f"{file.name}.yaml")
    create(file, keywords or ["base editing", "prime editing"], to or [])
    emit(file)
    say(f"{'Next' if keywords else 'Put your own keywords in it, then'}: litdigest run {file}")


def run(
    watchlists: Watchlists,
    week: Annotated[str | None, Option(metavar="2026-W21", help="Reprint this week, or build it alone.")] = None,
    out: OutFolder = Path("digests"),
    send: Annotated[bool, Option("--send", help="Mail the digest to the watchlist's `to:`.")] = False,
    eml: Annotated[
        Path | None, Option(metavar="DIR", help="Write the mail here: as a preview, or with --send as its delivery.")
    ] = None,
    note: Annotated[Path | None, Option(metavar="DRAFT", help="An editor's note, citing as [@ref].")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Write the digest, but record and send nothing.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print each digest as one line of JSON.")] = False,
    as_of: AsOf = None,
    refresh: Refresh = False,
    offline: Offline = False,
) -> None:
    """Make the digest of the last full week, and of any it missed."""
    from digest.weekly import run as weekly
    from digest.weekly.outcome import exit_code, report, summary

    draft = read(note) if note else None
    with workspace(as_of, refresh, offline) as opened:
        outcomes = weekly.run(
            watchlists, week=week, out=out, send=send, eml=eml, note=draft, dry_run=dry_run, workspace=opened
        )
    is_department = len(outcomes) > 1 or watchlists[0].is_dir()
    for outcome in outcomes:
        if as_json and outcome.digest:
            emit_json(outcome.digest.model_dump(mode="json"), one_line=True)
        elif not is_department:
            for file in outcome.files:
                emit(file)
    (emit if is_department and not as_json else say)(summary(outcomes) if is_department else report(outcomes[0]))
    raise Exit(exit_code(outcomes))
