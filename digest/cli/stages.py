"""The stages of a digest as commands that compose in a pipe."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from digest.cli.console import emit_json, finish, name_of, read, say, write
from digest.cli.options import AsOf, Offline, OutFile, Refresh, workspace
from digest.errors import UsageError

if TYPE_CHECKING:
    from digest.model import Digest, Result
    from digest.render.formats import Format

fetch = Typer(name="fetch", help="Get the matching papers of one source, as JSON.")

_BY_ENDING: dict[str, "Format"] = {".html": "html", ".json": "json", ".ris": "ris", ".bib": "bibtex", ".csv": "csv"}

Files = Annotated[
    list[Path], Argument(metavar="FILE...", help="Results, digests or JSON Lines of records; - is standard input.")
]
Start = Annotated[str, Option("--from", metavar="DATE", help="The first day, like 2026-05-04.")]
End = Annotated[str, Option("--to", metavar="DATE", help="The last day.")]
Keywords = Annotated[list[str] | None, Option("--keyword", "-k", help="A phrase in title or abstract. Repeatable.")]
Authors = Annotated[list[str] | None, Option("--author", help="Or by this author. Repeatable.")]
Query = Annotated[str | None, Option(help="Or matching this query, in PubMed's syntax.")]


@fetch.command()
def pubmed(
    start: Start,
    end: End,
    keywords: Keywords = None,
    authors: Authors = None,
    mesh: Annotated[list[str] | None, Option(help="Or with this MeSH heading. Repeatable.")] = None,
    journals: Annotated[list[str] | None, Option("--journal", help="Or in this journal. Repeatable.")] = None,
    query: Query = None,
    date_field: Annotated[
        Literal["pdat", "edat", "crdt", "mhda"],
        Option(case_sensitive=False, help="Publication, entry, creation or MeSH date."),
    ] = "pdat",
    most: Annotated[int, Option("--max", min=1, help="With more matches than this, exit 3.")] = 1000,
    print_query: Annotated[bool, Option("--print-query", help="Only print the queries for an MCP connector.")] = False,
    from_mcp: Annotated[Path | None, Option(metavar="FILE", help="Read that connector's answers instead.")] = None,
    as_of: AsOf = None,
    refresh: Refresh = False,
    offline: Offline = False,
) -> None:
    """Search PubMed within a window of dates."""
    from digest.literature import relay
    from digest.literature.fetch import ad_hoc_topic, fetch_pubmed
    from digest.literature.pipe import json_values
    from digest.literature.refs import remember
    from digest.model.window import Window, parse_day

    keywords, authors, mesh, journals = keywords or [], authors or [], mesh or [], journals or []
    window = Window(parse_day(start), parse_day(end))
    topic = ad_hoc_topic(keywords=keywords, authors=authors, mesh=mesh, journals=journals, query=query or ())
    if print_query:
        emit_json(relay.connector_queries(topic, window, date_field).model_dump())
        return
    with workspace(as_of, refresh, offline) as opened:
        if from_mcp:
            answers = [value for _, value in json_values(read(from_mcp), name_of(from_mcp))]
            result = relay.read_relayed(answers, topic, window, date_field)
        else:
            result = fetch_pubmed(
                start,
                end,
                keywords,
                mesh=mesh,
                authors=authors,
                journals=journals,
                query=query,
                date_field=date_field,
                max_records=most,
                workspace=opened,
            )
        remember(result.records, opened)
    _hand_on(result)


@fetch.command()
def preprints(
    server: Annotated[Literal["biorxiv", "medrxiv"], Option(case_sensitive=False)],
    start: Start,
    end: End,
    keywords: Keywords = None,
    authors: Authors = None,
    query: Query = None,
    as_of: AsOf = None,
    refresh: Refresh = False,
    offline: Offline = False,
) -> None:
    """List a window of bioRxiv or medRxiv, and keep what matches."""
    from digest.literature.fetch import fetch_preprints
    from digest.literature.refs import remember

    with workspace(as_of, refresh, offline) as opened:
        result = fetch_preprints(
            server, start, end, keywords or [], authors=authors or [], query=query, workspace=opened
        )
        remember(result.records, opened)
    _hand_on(result)


def dedupe(files: Files) -> None:
    """Merge the versions of each paper into one record."""
    from digest.curation import link

    given = _result(files)
    _hand_on(given.replace(records=link.dedupe(given.records)))


def rank(
    files: Files,
    like: Annotated[list[str] | None, Option(metavar="ID", help="A PMID or DOI to rank by. Repeatable.")] = None,
    dislike: Annotated[list[str] | None, Option(metavar="ID", help="One to rank away from. Repeatable.")] = None,
    offline: Offline = False,
) -> None:
    """Order records, best first."""
    from digest.curation import rank as ranking

    given, like, dislike = _result(files), like or [], dislike or []
    named = {name.lower(): v for record in given.records for v in record.versions for name in (v.doi, v.id) if name}
    if unnamed := [paper for paper in [*like, *dislike] if paper.lower() not in named]:
        from digest.literature.lookup import look_up
        from digest.model.ids import parse_id

        ids = {paper.lower(): parse_id(paper) for paper in unnamed}
        with workspace(offline=offline) as opened:
            found = look_up([paper for paper in ids.values() if paper.lower() not in named], opened)
        for typed, paper in ids.items():
            if not (record := named.get(paper.lower()) or found.get(paper)):
                raise UsageError(f"{paper} is neither in the input nor known to PubMed, bioRxiv or medRxiv.")
            named[typed] = record
    liked, disliked = ([named[paper.lower()] for paper in papers] for papers in (like, dislike))
    _hand_on(given.replace(records=ranking.rank(given.records, liked, disliked)))


def render(
    files: Files,
    format: Annotated[
        Literal["md", "markdown", "html", "json", "ris", "bibtex", "csv", "brief"] | None,
        Option(case_sensitive=False, help="Default: by the ending of --out, or md. brief lists refs, for a model."),
    ] = None,
    out: OutFile = None,
) -> None:
    """Turn records into a page or an export."""
    from digest.literature.pipe import joined
    from digest.model import Digest
    from digest.render.formats import render_digest
    from digest.settings import Settings

    inputs = _inputs(files)
    source = inputs[0] if len(inputs) == 1 and isinstance(inputs[0], Digest) else joined(inputs)
    format = format or _BY_ENDING.get(out.suffix.lower() if out else "", "md")
    write(render_digest(source, "md" if format == "markdown" else format, settings=Settings.load()), out)
    finish(source.complete, (error for receipt in source.sources for error in receipt.errors))


def _inputs(files: list[Path]) -> "list[Result | Digest]":
    from digest.literature.pipe import read_inputs

    return [each for file in files for each in read_inputs(read(file), name_of(file))]


def _result(files: list[Path]) -> "Result":
    from digest.literature.pipe import joined

    return joined(_inputs(files))


def _hand_on(result: "Result") -> None:
    errors = [error for receipt in result.sources for error in receipt.errors]
    for warning in getattr(result, "warnings", []):
        if warning not in errors:
            say(warning)
    emit_json(result.model_dump(mode="json"))
    finish(result.complete, errors)
