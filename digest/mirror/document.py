"""A paper as a Markdown document. It holds nothing that depends on when it was made."""

import json
from dataclasses import dataclass

from digest.model import Record, Section
from digest.model.ids import doi_url, pmc_url
from digest.sources.pmc.parse import Article, as_markdown
from digest.text.dates import published_iso
from digest.text.markdown import address, escape


@dataclass(frozen=True)
class Document:
    record: Record
    content: str
    has_full_text: bool

    @property
    def front_matter(self) -> str:
        """JSON values are YAML too, and no title can break out of one."""
        r = self.record
        values = {"pmid": r.pmid, "title": r.title, "authors": r.authors, "journal": r.journal}
        values |= {"date": published_iso(r), "doi": r.doi, "pmcid": r.pmcid, "url": r.url, "mesh": r.mesh_terms}
        return "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items() if value)

    @property
    def text(self) -> str:
        return f"---\n{self.front_matter}---\n\n{self.content}"


def document(record: Record, article: Article | None = None) -> Document:
    facts = {
        "Authors": escape(", ".join(record.authors)),
        "Journal": escape(record.journal or ""),
        "Date": published_iso(record),
        "PMID": _link(str(record.pmid), record.url),
        "DOI": record.doi and _link(record.doi, doi_url(record.doi)),
        "PMCID": record.pmcid and _link(record.pmcid, pmc_url(record.pmcid)),
    }
    blocks = [f"# {escape(record.title)}"]
    for notice in record.linked("concern_in"):
        blocks.append(f"> **Expression of concern.** This paper's reliability is in doubt: {escape(notice.citation)}")
    blocks.append("\n".join(f"- **{name}:** {value}" for name, value in facts.items() if value))
    if record.abstract:
        blocks.append("## Abstract")
        for section in record.abstract_sections or [Section(text=record.abstract)]:
            blocks += [f"### {escape(section.label)}"] if section.label else []
            blocks += map(escape, section.text.splitlines())
    if record.mesh_terms:
        blocks += ["## MeSH terms", "\n".join(f"- {escape(term)}" for term in record.mesh_terms)]
    if article and article.is_open:
        blocks.append(as_markdown([section for section in article.sections if section.label != "Abstract"]))
    return Document(record, "\n\n".join(blocks) + "\n", bool(article and article.is_open))


def _link(label: str, url: str) -> str:
    return f"[{escape(label)}]({address(url)})"
