"""Records for reference managers and spreadsheets."""

import csv
import io
import re
from collections.abc import Iterable

from digest.model import Record
from digest.render.wording import cited_year, flags, source_line
from digest.text.dates import published_iso
from digest.text.fold import fold, squeeze
from digest.text.names import split_name

_TEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}  # BibTeX counts even escaped braces
)


def ris(records: Iterable[Record]) -> str:
    return "".join(map(_ris_entry, records))


def bibtex(records: Iterable[Record]) -> str:
    return "\n".join(map(_bibtex_entry, records))


def spreadsheet(records: Iterable[Record]) -> str:
    """CSV. It begins with a byte order mark, without which Excel misreads UTF-8."""
    columns = "id title authors date journal citation doi url topics matched_keywords notes other_versions abstract"
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns.split())
    for r in records:
        cells = [r.id, r.title, "; ".join(r.authors), published_iso(r), r.journal or r.venue, source_line(r), r.doi]
        cells += [r.url, "; ".join(r.topics), "; ".join(r.matched_keywords), _notes(r)]
        cells += ["; ".join(other.id for other in r.also), r.abstract]
        # A leading apostrophe keeps a spreadsheet from running a cell as a formula.
        writer.writerow(re.sub(r"^(?=[=+@＝＋－＠-])", "'", squeeze(cell or "")) for cell in cells)
    return f"\ufeff{text.getvalue()}"


def _ris_entry(record: Record) -> str:
    first_page, _, last_page = (record.pages or "").partition("-")
    fields = [
        ("TY", "UNPB" if record.is_preprint else "CHAP" if record.status == "Book" else "JOUR"),
        ("TI", record.title),
        *(("AU", _ris_name(name)) for name in record.authors),
        ("T2", record.journal or record.venue),
        ("J2", record.journal_abbreviation),
        ("PY", str(cited_year(record))),
        ("DA", published_iso(record).replace("-", "/") if cited_year(record) == record.date.year else None),
        ("VL", record.volume),
        ("IS", record.issue),
        ("SP", first_page),
        ("EP", last_page),
        ("SN", record.issn),
        ("DO", record.doi),
        ("AN", record.pmid),
        ("C2", record.pmcid),
        ("UR", record.url),
        ("AB", record.abstract),
        *(("KW", keyword) for keyword in record.author_keywords),
        ("N1", _notes(record)),
    ]
    return "".join(f"{tag}  - {squeeze(value)}\r\n" for tag, value in fields if value) + "ER  - \r\n\r\n"


def _ris_name(author: str) -> str:
    """A final comma tells a reference manager not to split a group's name."""
    family, initials, suffix = split_name(author)
    return ", ".join(filter(None, [family, _dotted(initials), suffix])) if initials else f"{family},"


def _bibtex_entry(record: Record) -> str:
    kind, venue = ("misc", "howpublished") if record.is_preprint else ("article", "journal")
    kind, venue = ("incollection", "booktitle") if record.status == "Book" else (kind, venue)
    fields = {
        "author": " and ".join(map(_bibtex_name, record.authors)),
        "title": f"{{{_tex(record.title)}}}",
        venue: _tex(record.journal or record.venue),
        "year": str(cited_year(record)),
        "volume": _tex(record.volume),
        "number": _tex(record.issue),
        "pages": _tex(record.pages).replace("-", "--"),
        "doi": _verbatim(record.doi),
        "pmid": _tex(record.pmid),
        "url": _verbatim(record.url),
        "note": _tex(_notes(record)),
        "abstract": _tex(record.abstract),
    }
    family = re.sub("[^a-z]", "", fold(split_name(record.authors[0]).family))[:20] if record.authors else ""
    body = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items() if value)
    return f"@{kind}{{{family}{cited_year(record)}{record.ref[:6]},\n{body}\n}}\n"


def _bibtex_name(author: str) -> str:
    family, initials, suffix = split_name(author)
    if not initials:
        return f"{{{_tex(family)}}}"
    protected = f"{{{_tex(family)}}}" if re.search(r"(?i),|\band\b", family) else _tex(family)
    return ", ".join(filter(None, [protected, suffix, _dotted(initials)]))


def _notes(record: Record) -> str:
    return "; ".join(flag.label for flag in flags(record) if flag.tone != "plain")


def _dotted(initials: str) -> str:
    return " ".join(f"{letter}." for letter in initials)


def _tex(text: str | None) -> str:
    return squeeze(text or "").translate(_TEX)


def _verbatim(text: str | None) -> str:
    return re.sub(r"[{}\\\s]", lambda match: f"%{ord(match[0]):02X}", text or "")
