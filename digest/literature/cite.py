"""Turn a draft's `[@ref]` into links and a reference list, all built from stored records."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from digest.errors import CitationError, SourceError, UsageError
from digest.history.papers import Papers
from digest.history.store import History
from digest.literature.lookup import look_up
from digest.literature.mentions import Mention, mentions, near_misses
from digest.literature.quotes import occurs, quotations
from digest.model import Note, Record
from digest.model.ids import doi_url
from digest.render.wording import flags, reference
from digest.text.fold import squeeze
from digest.text.markdown import address, escape
from digest.workspace import Workspace

LONGEST_DRAFT = 200_000
_SENTENCE_END = re.compile(r"[.?!][\"”’)]*\s+(?=[A-Z])|\n\s*(?:[-*+]|\d+\.) ")
Cited = list[tuple[Mention, list[Record]]]


@dataclass(frozen=True)
class Resolved:
    note: Note
    warnings: list[str]

    @property
    def markdown(self) -> str:
        lines = [f"{n}. {_reference(record)}" for n, record in enumerate(self.note.references, 1)]
        return "\n".join([self.note.text, *(["", "## References", "", *lines] if lines else [])]) + "\n"


def resolve(draft: str, history: History, workspace: Workspace) -> Resolved:
    """Raises CitationError, naming every problem."""
    if len(draft) > LONGEST_DRAFT:
        raise UsageError(f"A draft can have at most {LONGEST_DRAFT:,} characters.")
    draft, papers = draft.replace("\r\n", "\n").strip(), history.papers
    cited, problems = _look_up(draft, papers)
    stored = {record.id: record for _, records in cited for record in records}
    current, warnings = _refreshed(stored, workspace) if not problems else (stored, [])
    if not problems:
        problems += [
            f"{record.id} was relayed by a model, and NCBI has not confirmed it. Try again, or leave it out."
            for record in current.values()
            if record.relayed
        ]

    def source_text(paper: str) -> str:
        versions = [record for record in (stored[paper], current[paper]) if not record.relayed]
        return "\n".join([*(f"{r.title}\n{r.abstract or ''}" for r in versions), papers.full_text(paper) or ""])

    for quotation, sources in _quotations(draft, cited):
        if not sources and len(quotation.split()) > 4:
            problems.append(
                f"The quotation “{squeeze(quotation)}” has no citation. Add its [@ref], or drop the quotes."
            )
        elif sources and not any(occurs(quotation, source_text(paper)) for paper in sources):
            where = " or ".join(f"[@{stored[paper].ref}]" for paper in sources)
            problems.append(f"The quotation “{squeeze(quotation)}” is not in {where}. Copy it exactly, or paraphrase.")
    if problems:
        raise CitationError(list(dict.fromkeys(problems)))
    warnings += [
        f"{r.id} is marked: {flag.label}." for r in current.values() for flag in flags(r) if flag.tone == "grave"
    ]
    return Resolved(Note(text=_linked(draft, cited, current), references=list(current.values())), warnings)


def _look_up(draft: str, papers: Papers) -> tuple[Cited, list[str]]:
    cited: Cited = []
    problems, prose, position = [], [], 0
    for mention in mentions(draft):
        found = {name: papers.by_ref(name) if mention.by_ref else papers.get(name) for name in mention.names}
        for name in (name for name, record in found.items() if record is None):
            if mention.is_malformed:
                problems.append(f"{name} is not a whole citation. Write it as [@ref].")
            elif mention.by_ref:
                problems.append(f"[@{name}] is an unknown ref. Copy the `ref` of a record that a tool returned.")
            else:
                problems.append(f"{name} was typed, but no tool returned it. Fetch the paper and cite its [@ref].")
        cited.append((mention, list({record.id: record for record in found.values() if record}.values())))
        prose.append(draft[position : mention.start])
        position = mention.end
    rest = " ".join([*prose, draft[position:]])
    problems += [f"{word} looks like a mistyped DOI. Cite by [@ref]." for word in near_misses(rest, papers.dois())]
    problems += [
        f"{w} is a ref. Write it as [@{w}]." for w in re.findall(r"\b[a-z2-7]{10}\b", rest) if papers.by_ref(w)
    ]
    return cited, problems


def _refreshed(stored: dict[str, Record], workspace: Workspace) -> tuple[dict[str, Record], list[str]]:
    """A paper may have been retracted since it was stored."""
    try:
        fresh = look_up([record.id for record in stored.values() if record.server != "journal"], workspace, 0)
    except SourceError as error:
        return stored, [f"The references were not checked for recent retractions. {error}"]
    usable = {paper: r for paper, r in fresh.items() if r.id == paper and (stored[paper].relayed or not r.summary_only)}
    return stored | usable, []


def _quotations(draft: str, cited: Cited) -> Iterator[tuple[str, list[str]]]:
    """Each quotation with the papers cited in its sentence, or failing that in its paragraph."""

    def sources(*spans: tuple[int, int]) -> list[str]:
        found = ([r.id for m, records in cited if start <= m.start < end for r in records] for start, end in spans)
        return list(dict.fromkeys(next(filter(None, found), [])))

    def without_citations(start: int, end: int) -> str:
        text = draft[start:end]
        for mention, _ in reversed(cited):
            if start <= mention.start < end:
                text = text[: mention.start - start] + text[mention.end - start :]
        return text

    paragraphs = [match.span() for match in re.finditer(r"(?m)(?:^ *>.*\n?)+|(?:^(?! *>).*\S.*\n?)+", draft)]
    for n, (start, end) in enumerate(paragraphs):
        if draft[start:end].lstrip().startswith(">"):
            block = re.sub(r"(?m)^[ >]*(?:[—–]|--).*$|^[ >]+", "", without_citations(start, end))
            if not re.search('["“]', block):
                yield block, sources((start, end), paragraphs[max(n - 1, 0)], *paragraphs[n + 1 : n + 2])
                continue
        breaks = [start, *(start + match.end() for match in _SENTENCE_END.finditer(draft[start:end])), end]
        for _, first, last in quotations(draft[start:end]):
            first, last = start + first, start + last
            sentence = max(b for b in breaks if b <= first), min(b for b in breaks if b >= last)
            text = re.sub(r"(?m)^ *> ?", "", without_citations(first + 1, last - 1))
            yield text, sources(sentence, (start, end))


def _linked(draft: str, cited: Cited, current: dict[str, Record]) -> str:
    numbers = {paper: number for number, paper in enumerate(current, 1)}
    parts, position = [], 0
    for mention, records in cited:
        links = ", ".join(_link(numbers[record.id], current[record.id]) for record in records)
        parts += [_inert(draft[position : mention.start]), f"{_inert(mention.label)} \\[{links}\\]".lstrip()]
        position = mention.end
    return "".join([*parts, _inert(draft[position:])])


def _inert(prose: str) -> str:
    """A draft is Markdown, but it may not carry HTML, load images or run scripts."""
    prose = re.sub(r"<(?=[A-Za-z/!?])", "&lt;", prose).replace("![", "!\\[")
    return re.sub(r"\](?=\((?!https?://)|:)", r"\\]", prose)


def _link(number: int, record: Record) -> str:
    mark = ", retracted" if record.is_retracted else ", withdrawn" if record.withdrawn else ""
    return f"[{number}{mark}]({address(record.url)})"


def _reference(record: Record) -> str:
    marks = "".join(f"**{flag.label}.** " for flag in flags(record) if flag.tone == "grave")
    links = [f"[doi:{escape(record.doi)}]({address(doi_url(record.doi))})"] if record.doi else []
    links += [f"[{record.id}]({address(record.url)})"] if record.pmid else []
    return f"{marks}{escape(reference(record))} {' '.join(links)}".rstrip()
