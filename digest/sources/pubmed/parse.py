"""PubMed's XML to records. Children are walked once, by tag, which is several times faster than paths."""

import re
from datetime import date
from typing import Any

from digest.model import Notice, NoticeKind, Precision, Record, Section
from digest.model.ids import find_doi, pubmed_url
from digest.model.record import NO_TITLE
from digest.sources.pubmed.dates import read_date
from digest.sources.xml import Element
from digest.text.fold import squeeze
from digest.text.markup import clean_line, clean_paragraphs, superscript
from digest.text.names import initials_of

Children = dict[Any, Element]
_NOTICES: dict[str | None, NoticeKind] = {
    "RetractionIn": "retraction_in",
    "RetractionOf": "retraction_of",
    "ExpressionOfConcernIn": "concern_in",
    "ExpressionOfConcernFor": "concern_for",
    "ErratumIn": "erratum_in",
    "ErratumFor": "erratum_for",
    "RetractedandRepublishedIn": "republished_in",
    "RetractedandRepublishedFrom": "republished_from",
    "UpdateIn": "update_in",
    "UpdateOf": "update_of",
    "CommentOn": "comment_on",
}


def without_references(body: bytes) -> bytes:
    """Reference lists are most of the bytes, and hold other papers' ids. Nothing here needs them."""
    kept, position = [], 0
    while (start := body.find(b"<ReferenceList>", position)) >= 0:
        end = body.rfind(b"</ReferenceList>", start, body.find(b"</Pubmed", start))
        if end < 0:
            break
        kept.append(body[position:start])
        position = end + len(b"</ReferenceList>")
    return b"".join([*kept, body[position:]])


def read_record(element: Element) -> Record | None:
    """None for an element with no PMID or no date at all."""
    top = _children(element)
    is_book = "BookDocument" in top
    citation_element = top.get("BookDocument" if is_book else "MedlineCitation")
    if citation_element is None:
        return None
    citation = _children(citation_element)
    data = _children(top.get("PubmedBookData" if is_book else "PubmedData"))
    article = citation if is_book else _children(citation.get("Article"))
    container = _children(article.get("Book" if is_book else "Journal"))
    issue = container if is_book else _children(container.get("JournalIssue"))

    pmid = _plain(citation.get("PMID")).lstrip("0")
    entered = next((_date(day) for day in _each(data.get("History")) if day.get("PubStatus") == "entrez"), None)
    issued = _date(issue.get("PubDate"))
    dated = _date(article.get("ContributionDate" if is_book else "ArticleDate")) or issued or entered
    if not (re.fullmatch("[0-9]{1,12}", pmid) and dated):
        return None

    ids = {i.get("IdType"): i.text for holder in (citation, data) for i in _each(holder.get("ArticleIdList"))}
    book_title = _line(container.get("BookTitle"))
    sections = _sections(article.get("Abstract", citation.get("OtherAbstract")))
    types = element.iter("PublicationType") if is_book else _each(article.get("PublicationTypeList"))
    return Record(
        id=f"PMID:{pmid}",
        title=_title(article) or book_title or NO_TITLE,
        authors=_authors(citation_element, container) if is_book else _names(article.get("AuthorList")),
        abstract="\n".join(f"{s.label}: {s.text}" if s.label else s.text for s in sections) or None,
        abstract_sections=sections if any(section.label for section in sections) else [],
        date=dated[0],
        date_precision=dated[1],
        entered=entered[0] if entered else None,
        revised=revised[0] if (revised := _date(citation.get("DateRevised"))) else None,
        issue_year=issued[0].year if issued else None,
        server="pubmed",
        url=pubmed_url(pmid),
        doi=(ids.get("doi") or "").strip() or _located_doi(article),
        pmcid=(ids.get("pmc") or "").strip() or None,
        status="Book" if is_book else citation_element.get("Status"),
        journal=_book_venue(article, container) if is_book else _line(container.get("Title")) or None,
        journal_abbreviation=_line(container.get("ISOAbbreviation")) or None,
        issn=_plain(container.get("ISSN")) or None,
        volume=_plain(issue.get("Volume")) or None,
        issue=_plain(issue.get("Issue")) or None,
        pages=_pages(_children(article.get("Pagination"))),
        publication_types=[kind.text for kind in types if kind.text],
        mesh_terms=[term for heading in _each(citation.get("MeshHeadingList")) if (term := _descriptor(heading))],
        author_keywords=[word for k in citation_element.iterchildren("KeywordList") for word in map(_line, k) if word],
        notices=_notices(citation.get("CommentsCorrectionsList")),
    )


