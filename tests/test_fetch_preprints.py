import threading
import time

import httpx
import pytest

from tests.world import WEEK_21, down, ids

NO_POSTS = httpx.Response(200, json={"messages": [{"status": "no posts found"}], "collection": []})


@pytest.fixture
def fetch(cli, world):
    return lambda *options: cli("fetch", "preprints", "--server", "biorxiv", *WEEK_21, "-k", "zorbin", *options)


@pytest.mark.parametrize("page_size", [7, 30, 100])
def test_the_whole_window_is_listed_whatever_the_page_size(fetch, world, monkeypatch, page_size):
    monkeypatch.setattr("digest.demo.services.PAGE_SIZE", page_size)
    wanted = [world.preprint() for _ in range(130)]
    result = fetch().json
    assert ids(result["records"]) == ids(wanted)
    assert (result["fetched_total"], result["matched_total"], result["pages_fetched"]) == (
        131,
        130,
        -(-131 // page_size),
    )


def test_at_most_four_requests_are_in_flight(fetch, world):
    for _ in range(400):
        world.preprint()
    flying, peaks = set(), []

    def slowly(_):
        flying.add(threading.get_ident())
        time.sleep(0.02)
        peaks.append(len(flying))
        flying.remove(threading.get_ident())

    world.faults["details"] = slowly
    assert fetch().code == 0
    assert 1 < max(peaks) <= 4


def test_429_slows_us_down(fetch, world, clock):
    refusals = iter([httpx.Response(429, headers={"Retry-After": "3"})] * 2)
    world.faults["details"] = lambda _: next(refusals, None)
    assert fetch().code == 0
    assert clock.skipped > 5


def test_the_newest_version_is_kept_and_a_repeated_row_counts_once(fetch, world):
    first = world.preprint("2026-05-18")
    world.preprint("2026-05-19", doi=first["doi"])
    world.preprint("2026-05-22", "Zorbin again", doi=first["doi"], version=2)
    [record] = fetch().json["records"]
    assert (record["title"], record["version"], record["first_posted"]) == ("Zorbin again", 2, "2026-05-18")


@pytest.mark.parametrize("answer", [down(200), NO_POSTS, down(200, "<html>"), down(200, '{"messages": ['), down(500)])
def test_an_outage_is_never_zero_papers(fetch, world, answer):
    world.faults["details"] = answer
    ran = fetch()
    assert (ran.code, ran.out) == (1, "")
    assert "bioRxiv" in ran.err


def test_an_empty_day_is_confirmed_by_its_week(fetch, world):
    assert fetch("--from", "2026-05-23").json["complete"]
    world.faults["details"] = NO_POSTS
    assert fetch("--from", "2026-05-22").code == 1


def test_a_lost_page_is_incomplete_and_is_not_cached(fetch, world):
    for _ in range(70):
        world.preprint()
    world.faults["/60/"] = down()
    ran = fetch()
    assert (ran.code, ran.json["sources"][0]["expected"], ran.json["sources"][0]["received"]) == (3, 71, 60)
    world.faults.clear()
    assert len(fetch().json["records"]) == 70


def test_a_long_window_is_split_and_an_endless_one_refused(fetch, world):
    world.go_to("2026-07-20")
    wanted = [world.preprint("2026-05-18"), world.preprint("2026-07-12")]
    assert ids(fetch("--to", "2026-07-12").json["records"]) == ids(wanted)
    assert len(world.log) == 8
    assert fetch("--from", "2020-01-01").code == 2


@pytest.mark.parametrize(
    ("keyword", "abstract", "matches"),
    [
        ("TGF-β", "We block TGF-{beta} here.", True),
        ("tgf beta", "We block TGF-β here.", True),
        ("Sjogren", "In SJÖGREN disease.", True),
        ("single cell", "By single-cell methods.", True),
        ("tumo*r", "A tumour grew.", True),
        ("insulin", "BackgroundNone. ResultsInsulin fell.", True),
        ("rat", "The ratio of rats.", False),
        ("highwire", "Text. O_FIG org.highwire.dtl.DTLVardef@1 C_FIG", False),
    ],
)
def test_matching_is_as_pubmed_s(fetch, world, keyword, abstract, matches):
    world.preprint(title="Plain", abstract=abstract)
    assert fetch("-k", keyword).json["matched_total"] == matches


def test_a_server_that_lacks_the_newest_week_still_gives_the_earlier_ones(fetch, world):
    wanted = world.preprint()
    ran = fetch("--to", "2026-05-31")
    assert (ran.code, ids(ran.json["records"])) == (3, ids([wanted]))
