"""The history, which is the user's data, and the cache, which may be deleted."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from digest.cli.console import emit, emit_json, name_of, read, say, write
from digest.cli.options import AsJson, OutFile, workspace

history = Typer(name="history", help="Search, export or import all that was reported.")
cache = Typer(name="cache", help="Show or empty the cache.")


@history.command()
def search(
    words: Annotated[list[str], Argument(metavar="QUERY...", help="Words, or a query in PubMed's syntax.")],
    watchlist: Annotated[Path | None, Option(metavar="FILE", help="Only this watchlist's digests.")] = None,
    most: Annotated[int, Option("--max", min=1, max=1_000_000)] = 50,
    as_json: AsJson = False,
) -> None:
    """Search the papers of all past digests, best match first."""
    from digest.history.store import open_history
    from digest.render.wording import flags, reference
    from digest.settings import Settings
    from digest.weekly.job import Subscription

    within = Subscription.load(watchlist).history_id if watchlist else None
    with open_history(Settings.load().history_file, create=False) as opened:
        found = opened.papers.search(" ".join(words), within, most + 1)
    if as_json:
        records = [record.model_dump(mode="json") | {"digests": digests} for record, digests in found[:most]]
        emit_json({"complete": True, "sources": [], "records": records})
    for record, digests in [] if as_json else found[:most]:
        marks = "".join(f"[{flag.label}] " for flag in flags(record) if flag.tone == "grave")
        emit(f"{marks}{reference(record)}\n  {record.id} · {record.url} · in {', '.join(digests)}\n")
    if not found or len(found) > most:
        say(f"These are the best {most}. Raise --max for more." if found else "No reported paper matches.")


@history.command()
def export(out: OutFile = None) -> None:
    """Write the whole history as JSON Lines."""
    from digest.history.store import open_history
    from digest.history.transfer import export_lines
    from digest.settings import Settings

    with open_history(Settings.load().history_file, create=False) as opened:
        write((f"{line}\n" for line in export_lines(opened.connection)), out)


@history.command("import")
def import_(file: Annotated[Path, Argument(help="An export; - is standard input.")]) -> None:
    """Add an export to the history: all of it, or nothing."""
    from digest.history.store import only_run, open_history
    from digest.history.transfer import import_lines
    from digest.settings import Settings

    lines, store = read(file).split("\n"), Settings.load().history_file
    with only_run(store), open_history(store) as opened:
        counts = import_lines(opened.connection, lines, name_of(file))
    say(
        f"The history now has the export's {counts.get('digests', 0):,} digests and {counts.get('papers', 0):,} papers."
    )


@cache.command()
def info() -> None:
    """Show where the cache is, and how large."""
    with workspace() as opened:
        figures = opened.cache.info()
    emit_json(figures)


@cache.command()
def clear() -> None:
    """Empty the cache. The history stays."""
    with workspace() as opened:
        say(f"Removed {opened.cache.clear():,} entries from {opened.cache.folder}.")
