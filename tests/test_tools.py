import json
from pathlib import Path

import httpx
import pytest

import digest
from tests.world import WEEK_21, day, down

JATS = """<pmc-articleset><article><front><article-meta><article-id pub-id-type="pmcid">PMC5</article-id>
<article-id pub-id-type="pmid">101</article-id><pub-date><year>2026</year></pub-date></article-meta></front>{}
</article></pmc-articleset>"""
BODY = """<body><sec><title>Results</title><p>Cysts shrank by half<sup><xref>1</xref></sup>.</p><table-wrap>
<label>Table 1</label><caption><p>Sizes</p></caption>
<table><tr><th colspan="2">mm</th></tr><tr><td>1|2</td><td>3</td></tr>
</table></table-wrap></sec><sec><title>Methods</title><p>{}</p></sec></body>"""


def serve_pmc(world, body):
    world.faults["efetch"] = lambda asked: asked.form["db"] == "pmc" and httpx.Response(200, text=JATS.format(body))


def test_search_pages_and_passes_the_query_unchanged(world):
    for _ in range(25):
        world.article()
    first = digest.search_pubmed("zorbin[ti]")
    rest = digest.search_pubmed("zorbin[ti]", offset=first.next_offset, include_abstracts=True)
    assert (first.total, len(first.results), len(rest.results), rest.next_offset) == (25, 20, 5, None)
    assert (first.results[0].abstract, bool(rest.results[0].abstract)) == (None, True)
    assert world.log[0].form["term"] == "zorbin[ti]"


def test_articles_name_what_was_not_found(cli, world):
    world.article(mesh=["Mice"])
    result = cli("tool", "fetch_pubmed_articles", "PMID:101", "5").json
    assert (result["not_found"], result["articles"][0]["mesh_terms"]) == (["5"], ["Mice"])


def test_full_text_by_section_can_be_quoted(world):
    world.article(pmc="PMC5")
    serve_pmc(world, BODY.format("word " * 7000))
    start = digest.fetch_pmc_fulltext("PMC5")
    assert (
        start.markdown
        == "## Results\n\nCysts shrank by half\\[1\\].\n\n**Table 1**\n\nSizes\n\n| mm | mm |\n|---|---|\n| 1\\|2 | 3 |"
    )
    assert list(start.sections) == ["Results", "Methods"]
    assert digest.fetch_pmc_fulltext("101", sections="methods").markdown.startswith("## Methods")
    assert digest.cite(f'So "cysts shrank by half" [@{start.paper.ref}].').markdown


def test_not_open_is_an_answer_and_an_outage_is_not(world):
    world.article(pmc="PMC5")
    world.article()
    world.faults["efetch"] = lambda asked: asked.form["db"] == "pmc" and down()
    with pytest.raises(digest.SourceError):
        digest.fetch_pmc_fulltext("101")
    serve_pmc(world, "")
    assert [digest.fetch_pmc_fulltext(pmid).status for pmid in ("101", "102")] == ["not_open_access", "not_in_pmc"]


def test_preprints(world):
    doi = world.preprint(server="medrxiv")["doi"]
    world.preprint(
        "2026-05-22",
        server="medrxiv",
        doi=doi,
        version=2,
        published="10.5555/j",
        published_on=day("2026-05-23"),
        journal="J",
    )
    assert [found.id for found in digest.search_biorxiv("zorb*", "2026-05-18", "2026-05-24").results] == [doi]
    preprint = digest.fetch_biorxiv_preprint(f"https://www.medrxiv.org/content/{doi}v1.full")
    assert (preprint.versions, preprint.published_doi) == ({1: "2026-05-20", 2: "2026-05-22"}, "10.5555/j")


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["search_pubmed", "a or b"], "Write OR"),
        (["search_pubmed", "a", "--max-results", "101"], "less than or equal to 100"),
        (["search_biorxiv", "a", "2026-01-01", "2026-03-01"], "at most 31"),
        (["fetch_pubmed_articles", "10.5555/x"], "search_pubmed"),
        (["read_watchlist", "../secret"], "There is no watchlist"),
        (["edit_watchlist", "../out", "create", "a"], "unused name"),
        (["edit_watchlist", "w", "add", "x@example.org", "--key", "to"], "`key`"),
    ],
)
def test_a_bad_call_says_how_to_correct_it(cli, world, watchlist, arguments, advice):
    watchlist()
    ran = cli("tool", *arguments)
    assert (ran.code, advice in ran.err, world.log) == (2, True, [])


def test_a_link_does_not_lead_a_tool_out_of_the_folder(cli, watchlist):
    watchlist()
    Path("outside.yaml").write_text("keywords: [a]")
    Path("watchlists/link.yaml").symlink_to("../outside.yaml")
    assert cli("tool", "edit_watchlist", "link", "add", "b").code == 2


def test_a_connector_s_truncation_is_caught_and_its_records_are_confirmed_before_citing(cli, world):
    fetch = ("fetch", "pubmed", *WEEK_21, "-k", "zorbin")
    pmids = [str(world.article()["pmid"]) for _ in range(25)]
    [query] = cli(*fetch, "--print-query").json["queries"]
    articles = [
        {"identifiers": {"pmid": pmid}, "title": "Retyped", "publication_date": {"year": 2026}} for pmid in pmids
    ]
    answers = json.dumps({"pmids": pmids, "total_count": 25, "query": query}) + json.dumps({"articles": articles[:20]})
    ran = cli(*fetch, "--from-mcp", "-", stdin=answers)
    assert (ran.code, ran.json["transport_used"], ran.json["missing_pmids"]) == (3, "mcp", pmids[20:])
    ran = cli(*fetch, "--from-mcp", "-", stdin=answers + json.dumps({"articles": articles[20:]}))
    assert (ran.code, ran.json["records"][0]["relayed"], world.log) == (0, True, [])
    draft = f"See [@{ran.json['records'][0]['ref']}]."
    world.faults["/"] = down()
    assert "relayed" in cli("cite", "-", stdin=draft).err
    world.faults.clear()
    ran = cli("cite", "-", stdin=draft)
    assert ("Zorbin study 101" in ran.out, "another title" in ran.err) == (True, True)


def test_queries_are_split_to_fit_a_connector(cli):
    plan = cli("fetch", "pubmed", *WEEK_21, *(f"-kterm {n}" for n in range(30)), "--print-query").json
    assert plan["fits_connector"]
    assert [query.count(" OR ") + query.count(" AND ") for query in plan["queries"]] == [20, 20, 20]


def test_formulas_footnotes_and_pictures_do_not_garble_the_figures(world):
    world.article(pmc="PMC5")
    fraction = "<mfrac><mrow>a+b</mrow><mn>2</mn></mfrac>"
    cells = '<td><graphic/></td><td>70<xref ref-type="table-fn">1</xref></td>'
    serve_pmc(
        world,
        f"<body><p>{fraction} in 10 <sup>3</sup></p><table-wrap><table><tr>{cells}</tr></table></table-wrap></body>",
    )
    assert "(a+b)/2 in 10 ³\n\n| (image) | 70\\[1\\] |" in digest.fetch_pmc_fulltext("PMC5").markdown
