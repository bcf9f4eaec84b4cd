"""A digest in each format, and the folder that holds a watchlist's digests."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, get_args

from digest.errors import UsageError
from digest.files import write_atomically
from digest.history.ledger import Tally
from digest.model import Digest, Record, Result, Window
from digest.render import exports
from digest.render.page import lay_out
from digest.render.templates import fill
from digest.settings import Settings
from digest.text.dates import span

Format = Literal["md", "html", "json", "ris", "bibtex", "csv", "brief"]
CHART_WEEKS = 26


def render_digest(
    source: Digest | Result | Iterable[Record], format: Format = "md", *, settings: Settings | None = None
) -> str:
    """A digest, a result or plain records as a page or an export. `settings` gives the templates and link proxy."""
    digest, settings = as_digest(source), settings or Settings()
    match format:
        case "md" | "html" | "brief":
            template = "brief.txt.j2" if format == "brief" else f"digest.{format}.j2"
            return fill(template, settings.templates, settings.link_proxy, digest=digest, page=lay_out(digest))
        case "json":
            return "".join(_json_pieces(digest))
        case "ris":
            return exports.ris(digest.entries)
        case "bibtex":
            return exports.bibtex(digest.entries)
        case "csv":
            return exports.spreadsheet(digest.entries)
    raise UsageError(f"The format is one of {', '.join(get_args(Format))}, not {format!r}.")


def as_digest(source: Digest | Result | Iterable[Record]) -> Digest:
    if isinstance(source, Digest):
        return source
    result = source if isinstance(source, Result) else Result(records=list(source))
    windows = [receipt.window for receipt in result.sources if receipt.window]
    return Digest(
        watchlist="",
        name="Literature digest",
        window=Window(min(w.start for w in windows), max(w.end for w in windows)) if windows else None,
        complete=result.complete,
        sources=result.sources,
        entries=list({record.id.lower(): record for record in result.records}.values()),
    )


def write_digest(digest: Digest, folder: Path, settings: Settings) -> list[Path]:
    contents: dict[str, str | Iterable[str]] = {
        "md": render_digest(digest, "md", settings=settings),
        "html": render_digest(digest, "html", settings=settings),
        "json": _json_pieces(digest),
    }
    for kind, content in contents.items():
        write_atomically(folder / f"{digest.week}.{kind}", content)
    return [folder / f"{digest.week}.{kind}" for kind in contents]


def _json_pieces(digest: Digest) -> Iterator[str]:
    """An entry to a line, which spares memory and suits git."""
    yield digest.model_dump_json(exclude={"entries"}).removesuffix("}") + ',"entries":['
    for place, entry in enumerate(digest.entries):
        yield f"{',' * bool(place)}\n{entry.model_dump_json()}"
    yield "]}\n"


def write_index(name: str, tallies: Sequence[Tally], folder: Path, settings: Settings) -> None:
    charted = tallies[-CHART_WEEKS:]
    topics = list(dict.fromkeys(topic for tally in reversed(charted) for topic in tally.topics))
    rows = [(t, span(Window.parse(t.window)), (folder / f"{t.week}.html").exists()) for t in reversed(tallies)]
    chart = {
        "charted": charted,
        "topics": topics,
        "tallest": max([1, *(n for t in charted for n in t.topics.values())]),
    }
    page = fill("index.html.j2", settings.templates, name=name, rows=rows, **chart)
    write_atomically(folder / "index.html", page)
