"""A PMC article's JATS as Markdown. An element that is not known here gives up its text, so none is lost."""

import re
from collections.abc import Iterator

from digest.model import Record, Section
from digest.model.ids import pmc_url
from digest.model.record import Model
from digest.sources.pubmed.dates import read_date
from digest.sources.xml import Element
from digest.text.fold import squeeze
from digest.text.markdown import as_paragraph, escape_inline
from digest.text.markup import superscript
from digest.text.names import initials_of

_TITLED = {"sec", "app", "ack", "notes", "glossary", "boxed-text", "fn-group", "abstract", "trans-abstract", "bio"}
_CAPTIONED = {
    "fig",
    "table-wrap",
    "supplementary-material",
    "media",
    "fig-group",
    "table-wrap-group",
    "chem-struct-wrap",
}
_PLAIN_BLOCKS = {"p", "caption", "def-list", "disp-quote", "disp-formula", "fn", "statement", "preformat", "code"}
_WRAPPERS = {"body", "app-group", "table-wrap-foot", "list-item", "def-item", "def", "speech", "verse-line", "title"}
_BLOCKS = _TITLED | _CAPTIONED | _PLAIN_BLOCKS | _WRAPPERS | {"list", "table"}
_SKIPPED = {"ref-list", "object-id", "alt-text", "sec-meta", "permissions"}
_DEFAULT_TITLES = {
    "abstract": "Abstract",
    "trans-abstract": "Translated abstract",
    "ack": "Acknowledgements",
    "app-group": "Appendices",
    "floats-group": "Figures and tables",
    "fn-group": "Notes",
    "notes": "Notes",
    "glossary": "Glossary",
    "sub-article": "Accompanying text",
}
_WIDEST_SPAN = 50
_FORMULA_SIGNS = {"mfrac": "/", "msup": "^"}


class Article(Model):
    """A restricted article has its front matter and no body."""

    record: Record | None  # for citing an article that PubMed lacks
    pmid: str | None
    is_open: bool
    sections: list[Section]


def read_article(article_set: Element) -> Article | None:
    """None if PMC has no such article."""
    if (article := article_set.find("article")) is None:
        return None
    ids = {i.get("pub-id-type"): (i.text or "").strip() for i in article.iterfind("front/article-meta/article-id")}
    body = article.find("body")
    parts = [*article.iterfind("front/article-meta/abstract"), *article.iterfind("front/article-meta/trans-abstract")]
    sections = [section for part in parts for section in _section(part)]
    main = [] if body is None else list(_body(body))
    rest = [*article.iterfind("back/*"), *article.iterfind("floats-group"), *article.iterfind("sub-article")]
    return Article(
        record=_record(article, ids),
        pmid=pmid if re.fullmatch("[0-9]{1,12}", pmid := ids.get("pmid", "")) else None,
        is_open=bool(main),
        sections=[*sections, *main, *(section for part in rest for section in _section(part))],
    )


def as_markdown(sections: list[Section]) -> str:
    return "\n\n".join(f"## {escape_inline(section.label or '')}\n\n{section.text}" for section in sections)


def _record(article: Element, ids: dict[str | None, str]) -> Record | None:
    def text(holder: Element, path: str) -> str:
        return "" if (found := holder.find(path)) is None else squeeze(_inline(found))

    pmcid = "PMC" + (ids.get("pmcid") or ids.get("pmc") or "").removeprefix("PMC")
    days = article.iterfind("front/article-meta/pub-date")
    dates = (read_date(" ".join(text(day, part) for part in ("year", "month", "day"))) for day in days)
    if pmcid == "PMC" or not (dated := next(filter(None, dates), None)):
        return None
    everyone = article.iterfind("front/article-meta/contrib-group/contrib")
    people = (each for each in everyone if _role(each) == "author")
    names = (
        f"{text(each, '*/surname')} {initials_of(text(each, '*/given-names'))}".strip() or text(each, "collab")
        for each in people
    )
    return Record(
        id=pmcid,
        title=text(article, "front/article-meta/title-group/article-title"),
        authors=list(filter(None, names)),
        date=dated[0],
        date_precision=dated[1],
        server="journal",
        journal=text(article, "front/journal-meta//journal-title") or None,
        doi=ids.get("doi") or None,
        pmcid=pmcid,
        url=pmc_url(pmcid),
    )


def _role(contributor: Element) -> str:
    group = next(contributor.iterancestors())
    return contributor.get("contrib-type") or group.get("content-type") or "author"


def _body(body: Element) -> Iterator[Section]:
    loose: list[str] = []
    for child in [*body, None]:
        if child is not None and child.tag != "sec":
            loose += _block(child, 3)
            continue
        if loose:
            yield Section(label="Main text", text="\n\n".join(loose))
            loose = []
        yield from () if child is None else _section(child)


