from pathlib import Path

import dlt
import httpx
import pytest
from ruamel.yaml import YAML

import digest
from tests.world import day, down, notice


@pytest.fixture
def sync(cli, world):
    for _ in range(5):
        world.article()

    def on(today, *options, query="zorbin[tiab]"):
        world.go_to(today)
        world.log.clear()
        return cli("sync", query, "--since", "2026/05/01", "--into", "vault", "--as-of", today, *options)

    on("2026-05-25")
    return on


def counts(ran):
    return [ran.json[key] for key in ("added", "updated", "removed", "unchanged")]


def files():
    return sorted(file.stem for file in Path("vault").glob("*.md"))


def test_a_document(sync, world):
    world.article(title='Zorbin: "a"\n---\n*b*', abstract={"AIM": "To see."}, mesh=["Mice"], pmc="PMC5")
    sync("2026-05-26")
    _, front, body = Path("vault/106.md").read_text("utf-8").split("---\n")
    assert YAML(typ="safe").load(front)["title"] == 'Zorbin: "a" --- *b*'
    assert all(part in body for part in ("### AIM\n\nTo see.", "- Mice", "PMC5", "10.5555/article.106", "Test Journal"))


def test_no_change_fetches_nothing(sync, world):
    for today in ("2026-05-25", "2026-05-26", "2026-06-20"):
        assert (counts(sync(today)), world.asked("efetch")) == ([0, 0, 0, 5], [])


def test_additions_revisions_retractions_and_deletions(sync, world):
    revised, touched, retracted, doubted, deleted = world.articles
    revised |= {"abstract": "Changed.", "revised": day("2026-05-27")}
    touched |= {"revised": day("2026-05-27")}
    notice(retracted, "RetractionIn", "2026-05-27")
    notice(doubted, "ExpressionOfConcernIn", "2026-05-27")
    world.article("2026-05-27")
    notice(world.article("2026-05-27"), "RetractionIn", "2026-05-28")
    world.article("2026-04-01")
    deleted["title"] = "No longer matching"
    assert (counts(sync("2026-06-01")), files()) == ([1, 2, 2, 1], ["101", "102", "104", "106"])
    assert "Expression of concern" in Path("vault/104.md").read_text("utf-8")


@pytest.mark.parametrize("left", [0, 2])
def test_a_sudden_shrink_is_an_outage_until_confirmed(sync, world, left):
    del world.articles[left:]
    assert (sync("2026-06-01").code, len(files())) == (1, 5)
    assert counts(sync("2026-06-01", "--allow-shrink")) == [0, 0, 5 - left, left]


def test_a_broad_query_and_another_query_are_refused(sync):
    assert "matches 5 papers" in sync("2026-06-01", "--max", "4").err
    assert (sync("2026-06-01", query="other[tiab]").code, len(files())) == (2, 5)


def test_a_failed_sync_saves_no_progress(sync, world):
    world.articles[0] |= {"abstract": "Changed.", "revised": day("2026-05-27")}
    world.faults["efetch"] = down()
    assert sync("2026-06-08").code == 1
    world.faults.clear()
    assert counts(sync("2026-06-15")) == [0, 1, 0, 4]


def test_the_user_s_files_are_never_touched(sync, world):
    mine = {"101": Path("vault/101.md").read_text("utf-8") + "My note", "102": "Mine", "106": "Mine", "999": "Mine"}
    for name, text in mine.items():
        Path("vault", f"{name}.md").write_text(text, "utf-8")
    world.articles[0] |= {"abstract": "Changed.", "revised": day("2026-05-27")}
    notice(world.articles[1], "RetractionIn", "2026-05-27")
    world.article("2026-05-27")
    for today in ("2026-06-01", "2026-06-02"):
        assert list(sync(today).json["left_alone"]) == ["101.md", "102.md", "106.md"]
    assert {name: Path("vault", f"{name}.md").read_text("utf-8") for name in mine} == mine


def test_full_text_is_added_where_it_is_open(sync, world):
    world.articles[0]["pmc"] = "PMC5"
    jats = "<pmc-articleset><article><body><p>The whole text.</p></body></article></pmc-articleset>"
    world.faults["efetch"] = lambda asked: asked.form["db"] == "pmc" and httpx.Response(200, text=jats)
    assert counts(sync("2026-05-26", "--full-text")) == [0, 1, 0, 4]
    world.articles[0]["revised"], jats = day("2026-05-27"), "<pmc-articleset/>"
    assert sync("2026-06-01", "--full-text").code == 3
    assert "The whole text." in Path("vault/101.md").read_text("utf-8")


def test_a_lost_state_does_not_keep_a_retracted_paper(sync, world):
    Path("vault/.litdigest/state.json").unlink()
    notice(world.articles[0], "RetractionIn", "2026-05-27")
    assert counts(sync("2026-06-01")) == [0, 0, 1, 4]


def test_dlt_merges_and_deletes(world):
    def rows():
        pipeline.run(digest.pubmed_source(term="zorbin[tiab]", mindate="2026/05/01", table="papers"))
        with pipeline.sql_client() as client:
            return client.execute_sql("SELECT id, title FROM papers")

    pipeline = dlt.pipeline("test", destination="duckdb")
    first, _ = world.article(), world.article()
    assert len(rows()) == 2
    notice(first, "RetractionIn", "2026-05-23")
    assert rows() == [("pubmed:102", "Zorbin study 102")]
