"""How records, updates and digests are put into words. These are the templates' filters."""

from collections.abc import Sequence
from typing import NamedTuple

from digest.model import SERVER_NAMES, Digest, Record, Update
from digest.model.digest import NOTICE_LINKS
from digest.model.ids import doi_url, pmc_url, pubmed_url
from digest.text.dates import published
from digest.text.names import Name, split_name

LONGEST_FULL_BYLINE = 6
UPDATE_LABELS = {
    "retracted": "Retracted",
    "concern": "Expression of concern",
    "withdrawn": "Withdrawn",
    "corrected": "Corrected",
    "published": "Now published",
    "revised": "Revised",
}
_DATE_NAMES = {"pdat": "publication date", "crdt": "creation date", "edat": "entry date", "mhda": "MeSH date"}
_NOTABLE_TYPES = {
    "Retraction Notice": "Retraction notice",
    "Published Erratum": "Erratum",
    "Practice Guideline": "Guideline",
    "Meta-Analysis": "Meta-analysis",
    "Systematic Review": "Systematic review",
    "Clinical Trial Protocol": "Protocol",
    "Randomized Controlled Trial": "Randomised trial",
    "Case Reports": "Case report",
    "Review": "Review",
    "Editorial": "Editorial",
    "Letter": "Letter",
}


class Link(NamedTuple):
    label: str
    url: str


class Flag(NamedTuple):
    label: str
    tone: str  # "grave", "preprint" or "plain"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def headline(digest: Digest) -> str:
    """The counts. An incomplete digest never claims that there is nothing new."""
    parts = [plural(len(digest.entries), "new paper")] if digest.entries else []
    parts += [plural(len(digest.updates), "update")] if digest.updates else []
    return ", ".join(parts) or ("No new papers" if digest.complete else "No papers received")


def byline(record: Record, watched: Sequence[Name] = ()) -> str:
    """A long list keeps its first three names, its last, and anyone watched."""
    authors = record.authors
    if len(authors) <= LONGEST_FULL_BYLINE:
        return ", ".join(authors)
    shown: list[str] = []
    for place, name in enumerate(authors):
        if place < 3 or place == len(authors) - 1 or any(wanted.covers(split_name(name)) for wanted in watched):
            shown.append(name)
        elif shown[-1] != "…":
            shown.append("…")
    return ", ".join(shown).replace(", …,", " …")


def lead_author(record: Record) -> str:
    return f"{record.authors[0]}{' et al.' if len(record.authors) > 1 else ''}" if record.authors else ""


def title(record: Record) -> str:
    """Without the full stop that PubMed adds."""
    return record.title if record.title.endswith(("..", " al.", " sp.", " L.")) else record.title.removesuffix(".")


def flags(record: Record) -> list[Flag]:
    version = f" v{record.version}" if (record.version or 1) > 1 else ""
    kind = next((label for kind, label in _NOTABLE_TYPES.items() if kind in record.publication_types), None)
    candidates = [
        (record.is_retracted, "RETRACTED", "grave"),
        (record.withdrawn, "WITHDRAWN", "grave"),
        (record.linked("concern_in"), "Expression of concern", "grave"),
        (record.is_preprint, f"Preprint{version}", "preprint"),
        (kind, kind or "", "plain"),
        (record.linked("erratum_in"), "Has a correction", "plain"),
        (record.summary_only, "Abstract not received", "plain"),
        (record.relayed, "Relayed by a model", "plain"),
    ]
    return [Flag(label, tone) for applies, label, tone in candidates if applies]


def links(record: Record, proxy: str = "") -> list[Link]:
    """A library's proxy goes before the links that may lead to a paywall."""
    found = [Link(SERVER_NAMES[record.server], home(record, proxy))] if record.server != "journal" else []
    if record.doi:
        found.append(Link("DOI", ("" if record.is_preprint else proxy) + doi_url(record.doi)))
    if record.pmcid:
        found.append(Link("Free full text", pmc_url(record.pmcid)))
    return found + version_links(record, proxy)


def version_links(record: Record, proxy: str = "") -> list[Link]:
    found = []
    for other in record.also:
        label = f"Preprint on {other.venue}" if other.is_preprint and other.server != "pubmed" else "Other version"
        found.append(Link(label, home(other, proxy)))
    if record.published_doi:
        found.append(Link("Journal version", proxy + doi_url(record.published_doi)))
    for other_id in record.possibly_same:
        url = pubmed_url(other_id[5:]) if other_id.startswith("PMID:") else doi_url(other_id)
        found.append(Link(f"Possibly the same as {other_id}", url))
    return found


def home(record: Record, proxy: str = "") -> str:
    return record.url if record.is_preprint or not record.url.startswith("http") else proxy + record.url


def news(update: Update) -> str:
    record, related = update.record, update.related
    if update.kind == "published" and related:
        retitled = related.server == "pubmed" and title(related).casefold() != title(record).casefold()
        where = f"In {related.journal or 'a journal'}, {published(related)}"
        return f"{where}, as “{title(related)}”." if retitled else f"{where}."
    if update.kind in ("revised", "withdrawn"):
        return f"Version {record.version} was posted on {published(record)}."
    notices = record.linked(*NOTICE_LINKS.get(update.kind, NOTICE_LINKS["corrected"]))
    return f"Notice: {notices[-1].citation}" if notices and notices[-1].citation else ""


def small_print(digest: Digest) -> list[str]:
    """The rest of the receipt: which dates were searched, every error and warning, and the checks for updates."""
    lines = []
    for receipt in digest.sources:
        if dates := [f"{_DATE_NAMES.get(field, field)} ({field.upper()})" for field in receipt.date_fields]:
            lines.append(f"PubMed was searched by {' or '.join(dates)}.")
        lines += [*receipt.errors, *receipt.warnings]
    for check in digest.checks:
        if not check.complete:
            lines += [f"The check for updates failed. {error}" for error in check.errors]
        elif check.server == "pubmed":
            lines.append(f"Checked {plural(check.received, 'earlier paper')} for retractions and corrections.")
        else:
            lines.append(f"Checked {SERVER_NAMES[check.server]}'s {plural(check.received, 'recent journal link')}.")
    return list(dict.fromkeys(lines))


def cited_year(record: Record) -> int:
    """A citation with a volume takes the issue's year, which may follow the online one."""
    return (record.volume and record.issue_year) or record.date.year


def source_line(record: Record) -> str:
    """The journal, year, volume and pages, as a reference list gives them."""
    if not record.volume:
        return f"{record.venue}. {published(record)}{f', version {record.version}' if record.version else ''}"
    issue, pages = f"({record.issue})" if record.issue else "", f":{record.pages}" if record.pages else ""
    return f"{record.venue}. {cited_year(record)};{record.volume}{issue}{pages}"


def reference(record: Record) -> str:
    authors = ", ".join(record.authors[:6]) + (", et al" if len(record.authors) > 6 else "")
    parts = [authors, record.title, source_line(record) + (" (preprint)" if record.is_preprint else "")]
    return " ".join(part if part[-1] in ".?!" else f"{part}." for part in parts if part)
