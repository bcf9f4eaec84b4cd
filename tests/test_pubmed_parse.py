import pytest

from digest.sources.pubmed.dates import read_date
from digest.sources.pubmed.parse import read_affiliations, read_grants, read_record
from digest.sources.pubmed.replies import read_articles
from digest.text.dates import published


def element(article="", citation="", data="", issued="<Year>2026</Year>", prolog=""):
    xml = f"""{prolog}<PubmedArticleSet><PubmedArticle><MedlineCitation Status="Publisher"><PMID>007</PMID><Article>
        <Journal><JournalIssue><PubDate>{issued}</PubDate></JournalIssue><Title>J</Title></Journal>{article}</Article>
        {citation}</MedlineCitation><PubmedData>{data}</PubmedData></PubmedArticle></PubmedArticleSet>"""
    return read_articles(200, xml.encode())[0]


def record(*parts, **more):
    return read_record(element(*parts, **more))


def test_the_barest_record():
    bare = record()
    assert (bare.id, bare.abstract, bare.authors, bare.doi, bare.status) == ("PMID:7", None, [], None, "Publisher")
    assert (str(bare.date), published(bare)) == ("2026-01-01", "2026")


def test_markup_in_a_title_does_not_cut_it_short():
    title = "<ArticleTitle><i>E. coli</i> at 10<sup>6</sup> and CO<sub>2</sub> &amp;amp; p&lt;0.05</ArticleTitle>"
    assert record(title).title == "E. coli at 10⁶ and CO2 & p<0.05"


def test_a_structured_abstract_keeps_its_sections():
    parts = '<AbstractText Label="AIM">To <b>see</b>.</AbstractText><AbstractText Label="RESULT">Saw.</AbstractText>'
    structured = record(f"<Abstract>{parts}<CopyrightInformation>©</CopyrightInformation></Abstract>")
    assert structured.abstract == "AIM: To see.\nRESULT: Saw."
    assert [section.label for section in structured.abstract_sections] == ["AIM", "RESULT"]


def test_people_groups_affiliations_and_grants():
    xml = element(
        """<AuthorList><Author><LastName>Ash</LastName><ForeName>Bo-Cy</ForeName><Suffix>Jr</Suffix>
        <AffiliationInfo><Affiliation>A lab</Affiliation></AffiliationInfo></Author>
        <Author ValidYN="N"><LastName>Typo</LastName></Author>
        <Author><CollectiveName>The <i>X</i> Group</CollectiveName></Author></AuthorList>
        <GrantList><Grant><GrantID>R1</GrantID><Agency>Fund</Agency></Grant></GrantList>"""
    )
    assert read_record(xml).authors == ["Ash BC Jr", "The X Group"]
    assert (read_affiliations(xml), read_grants(xml)) == (["A lab"], ["Fund R1"])


def test_a_reference_s_doi_is_not_the_paper_s():
    references = """<ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1/other</ArticleId>
        </ArticleIdList></Reference><ReferenceList></ReferenceList></ReferenceList>"""
    assert record(data=references).doi is None
    assert record('<ELocationID EIdType="doi">10.1/own</ELocationID>', data=references).doi == "10.1/own"


def test_the_online_date_leads():
    online = record("<ArticleDate><Year>2025</Year><Month>12</Month><Day>30</Day></ArticleDate>")
    assert (str(online.date), online.issue_year) == ("2025-12-30", 2026)


def test_notices_may_repeat_or_lack_a_pmid():
    link = '<CommentsCorrections RefType="{}"><RefSource>J. 2026</RefSource>{}</CommentsCorrections>'
    links = link.format("RetractionIn", "<PMID>8</PMID>") * 2 + link.format("ErratumIn", "")
    noted = record(citation=f"<CommentsCorrectionsList>{links}</CommentsCorrectionsList>")
    assert noted.is_retracted
    assert [(notice.kind, notice.pmid) for notice in noted.notices] == [("retraction_in", "8"), ("erratum_in", None)]


def test_a_book_chapter():
    xml = b"""<PubmedArticleSet><PubmedBookArticle><BookDocument><PMID>9</PMID><Book><BookTitle>A Book</BookTitle>
        <PubDate><Year>2020</Year></PubDate><AuthorList Type="editors"><Author><LastName>Ed</LastName></Author>
        </AuthorList></Book><ArticleTitle>A chapter</ArticleTitle><AuthorList Type="authors"><Author>
        <LastName>Au</LastName></Author></AuthorList></BookDocument></PubmedBookArticle></PubmedArticleSet>"""
    chapter = read_record(read_articles(200, xml)[0])
    assert (chapter.title, chapter.journal, chapter.authors, chapter.status) == ("A chapter", "A Book", ["Au"], "Book")


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    (secret := tmp_path / "secret").write_text("SECRET")
    prolog = f'<!DOCTYPE x [<!ENTITY inner "EXPANDED"><!ENTITY outer SYSTEM "{secret.as_uri()}">]>'
    assert record("<ArticleTitle>A &inner; &outer; title</ArticleTitle>", prolog=prolog).title == "A title"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2025 Dec-2026 Jan", ("2025-12-01", "month")),
        ("2026 Spring", ("2026-04-01", "year")),
        ("2026 May 7-14", ("2026-05-07", "day")),
        ("2026 02 31", ("2026-02-01", "month")),
        ("2026 2nd Quarter", ("2026-01-01", "year")),
    ],
)
def test_free_text_dates(text, expected):
    when, precision = read_date(text)
    assert (str(when), precision) == expected