def read_affiliations(element: Element) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_line, element.iterfind(".//Author/AffiliationInfo/Affiliation")))))


def read_grants(element: Element) -> list[str]:
    grants = map(_children, element.iter("Grant"))
    return list(dict.fromkeys(squeeze(f"{_plain(g.get('Agency'))} {_plain(g.get('GrantID'))}") for g in grants))


def _children(element: Element | None) -> Children:
    """The first child with each tag."""
    return {} if element is None else {child.tag: child for child in element[::-1]}


def _each(element: Element | None) -> list[Element]:
    return [] if element is None else element[:]


def _plain(element: Element | None) -> str:
    return "" if element is None else (element.text or "").strip()


def _line(element: Element | None) -> str:
    return "" if element is None else clean_line(_flat(element))


def _flat(element: Element) -> str:
    text = element.text or ""
    for child in element:
        inner = _flat(child) if isinstance(child.tag, str) else ""
        if child.tag == "sup" and text[-1:].isdigit() and inner.lstrip("+-−–").isdigit():
            inner = superscript(inner)  # or 10⁶ would read as 106
        elif str(child.tag).endswith("}math"):
            inner = "".join(inner.split())
        text += inner + (child.tail or "")
    return text


def _title(article: Children) -> str:
    title = _line(article.get("ArticleTitle"))
    return (_line(article.get("VernacularTitle")) or title) if title in ("", "[Not Available].") else title


def _sections(abstract: Element | None) -> list[Section]:
    sections = []
    for part in _each(abstract):
        if part.tag == "AbstractText" and (text := clean_paragraphs(squeeze(_flat(part)))):
            label = clean_line(part.get("Label") or "").rstrip(":")
            sections.append(Section(label=label if label not in ("", "UNLABELLED") else None, text=text))
    return sections


def _authors(book_document: Element, book: Children) -> list[str]:
    """A chapter's own authors; failing those, the book's authors or editors."""
    lists = (own for own in book_document.iterchildren("AuthorList") if own.get("Type") != "editors")
    return _names(next(lists, book.get("AuthorList")))


def _names(author_list: Element | None) -> list[str]:
    names = []
    for author in _each(author_list):
        parts = {child.tag: child.text for child in author}
        if author.get("ValidYN") == "N":  # a misspelling that an erratum corrected
            continue
        if family := parts.get("LastName"):
            initials = parts.get("Initials") or initials_of(parts.get("ForeName") or "")
            names.append(clean_line(f"{family} {initials} {parts.get('Suffix') or ''}"))
        elif group := _line(author.find("CollectiveName")):
            names.append(group)
    return names


def _date(element: Element | None) -> tuple[date, Precision] | None:
    return None if element is None else read_date(" ".join([part.text or "" for part in element[:3]]))


def _located_doi(article: Children) -> str | None:
    if (first := article.get("ELocationID")) is None:
        return None
    places = [first, *first.itersiblings("ELocationID")]
    return next((_plain(p) for p in places if p.get("EIdType") == "doi" and p.get("ValidYN") != "N"), None) or None


def _book_venue(chapter: Children, book: Children) -> str | None:
    publisher = _line(_children(book.get("Publisher")).get("PublisherName"))
    return (_line(book.get("BookTitle")) if "ArticleTitle" in chapter else publisher) or None


def _pages(pagination: Children) -> str | None:
    first_and_last = "-".join(filter(None, (_plain(pagination.get("StartPage")), _plain(pagination.get("EndPage")))))
    return first_and_last or _plain(pagination.get("MedlinePgn")) or None


def _descriptor(heading: Element) -> str | None:
    return heading[0].text if len(heading) else None


def _notices(links: Element | None) -> list[Notice]:
    notices: dict[tuple[str, str], Notice] = {}
    for link in _each(links):
        if kind := _NOTICES.get(link.get("RefType")):
            parts = _children(link)
            citation, pmid = _line(parts.get("RefSource")), _plain(parts.get("PMID"))
            notice = Notice(kind=kind, pmid=pmid or None, doi=find_doi(citation), citation=citation)
            notices.setdefault((kind, pmid or citation), notice)  # PubMed repeats some links
    return list(notices.values())
