"""Edit a watchlist, and understand what it does."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from digest.cli.console import emit, emit_json, finish, say
from digest.cli.options import AsJson, AsOf, Offline, Refresh, WatchlistFile, Watchlists, workspace
from digest.errors import UsageError
from digest.watchlist.keys import Key

commands = Typer(name="watch", help="Edit, check and preview a watchlist.")

Values = Annotated[list[str], Argument(metavar="VALUE...", help="Quote a phrase.")]
KeyOption = Annotated[Key, Option("--key", metavar="KEY", help="The list: authors, exclude, mesh, query, to, …")]
Papers = Annotated[list[str], Argument(metavar="ID...", help="PMIDs, DOIs or links.")]


@commands.command()
def add(
    file: WatchlistFile,
    values: Values,
    key: KeyOption = "keywords",
    topic: Annotated[str | None, Option(help="Made if new. Default: the top of the file.")] = None,
) -> None:
    """Add terms or rules. The file keeps its comments and order."""
    from digest.watchlist import edit

    _edit(file, lambda text: edit.add(text, key, values, topic))


@commands.command()
def remove(
    file: WatchlistFile,
    values: Values,
    key: KeyOption = "keywords",
    topic: Annotated[str | None, Option(help="Default: the top of the file, or else the one topic.")] = None,
) -> None:
    """Remove terms or rules. A topic goes with its last term."""
    from digest.watchlist import edit
    from digest.watchlist.load import load_watchlist

    before = load_watchlist(file)
    _edit(file, lambda text: edit.remove(text, key, values, topic))
    after, removed = load_watchlist(file), {value.casefold() for value in values}
    for gone in before.topics if len(after.topics) < len(before.topics) else []:
        if gone.heading not in (each.heading for each in after.topics):
            say(f"The topic {gone.heading!r} went with its last term. It had: {gone.model_dump(exclude_defaults=True)}")
    for each in after.topics:
        if still := [term.text for term in each.terms if term.kind == key and term.text.casefold() in removed]:
            say(f"The topic {each.heading!r} still has {', '.join(still)}.")


@commands.command("list")
def list_(file: WatchlistFile, as_json: AsJson = False) -> None:
    """Show a watchlist as litdigest reads it."""
    from digest.watchlist.load import load_watchlist

    values = load_watchlist(file).model_dump(exclude_defaults=True)
    if as_json:
        emit_json(values)
        return
    for rules in (values, *values.pop("topics", [])):
        if rules is not values:
            emit(f"\ntopic: {rules.pop('name', '')}")
        for key, value in rules.items():
            emit(f"{'  ' * (rules is not values)}{key}: {'; '.join(value) if isinstance(value, list) else value}")


@commands.command()
def check(watchlists: Watchlists) -> None:
    """Report each problem with its file and line. Needs no network."""
    from digest.files import read_text
    from digest.watchlist.lint import lint
    from digest.watchlist.load import LARGEST_FILE, read, watchlist_files

    has_errors = False
    for file in (file for path in watchlists for file in watchlist_files(path)):
        try:
            reading = read(read_text(file, LARGEST_FILE))
            lines = [problem.at(file) for problem in [*reading.problems, *lint(reading)]]
            has_errors |= not reading.watchlist
        except UsageError as error:
            lines, has_errors = [str(error)], True
        emit("\n".join(lines) or f"{file}: ok")
    raise Exit(2 if has_errors else 0)


@commands.command()
def preview(
    file: WatchlistFile,
    weeks: Annotated[int, Option(help="How many of the last full weeks.")] = 2,
    as_json: AsJson = False,
    as_of: AsOf = None,
    refresh: Refresh = False,
    offline: Offline = False,
) -> None:
    """Show what each term finds, without touching the history."""
    from digest.watchlist.load import load_watchlist
    from digest.weekly import preview as previewing

    watchlist = load_watchlist(file)
    with workspace(as_of, refresh, offline) as opened:
        found = previewing.preview(watchlist, weeks, opened)
    if as_json:
        emit_json(found.model_dump(mode="json"))
    else:
        emit("\n".join(found.lines()))
    finish(found.complete, found.errors)


@commands.command()
def schema() -> None:
    """Print the JSON Schema with which editors complete the keys."""
    import json

    from digest.watchlist.schema import json_schema

    emit(json.dumps(json_schema(), indent=2))


def like(file: WatchlistFile, papers: Papers) -> None:
    """Rank papers like these higher."""
    add(file, papers, "liked")


def dislike(file: WatchlistFile, papers: Papers) -> None:
    """Rank papers like these lower. None is hidden."""
    add(file, papers, "disliked")


def why(
    file: WatchlistFile,
    paper: Annotated[str, Argument(metavar="ID", help="A PMID, a DOI or a link.")],
    as_json: AsJson = False,
    as_of: AsOf = None,
    offline: Offline = False,
) -> None:
    """Say why you got a paper, or why you missed it."""
    from digest.weekly.why import explain_paper

    with workspace(as_of, offline=offline) as opened:
        answer = explain_paper(file, paper, opened)
    if as_json:
        emit_json(answer.model_dump())
        return
    emit(f"{answer.id}: {answer.title}\n\n{answer.answer}\n")
    for topic in answer.topics:
        emit(f"{topic.topic}: {'matches' if topic.matches else 'no match'}; {topic.explanation}.")


def _edit(file: Path, change: Callable[[str], str]) -> None:
    from digest.watchlist.edit import edit
    from digest.watchlist.lint import lint
    from digest.watchlist.load import read

    old, new = edit(file, change)
    known = {warning.message for warning in lint(read(old))}
    for warning in lint(read(new)):
        if warning.message not in known:
            say(warning.at(file))
    say(f"Changed {file}." if new != old else f"{file} has that already.")