def _section(element: Element) -> Iterator[Section]:
    if element.tag == "sub-article":  # peer reviews and replies
        title = element.find(".//article-title")
        label = "" if title is None else squeeze(_inline(title))
        parts = (part for part in element.iterchildren("body", "back", "floats-group", "sub-article"))
        blocks = [block for part in [*element.iterfind("*/abstract"), *parts] for block in _contents(part, 3)]
    else:
        label, blocks = _title(element), [] if element.tag in _SKIPPED else list(_contents(element, 3, titled=True))
    if blocks:
        yield Section(label=label or _DEFAULT_TITLES.get(str(element.tag), "Untitled"), text="\n\n".join(blocks))


def _title(element: Element) -> str:
    return squeeze(" ".join(map(_inline, element.iterchildren("label", "title"))))


def _contents(element: Element, level: int, titled: bool = False) -> Iterator[str]:
    """A paragraph may hold a list or a figure, so running text is cut wherever a block begins."""
    running = element.text or ""
    for child in element:
        if titled and child.tag in ("label", "title"):
            pass
        elif child.tag in _BLOCKS or next(child.iterdescendants("p", "table"), None) is not None:
            yield from _paragraph(running)
            yield from _block(child, level)
            running = ""
        else:
            running += _piece(child, running) + " " * (child.tag in ("label", "term", "attrib"))
        running += child.tail or ""
    yield from _paragraph(running)


def _paragraph(text: str) -> list[str]:
    return [as_paragraph(escape_inline(line))] if (line := squeeze(text)) else []


def _block(element: Element, level: int) -> Iterator[str]:
    if element.tag in _SKIPPED or not isinstance(element.tag, str):
        return
    if element.tag == "table":
        yield from _table(element)
    elif element.tag == "list":
        items = ("\n\n".join(_contents(item, level)) for item in element)
        bullets = (f"{n}." if element.get("list-type") == "order" else "-" for n in range(1, len(element) + 1))
        lines = [
            f"{bullet} {item}".replace("\n", "\n    ") for bullet, item in zip(bullets, items, strict=True) if item
        ]
        yield from ["\n".join(lines)] if lines else []
    elif element.tag in _TITLED | _CAPTIONED:
        if title := escape_inline(_title(element)):
            yield f"**{title}**" if element.tag in _CAPTIONED else f"{'#' * min(level, 6)} {title}"
        yield from _contents(element, level + 1, titled=True)
    else:
        yield from _contents(element, level)


def _table(table: Element) -> Iterator[str]:
    """A cell that spans rows or columns is repeated in each, so that every value stays under its heading."""
    cells: dict[tuple[int, int], str] = {}
    rows = [
        *table.iterfind("thead/tr"),
        *table.iterfind("tr"),
        *table.iterfind("tbody/tr"),
        *table.iterfind("tfoot/tr"),
    ]
    for row, line in enumerate(rows):
        column = 0
        for cell in line:
            while (row, column) in cells:
                column += 1
            text, across = escape_inline(squeeze(_inline(cell))), _span(cell, "colspan")
            for down in range(min(_span(cell, "rowspan"), len(rows) - row)):
                cells |= {(row + down, column + n): text for n in range(across)}
    if cells:
        columns = range(1 + max(column for _, column in cells))
        lines = [f"| {' | '.join(cells.get((row, column), '') for column in columns)} |" for row in range(len(rows))]
        yield "\n".join([lines[0], "|" + "---|" * len(columns), *lines[1:]])


def _span(cell: Element, name: str) -> int:
    span = cell.get(name, "1").strip()
    return min(max(int(span), 1), _WIDEST_SPAN) if re.fullmatch("[0-9]{1,4}", span) else 1


def _inline(element: Element) -> str:
    text = element.text or ""
    for child in element:
        text += _piece(child, text) + (child.tail or "")
    return text


def _piece(element: Element, before: str) -> str:
    if element.tag in _SKIPPED or not isinstance(element.tag, str):
        return ""
    if element.tag == "alternatives":  # one formula, as MathML, as TeX and as a picture
        return next(filter(str.strip, (_piece(form, before) for form in element)), "")
    if (sign := _FORMULA_SIGNS.get(element.tag.rpartition("}")[2])) and len(element) == 2:
        return sign.join(
            part if len(part) == 1 else f"({part})" for part in (_inline(each).strip() for each in element)
        )
    text = _inline(element)
    if element.tag == "tex-math":
        return text.rpartition(r"\begin{document}")[2].partition(r"\end{document}")[0]
    if element.tag == "sup" and element.find("xref") is not None:
        return f"[{text}]"  # a citation's number must not join the figure before it
    if element.tag == "sup" and text.strip().lstrip("+-−–").isdigit():
        return superscript(text)
    if element.tag == "sup" and before[-1:].isdigit():
        return f"^{text}"
    if element.tag in ("graphic", "inline-graphic") and next(element.iterancestors("table-wrap"), None) is not None:
        return text or "(image)"  # or the cell would look empty
    if element.tag == "xref" and element.get("ref-type") in ("fn", "table-fn") and not before[-1:].isspace():
        return f"[{text}]"
    if element.tag == "xref" and element.find("sup") is not None:
        return f"[{text}]"
    return f" {text} " if element.tag in _BLOCKS or element.tag == "break" else text
