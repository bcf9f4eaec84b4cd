"""Fill the Jinja templates. Whatever a template prints is escaped for its format, unless a filter here made it."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import groupby
from pathlib import Path
from traceback import extract_tb
from typing import Any

import jinja2
from markupsafe import Markup, escape

from digest.errors import UsageError
from digest.files import bundled
from digest.model import SERVER_NAMES, Record
from digest.render import wording
from digest.render.highlight import pieces
from digest.text import dates, markdown
from digest.text.fold import squeeze
from digest.text.gist import gist
from digest.text.names import split_name


def fill(name: str, folder: Path | None = None, proxy: str | None = None, /, **values: Any) -> str:
    """A template in `folder` takes the place of the bundled one with its name."""
    if folder and not folder.is_dir():
        raise UsageError(f"The templates folder {folder} does not exist.")
    try:
        return _environment(name.split(".")[-2], folder, proxy or "").get_template(name).render(values)
    except jinja2.TemplateSyntaxError as error:
        raise UsageError(f"{error.filename}:{error.lineno}: {error.message}") from error
    except Exception as error:
        lines = [f"{at.filename}:{at.lineno}" for at in extract_tb(error.__traceback__) if at.filename.endswith(".j2")]
        if not (folder and lines):
            raise
        raise UsageError(f"{lines[-1]}: {error}") from error


@cache
def _environment(kind: str, folder: Path | None, proxy: str) -> jinja2.Environment:
    finalizers: dict[str, Callable[[Any], Any]] = {"md": _as_markdown, "txt": _as_line}
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*filter(None, [folder]), bundled("templates")], encoding="utf-8-sig"),
        autoescape=True,
        finalize=finalizers.get(kind),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    is_html = kind == "html"
    environment.globals |= {"SERVERS": SERVER_NAMES, "UPDATES": wording.UPDATE_LABELS}
    filters: dict[str, Any] = {
        "address": markdown.address if is_html else lambda url: Markup(markdown.address(url)),
        "byline": lambda record, watched=(): wording.byline(record, [split_name(name) for name in watched]),
        "flags": wording.flags,
        "gist": lambda record: gist(record.abstract),
        "headline": wording.headline,
        "heading": wording.title,
        "home": partial(wording.home, proxy=proxy),
        "lead_author": wording.lead_author,
        "links": partial(wording.links, proxy=proxy),
        "marked": _marked_html if is_html else _marked_markdown,
        "news": wording.news,
        "note": {"html": _note_html, "txt": _note_text}.get(kind, Markup),
        "number": "{:,}".format,
        "plural": wording.plural,
        "published": dates.published,
        "reference": wording.reference,
        "small_print": wording.small_print,
        "span": dates.span,
        "version_links": partial(wording.version_links, proxy=proxy),
        "verbatim": str if is_html else lambda text: Markup(squeeze(text)),
    }
    environment.filters |= filters
    return environment


def _as_markdown(value: Any) -> Markup:
    return value if isinstance(value, Markup) else _escaped(str(value))


@lru_cache(maxsize=1 << 14)  # journals, dates and labels recur
def _escaped(text: str) -> Markup:
    return Markup(markdown.escape(text))


def _as_line(value: Any) -> Markup:
    return value if isinstance(value, Markup) else Markup(squeeze(str(value)))


def _runs(text: str, record: Record) -> list[tuple[str, bool]]:
    runs = groupby((piece for piece in pieces(text, record) if piece[0]), key=lambda piece: piece[1])
    return [("".join(piece for piece, _ in run), is_match) for is_match, run in runs]


def _marked_html(text: str, record: Record, tag: str = "mark") -> Markup:
    runs = _runs(text, record)
    return Markup("".join(f"<{tag}>{escape(piece)}</{tag}>" if is_match else escape(piece) for piece, is_match in runs))


def _marked_markdown(text: str, record: Record) -> Markup:
    runs = _runs(squeeze(text), record)
    escaped = (f"**{markdown.escape_inline(p)}**" if is_match else markdown.escape_inline(p) for p, is_match in runs)
    return Markup(markdown.as_paragraph("".join(escaped)))


def _note_html(text: str) -> Markup:
    from markdown_it import MarkdownIt

    html = MarkdownIt("commonmark", {"html": False}).disable("image").render(text)
    return Markup(re.sub(r"<(/?)h[1-6]>", r"<\1h3>", html))


def _note_text(text: str) -> Markup:
    return Markup(
        "\n\n".join(filter(None, (Markup(line).striptags() for line in re.split("(?<=>)\n", _note_html(text)))))
    )
