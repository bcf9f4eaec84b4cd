import httpx
import pytest

from digest import Record
from digest.history.memory import Coverage, Told
from digest.history.store import open_history
from digest.model import Digest
from tests.world import day, down, ids, notice

TITLE = "Zorbin slows the growth of kidney cysts in aged mice"


def news(ran):
    assert ran.code == 0
    return [(update["kind"], update["id"]) for update in ran.json["updates"]]


def test_each_notice_is_reported_once_gravest_first_even_without_the_keyword(run, world, watchlist):
    papers = [world.article() for _ in range(3)]
    run("2026-05-25")
    watchlist("keywords: [other]")
    for paper, kind in zip(papers, ["ErratumIn", "ExpressionOfConcernIn", "RetractionIn"], strict=True):
        notice(paper, kind, "2026-05-28")
    assert news(run("2026-06-01")) == [("retracted", "PMID:103"), ("concern", "PMID:102"), ("corrected", "PMID:101")]
    assert news(run("2026-06-08")) == []
    notice(papers[0], "RetractionIn", "2026-06-10")
    assert news(run("2026-06-15")) == [("retracted", "PMID:101")]


def test_a_notice_is_part_of_the_update_and_no_entry(run, world):
    paper = world.article()
    run("2026-05-25")
    notice(paper, "RetractionIn", "2026-05-28", world.article("2026-05-28", "Retraction: zorbin")["pmid"])
    result = run("2026-06-01").json
    assert (result["entries"], result["updates"][0]["related"]["id"]) == ([], "PMID:102")


@pytest.mark.parametrize(("kind", "fields"), [("revised", {}), ("withdrawn", {"type": "withdrawn"})])
def test_a_new_version_is_an_update(run, world, kind, fields):
    doi = world.preprint()["doi"]
    run("2026-05-25")
    world.preprint("2026-05-28", "No keyword now", doi=doi, version=2, **fields)
    assert (news(run("2026-06-01")), news(run("2026-06-08"))) == ([(kind, doi)], [])


def test_a_publication_is_reported_once_though_pubmed_has_it_only_later(run, world):
    preprint = world.preprint()
    run("2026-05-25")
    preprint |= {"published": "10.5555/late", "published_on": day("2026-05-28"), "journal": "J"}
    assert news(run("2026-06-01")) == [("published", preprint["doi"])]
    article = world.article("2026-06-03", doi="10.5555/late")
    ran = run("2026-06-08")
    assert (ran.json["entries"], news(ran)) == ([], [])
    notice(article, "RetractionIn", "2026-06-10")
    assert news(run("2026-06-15")) == [("retracted", "PMID:101")]


def test_a_journal_version_is_recognised_with_no_link(run, world):
    preprint = world.preprint(title=TITLE, authors="Ash, A.; Birch, B.; Cedar, C.")
    run("2026-05-25")
    world.article("2026-06-03", TITLE.replace("slows", "reduces"), authors=["Ash A", "Birch B", "Cedar C"])
    ran = run("2026-06-08")
    assert (ran.json["entries"], news(ran)) == ([], [("published", preprint["doi"])])


def test_a_failed_check_is_visible_and_made_up_for(run, world):
    paper = world.article()
    run("2026-05-25")
    notice(paper, "RetractionIn", "2026-05-28")
    world.faults["esearch"] = lambda asked: "hasretractionin" in asked.form["term"] and down()
    assert run("2026-06-01").code == 3
    world.faults.clear()
    assert news(run("2026-06-22")) == [("retracted", "PMID:101")]


def test_a_missing_abstract_is_fetched_later(run, world, cli):
    paper = world.article(abstract="Quuxes were seen.")
    world.faults["efetch"] = down(200, "<PubmedArticleSet/>")
    assert run("2026-05-25").json["entries"][0]["abstract"] is None
    world.faults.clear()
    assert run("2026-06-01").json["entries"] == []
    assert ids(cli("history", "search", "quuxes", "--json").json["records"]) == ids([paper])


def test_ten_thousand_remembered_papers_cost_few_searches(run, world, home):
    common = {"title": "Old", "abstract": "Text", "date": "2026-05-20", "server": "pubmed", "url": ""}
    records = [Record(id=f"PMID:{n}", **common) for n in range(30_000_000, 30_010_000)]
    with open_history(home / "history.sqlite") as history:
        history.papers.save(records)
        old = Digest(watchlist="w", week="2026-W21", window="2026-05-18/2026-05-24")
        history.ledger("w").record(old, Coverage(), [Told(r.id, r.id, frozenset()) for r in records], False)
    world.faults["esearch"] = httpx.Response(200, json={"esearchresult": {"count": "0", "idlist": []}})
    assert run("2026-06-01").json["checks"][0]["received"] == 10_000
    assert len(world.asked("esearch")) <= 20


def test_a_rebuilt_draft_does_not_show_a_paper_as_it_was_before_its_retraction(run, world):
    notice(world.article(), "RetractionIn", "2026-05-26")
    run("2026-05-25")
    assert run("2026-05-28").json["entries"][0]["notices"]


def test_a_notice_on_a_record_that_is_not_served_is_not_passed_over(run, world):
    notice(paper := world.article(), "ErratumIn", "2026-05-21")
    run("2026-05-25")
    notice(paper, "ExpressionOfConcernIn", "2026-05-27")
    world.faults["efetch"] = down(200, "<PubmedArticleSet/>")
    assert run("2026-06-01").code == 3
    world.faults.clear()
    assert news(run("2026-06-08")) == [("concern", "PMID:101")]


def test_no_posts_found_is_an_outage_of_the_journal_links(run, world):
    world.preprint()
    run("2026-05-25")
    world.faults["pubs"] = httpx.Response(200, json={"messages": [{"status": "no posts found"}]})
    assert run("2026-06-01").code == 3
