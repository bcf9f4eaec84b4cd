import pytest

from tests.world import down, notice


@pytest.mark.parametrize(
    ("entered", "title", "answer"),
    [
        ("2026-05-20", "Zorbin in lung", "was in the 2026-W21 digest"),
        ("2026-05-20", "Zorbin in lung", "“zorbin” is in the title"),
        ("2026-05-20", "Zorbin in lung of mice", "excluded term 'mice'"),
        ("2026-05-20", "Zorbin in liver", "none of the required terms"),
        ("2026-05-20", "Quux in lung", "none of its terms"),
        ("2026-04-20", "Zorbin in lung", "before the weeks covered"),
        ("2026-06-02", "Zorbin in lung", "after the weeks covered"),
    ],
)
def test_why(run, cli, world, watchlist, entered, title, answer):
    file = watchlist("keywords: [zorbin]\nrequire: [lung]\nexclude: [mice]")
    article, preprint = world.article(entered, title), world.preprint(entered, title)
    run("2026-05-25")
    run("2026-06-04")
    for paper in (
        "https://pubmed.ncbi.nlm.nih.gov/101/",
        article["doi"],
        f"https://www.biorxiv.org/content/{preprint['doi']}v1",
    ):
        assert answer in cli("why", file, paper).out


def test_a_preview_counts_by_source_flags_terms_and_leaves_no_history(cli, world, watchlist, home):
    world.article()
    for _ in range(101):
        world.preprint(title="Common")
    world.faults["medrxiv"] = down()
    ran = cli(
        "watch", "preview", watchlist("keywords: [zorbin, common]"), "--weeks", "1", "--as-of", "2026-05-25", "--json"
    )
    assert [(term["hits"], term["flag"], term["samples"][0]) for term in ran.json["terms"]] == [
        ({"pubmed": 1, "biorxiv": 0, "medrxiv": None}, None, "Zorbin study 101"),
        ({"pubmed": 0, "biorxiv": 101, "medrxiv": None}, "flood", "Common"),
    ]
    assert (ran.code, (home / "history.sqlite").exists()) == (3, False)
    world.faults.clear()
    assert (
        "FINDS NOTHING"
        in cli("watch", "preview", watchlist("keywords: qqq"), "--weeks", "1", "--as-of", "2026-05-25").out
    )


def test_why_tells_of_later_news(run, cli, world):
    notice(world.article(), "RetractionIn", "2026-05-27")
    run("2026-05-25")
    run("2026-06-01")
    assert "2026-W22 digest reported news of it: retracted" in cli("why", "watchlists/w.yaml", "101").out
