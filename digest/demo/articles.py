"""An invented article as PubMed's XML."""

from datetime import date
from typing import Any

from lxml.builder import E

from digest.sources.xml import Element

Article = dict[str, Any]


def as_xml(article: Article, today: date) -> Element:
    """A notice shows from the day after its date."""
    notices = [notice for notice in article.get("notices", []) if notice["date"] < today]
    revised = max([article.get("revised") or article["entered"], *(notice["date"] for notice in notices)])
    abstract = article.get("abstract") or {}
    sections = {"UNLABELLED": abstract} if isinstance(abstract, str) else abstract
    names = (name.rpartition(" ") for name in article.get("authors", []))
    ids = (E.ArticleId(article[kind], IdType=kind) for kind in ("doi", "pmc") if kind in article)
    links = (
        E.CommentsCorrections(E.RefSource(each["citation"]), E.PMID(str(each.get("pmid", ""))), RefType=each["type"])
        for each in notices
    )
    return E.PubmedArticle(
        E.MedlineCitation(
            E.PMID(str(article["pmid"])),
            E.DateRevised(*_day(revised)),
            E.Article(
                E.Journal(
                    E.JournalIssue(E.PubDate(*_day(article.get("published") or article["entered"]))),
                    E.Title(article["journal"]),
                ),
                E.ArticleTitle(article["title"]),
                E.Abstract(*(E.AbstractText(text, Label=label) for label, text in sections.items())),
                E.AuthorList(*(E.Author(E.LastName(family), E.Initials(initials)) for family, _, initials in names)),
                E.PublicationTypeList(*map(E.PublicationType, article.get("types", ["Journal Article"]))),
            ),
            E.CommentsCorrectionsList(*links),
            E.MeshHeadingList(*(E.MeshHeading(E.DescriptorName(term)) for term in article.get("mesh", []))),
            Status="Publisher",
        ),
        E.PubmedData(E.History(E.PubMedPubDate(*_day(article["entered"]), PubStatus="entrez")), E.ArticleIdList(*ids)),
    )


def _day(day: date) -> list[Element]:
    return [E.Year(str(day.year)), E.Month(str(day.month)), E.Day(str(day.day))]
