"""No input may crash a parser or stall it. HYPOTHESIS_PROFILE=long searches harder; findings stay as examples."""

import json
from contextlib import suppress
from datetime import date

from hypothesis import example, given
from hypothesis import strategies as st
from lxml import etree
from lxml.builder import E

from digest import DigestError, Record, UsageError, cite, dedupe, rank, render_digest
from digest.curation.match import Paper, evaluate
from digest.demo.articles import as_xml
from digest.history.store import open_history
from digest.sources.biorxiv.parse import read_page, read_preprint
from digest.sources.pmc.parse import as_markdown, read_article
from digest.sources.pubmed.parse import read_record
from digest.sources.pubmed.replies import read_articles, read_search, read_summaries
from digest.text.markdown import escape
from digest.text.markup import clean_preprint_abstract
from digest.watchlist.lint import lint
from digest.watchlist.load import read
from digest.watchlist.query import parse_query

RECORD = Record(id="x", title="One two", authors=["Ash B"], date="2026-01-01", server="biorxiv", url="")


def soup(words):
    return st.lists(st.sampled_from(words.split("¦")) | st.text(max_size=2), max_size=25).map("".join)


QUERIES = soup('(¦)¦"¦ ¦ AND ¦ OR ¦ NOT ¦[ti]¦[au]¦[1au]¦[tiab:~2]¦[dp]¦:¦*¦one¦ash b¦[¦]¦²')
MARKUP = soup(
    "O_FIG ¦C_FIG¦M_FIG¦O_LI¦C_LI¦O_SCPLOW¦C_SCPLOW¦<i>¦</sup>¦<sup>¦&#¦;¦&amp;¦{¦}¦[¦]¦"
    "beta¦Results¦. ¦\n¦<U+D800>¦&#xD800;¦1"
)
XML_TEXT = st.sampled_from(["", "²", "0", "2026", "13", "Feb", "9" * 5000, "&#0;", " ", "a b"])
KEYS = "esearchresult count idlist errorlist result uids uid title pubdate messages status total collection"
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | XML_TEXT | st.sampled_from(["ok", "uid", "2026-01-01"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
)
TAGS = "sec title p list list-item table tr td sup xref fig caption alternatives sub-article body"
JATS_TAGS = st.sampled_from(TAGS.split())
JATS = st.recursive(
    XML_TEXT,
    lambda inner: st.builds(
        lambda tag, span, parts: (tag, span, parts), JATS_TAGS, XML_TEXT, st.lists(inner, max_size=4)
    ),
)


@given(QUERIES)
def test_queries(tmp_path, text):
    with suppress(UsageError):
        assert evaluate(parse_query(text), Paper(RECORD)) in (True, False, None)
    with suppress(UsageError), open_history(tmp_path / "none", create=False) as history:
        assert history.papers.search(text, None, 1) == []


@given(MARKUP)
def test_markup(text):
    assert clean_preprint_abstract(text).encode().count(b"\x00") == 0


@given(MARKUP, MARKUP, QUERIES)
def test_any_preprint_can_be_linked_ranked_and_rendered(title, authors, keyword):
    row = {
        "doi": "10.1101/1",
        "date": "2026-01-01",
        "version": "1",
        "title": title,
        "abstract": title,
        "authors": authors,
    }
    preprint = read_preprint(row, "biorxiv").replace(matched_keywords=[keyword])
    records = rank(dedupe([preprint, preprint.replace(id="PMID:1", doi=None, server="pubmed")]), [preprint])
    assert all(render_digest(records, format).encode() for format in ("md", "html", "ris", "bibtex", "csv"))


@given(st.lists(st.tuples(st.integers(0, 100), st.none() | XML_TEXT), max_size=8))
@example([(1, "²")])
def test_pubmed_xml(damage):
    notices = [{"type": "ErratumIn", "date": date.min, "citation": "c"}]
    article = {
        "pmid": 1,
        "entered": date(2026, 1, 1),
        "title": "T",
        "journal": "J",
        "authors": ["A B"],
        "abstract": "A",
    }
    xml = as_xml(article | {"mesh": ["M"], "doi": "10.1/x", "notices": notices}, date.max)
    for place, text in damage:
        if elements := list(xml.iterdescendants()):
            element = elements[place % len(elements)]
            element.getparent().remove(element) if text is None else setattr(element, "text", text)
    record = read_record(read_articles(200, etree.tostring(E.PubmedArticleSet(xml)))[0])
    assert record is None or (record.title and record.pmid.isascii() and len(record.pmid) < 20)


@given(JATS)
def test_jats(tree):
    def built(node):
        return node if isinstance(node, str) else E(node[0], *map(built, node[2]), colspan=node[1], rowspan=node[1])

    article = read_article(E("pmc-articleset", E.article(E.body(E.p("Kept"), built(tree)))))
    assert "Kept" in as_markdown(article.sections)


@given(VALUES, st.sampled_from([read_search, read_summaries, read_page]))
def test_json_answers(value, reader):
    with suppress(DigestError):
        assert reader(200, json.dumps(value).encode()) is not None


@given(soup('[@¦]¦[¦](¦)¦"¦“¦”¦> ¦\n¦\n\n¦PMID: ¦PMC¦doi:¦10.5555/¦https://doi.org/¦123456¦ a b c ¦…¦<b>¦;'))
def test_drafts(text):
    with suppress(DigestError):
        assert "<b>" not in cite(text).markdown


@given(
    soup(
        "keywords¦topics¦authors¦to¦weight¦query¦: ¦- ¦\n¦  ¦[¦]¦{¦}¦, ¦&a ¦*a¦!!¦? ¦\"¦'¦|¦a b¦x@¦nan¦"
        "%YAML 1.9\n---\n¦\\U¦\\ud800"
    )
)
@example("%YAML 1.9\n---\n")
@example('name: "\\UFFFFFFFF"')
@example('keywords: "a\\ud800"')
def test_watchlists(text):
    reading = read(text)
    assert bool(reading.watchlist) != bool(reading.problems)
    assert all(problem.line for problem in lint(reading))


def test_long_runs_of_one_character_do_not_stall():
    """Each took minutes, in a pattern that was tried again from every place."""
    assert cite("a" * 190_000).markdown
    assert escape(f"x {'#' * 190_000} x")
