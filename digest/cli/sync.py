"""Keep a folder true to a query."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from digest.cli.console import emit_json, finish, say
from digest.cli.options import AsOf, workspace


def sync(
    query: Annotated[str, Argument(help="In PubMed's syntax.")],
    into: Annotated[Path, Option(metavar="DIR", help="Gets one <PMID>.md for each paper.")],
    since: Annotated[str | None, Option(metavar="DATE", help="The first entry date. Default: all years.")] = None,
    full_text: Annotated[bool, Option("--full-text", help="Add PMC's full text where it is open.")] = False,
    most: Annotated[int, Option("--max", min=1, help="Refuse a query with more matches.")] = 50_000,
    allow_shrink: Annotated[bool, Option("--allow-shrink", help="Confirm that many papers are really gone.")] = False,
    as_of: AsOf = None,
) -> None:
    """Keep a folder of Markdown files true to a PubMed query."""
    from digest.mirror import folder

    with workspace(as_of) as opened:
        report = folder.sync(
            query, into, since=since, full_text=full_text, max_records=most, allow_shrink=allow_shrink, workspace=opened
        )
    for name, what in report.left_alone.items():
        say(f"{into / name} is yours or has your edits, so it was left alone. {what}")
    for warning in report.warnings:
        say(warning)
    emit_json(report.model_dump())
    finish(report.complete)
