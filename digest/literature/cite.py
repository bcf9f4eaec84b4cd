"""Turn a draft's `[@ref]` into links and a reference list, all built from stored records."""

import re
from bisect import bisect_left, bisect_right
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
from digest.text.fold import fold, squeeze
from digest.text.markdown import address, escape
from digest.workspace import Workspace

LONGEST_DRAFT = 200_000
_SENTENCE_END = re.compile(r"[.?!][\"”’)*_]*+\s++(?=[*_\"“(]*+[A-Z])|\n *+(?:[-*+] |\d++\. |\|)")
_CODE = re.compile(r"(?s)```.*?```|`[^`\n]+`")
_PARAGRAPH = re.compile(r"(?m)(?:^ *>.*\n?)+|(?:^(?! *>)[^\S\n]*+\S.*\n?)+")
_BLOCK_QUOTATION = re.compile(r" *>[ >*_]*+(?![\"“]|\[!|[\w ]{1,30}(?::\*\*|\*\*:))")  # not `> **Bottom line:** …`
_TYPED_LIST = re.compile(r"(?im)^[#* ]*+(?:references|bibliography|works cited)[*: ]*+$")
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
        problems += [
            f"{name} was relayed by a model, but is not the DOI that NCBI has for {record.id}."
            for mention, records in cited
            for name, record in zip(mention.names, records, strict=False)
            if record.relayed and name.startswith("10.") and name.lower() != str(current[record.id].doi).lower()
        ]
        warnings += [
            f"{paper} was relayed under another title. It is “{current[paper].title}”: check that it is the one meant."
            for paper, record in stored.items()
            if record.relayed and fold(record.title) != fold(current[paper].title)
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
                problems.append(f"{name} is not a citation. Write [@ref], with only refs in the brackets.")
            elif mention.by_ref:
                problems.append(f"[@{name}] is an unknown ref. Copy the `ref` of a record that a tool returned.")
            else:
                problems.append(f"{name} was typed, but no tool returned it. Fetch the paper and cite its [@ref].")
        cited.append((mention, list({record.id: record for record in found.values() if record}.values())))
        prose.append(draft[position : mention.start])
        position = mention.end
    if _TYPED_LIST.search(draft):
        problems.append("The draft has a reference list of its own. Remove it: one is built from the [@ref] citations.")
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
    """Each quotation with the papers cited in its sentence, or failing that in its paragraph or the one leading in."""
    starts = [mention.start for mention, _ in cited]

    def within(start: int, end: int) -> Cited:
        return cited[bisect_left(starts, start) : bisect_left(starts, end)]

    def sources(*spans: tuple[int, int]) -> list[str]:
        found = ([record.id for _, records in within(*span) for record in records] for span in spans)
        return list(dict.fromkeys(next(filter(None, found), [])))

    def quoted(start: int, end: int) -> str:
        text = draft[start:end]
        for mention, _ in reversed(within(start, end)):
            text = text[: mention.start - start] + text[mention.end - start :]
        return re.sub(r"(?m)^ *>[ >]*(?:(?:[—–]|--).*$)?", "", text)  # with any line that names the speaker

    prose = _CODE.sub(lambda code: " " * len(code[0]), draft)
    paragraphs = [match.span() for match in _PARAGRAPH.finditer(prose)]
    for n, (start, end) in enumerate(paragraphs):
        earlier = paragraphs[max(n - 1, 0)]
        if _BLOCK_QUOTATION.match(prose, start):
            yield quoted(start, end), sources((start, end), earlier, *paragraphs[n + 1 : n + 2])
            continue
        lead_in = [earlier] if prose[slice(*earlier)].rstrip().endswith(":") else []
        breaks = [start, *(match.end() for match in _SENTENCE_END.finditer(prose, start, end)), end]
        for first, last in ((start + a, start + b) for a, b in quotations(prose[start:end])):
            sentence = breaks[bisect_right(breaks, first) - 1], breaks[bisect_left(breaks, last)]
            yield quoted(first, last), sources(sentence, (start, end), *lead_in)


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
