"""Every real record and recorded response is read whole."""

import gzip
import html
import json
import re

import pytest
from lxml import etree

from digest import SourceError
from digest.sources.biorxiv.parse import read_page, read_preprint
from digest.sources.pmc.parse import as_markdown, read_article
from digest.sources.pubmed.parse import read_record
from digest.sources.pubmed.replies import read_articles, read_search, read_set, read_summaries
from tests.standin.server import SHARED, calendar

RECORDED = SHARED / "data" / "recorded"
RESIDUE = re.compile(
    r"[OMC]_(FIG|TBL|LI|ST_ABS|SCP|TEXTBOX|QD|LINKSMALL)|org\.highwire|</?(i|b|p|su[bp]|em|br)\s?/?>|&(amp|lt|gt|ge|le|#\d+);"
    r"|\{(alpha|beta|gamma|mu|micro|\+/-|degrees)\}|\[~\]"
)
FUSED_HEADING = re.compile(r"\b(Background|Methods|Results|Conclusions)[A-Z][a-z]")


def letters(text):
    plain = re.sub(r"<U\+\w{4}>", "", html.unescape(html.unescape(text)))
    return re.sub("[^a-z]", "", re.sub(r"</?[A-Za-z][\w:]*( [\w:]+=[^<>]*)?/?>", "", plain).lower())


def test_every_pubmed_record():
    count = 0
    for row in calendar("pubmed"):
        [element] = read_articles(200, f"<PubmedArticleSet>{row['xml']}</PubmedArticleSet>".encode())
        record, count = read_record(element), count + 1
        assert (record.pmid, str(record.entered)) == (row["pmid"], row["crdt"])
        assert (record.doi or "").lower() == (row["doi"] or "").lower()
        assert not RESIDUE.search(f"{record.title} {record.abstract}"), record.id
        title = "".join(element.xpath("string(.//ArticleTitle)"))
        assert letters(title) in letters(record.title) or title == "[Not Available]."
        for part in element.xpath(".//Abstract/AbstractText"):
            assert letters("".join(part.itertext())) in letters(record.abstract or ""), record.id
    assert count == 5199


def test_every_preprint_row():
    rows = [entry["row"] for entry in calendar("preprints")]
    for row in rows:
        record = read_preprint(row, row["server"].lower())
        text = f"{record.title} {record.abstract}"
        assert not (RESIDUE.search(text) or FUSED_HEADING.search(text)), record.id
        prose = re.sub(
            r"(?s)O_(FIG|TBL).*?C_\1|\{.*?\}|\[.*?\]|<.*?>|\S*[_\\]\S*", " ", f"{row['title']} {row['abstract']}"
        )
        lost = {word for word in re.findall(r"\b[a-z]{5,}\b", prose) if word not in text.lower()}
        assert lost <= {"abstract", "summary", "graphic", "figure", "contents", "version", "larger", "table"}, record.id
    assert len(rows) == 4067


def test_every_pmc_article_keeps_every_paragraph():
    states = []
    for row in calendar("pmc"):
        body = re.sub(r"<\?xml.*?\?>|<!DOCTYPE[^>]*>|</?pmc-articleset>", "", row["xml"])
        root = read_set("pmc-articleset", 200, f"<pmc-articleset>{body}</pmc-articleset>".encode())
        article = read_article(root)
        states.append(article.is_open)
        assert article.is_open == bool(root.xpath("article/body//p"))
        text = re.sub("[^a-z]", "", html.unescape(as_markdown(article.sections)).lower())
        etree.strip_elements(root, "ref-list", "permissions", "sec-meta", with_tail=False)
        for run in root.xpath("(article/body | article/back | article/floats-group | //abstract)//p/text()"):
            assert re.sub("[^a-z]", "", run.lower()) in text, row["pmcid"]
    assert (len(states), set(states)) == (26, {True, False})


def test_recorded_searches_and_listings():
    searches, listings = sorted(RECORDED.glob("eutils/esearch*.json")), sorted(RECORDED.glob("biorxiv/*"))
    assert (len(searches), len(listings)) == (9, 7)
    for file in searches:
        said, reply = json.loads(file.read_bytes())["esearchresult"], read_search(200, file.read_bytes())
        assert (reply.count, reply.pmids) == (int(said["count"]), said["idlist"])
    for file in listings:
        body = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        said, page = json.loads(body), read_page(200, body)
        assert page.total == int(said["messages"][0]["total"])
        assert [read_preprint(row, "biorxiv").id for row in page.rows] == [row["doi"] for row in said["collection"]]


@pytest.mark.parametrize(
    ("pattern", "reader", "status", "cause"),
    [
        ("efetch_error*", read_articles, 200, "parameter"),
        ("efetch_invalid_api_key*", read_articles, 400, "refused the API key"),
        ("esearch_backend_failed*", read_search, 200, "Search Backend failed"),
        ("esummary_414*", read_summaries, 414, "too long"),
        ("esummary_429*", read_summaries, 429, "rate limit"),
    ],
)
def test_recorded_errors(pattern, reader, status, cause):
    [*files] = RECORDED.glob(f"eutils/{pattern}")
    assert files
    for file in files:
        with pytest.raises(SourceError, match=cause):
            reader(status, file.read_bytes())
