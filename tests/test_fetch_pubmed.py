import re
from datetime import date, timedelta

import httpx
import pytest

from digest import Workspace
from digest.model import Window
from tests.world import WEEK_21, day, down, ids

DATES = '("2026/05/18"[PDAT] : "2026/05/24"[PDAT])'
KEY = "0123456789abcdef0123456789abcdef0123"


@pytest.fixture
def fetch(cli, world):
    return lambda *options: cli("fetch", "pubmed", *WEEK_21, *(options or ["-k", "zorbin"]))


def found(pmids, count=None, **more):
    result = {"count": str(len(pmids) if count is None else count), "idlist": list(map(str, pmids))}
    return httpx.Response(200, json={"esearchresult": result | more})


def test_the_result_has_the_contract_s_shape(fetch, world):
    world.article()
    result = fetch().json
    assert result["query"] == f'("zorbin"[Title/Abstract]) AND {DATES}'
    assert (result["server"], result["transport_used"], result["window"]) == (
        "pubmed",
        "eutils",
        "2026-05-18/2026-05-24",
    )
    assert (result["fetched_total"], result["matched_total"], result["fetch_errors"]) == (1, 1, [])
    assert result["records"][0]["matched_keywords"] == ["zorbin"]
    assert result["records"][0]["url"] == "https://pubmed.ncbi.nlm.nih.gov/101/"


def test_other_terms_are_alternatives_and_a_phrase_has_its_proximity_form(fetch):
    terms = ["-k", "a b", "--mesh", "Mice", "--author", "Jane Smith", "--journal", "Cell", "--query", "x[ti]"]
    assert fetch(*terms, "--date-field", "CRDT").json["query"] == (
        '("a b"[Title/Abstract] OR "a b"[Title/Abstract:~0] OR smith j[Author] OR "Cell"[Journal] OR '
        f'"Mice"[MeSH Terms] OR (x[ti])) AND {DATES.replace("PDAT", "CRDT")}'
    )


@pytest.mark.parametrize(
    "options", [["--max", "5"], ["-k", "***"], ["--query", "a) OR (b"], ["-k", "a", "--to", "1/2/26"]]
)
def test_bad_arguments_make_no_request(fetch, world, options):
    assert (fetch(*options).code, world.log) == (2, [])


def test_a_hit_that_we_cannot_match_is_kept_and_diagnostics_are_passed_on(fetch, world):
    world.article(title="Something else")
    world.faults["esearch"] = found([101], errorlist={"phrasesnotfound": ["qqq"]})
    result = fetch().json
    assert ids(result["records"]) == ["PMID:101"]
    assert "qqq" in result["warnings"][0]


def test_a_wildcard_phrase_missing_from_the_index_is_checked_locally(fetch, world):
    wanted = world.article(title="Zorbin inhibitors")
    world.article(title="Inhibition without zorbin")
    missing = found([], warninglist={"quotedphrasesnotfound": ['"zorbin inhibit*"[Title/Abstract]']})
    world.faults["esearch"] = lambda asked: "zorbin inhibit*" in asked.form["term"] and missing
    assert ids(fetch("-k", "zorbin inhibit*").json["records"]) == ids([wanted])


def test_too_broad(fetch, world):
    for _ in range(5):
        world.article()
    ran = fetch("-k", "zorbin", "--max", "2")
    assert (ran.code, len(ran.json["records"]), ran.json["matched_total"]) == (3, 2, 5)
    assert "too broad: 5 papers" in ran.err


@pytest.mark.parametrize(("on_first_day", "knows_ranges"), [(4_000, True), (25_000, True), (25_000, False)])
def test_every_pmid_is_listed_past_the_ceiling_or_the_shortfall_is_reported(world, on_first_day, knows_ranges):
    first = date(2026, 5, 18)
    days = [first] * on_first_day + [first + timedelta(n % 6 + 1) for n in range(18_000)]

    def search(asked):
        start, end = (day(text.replace("/", "-")) for text in re.findall(r"\d{4}/\d\d/\d\d", asked.form["term"]))
        low, high = map(int, (knows_ranges and re.findall(r"(\d+)\[uid]", asked.form["term"])) or [0, 10**9])
        hits = [pmid for pmid, when in enumerate(days, 1) if start <= when <= end and low <= pmid <= high]
        return found(hits[::-1][:9999], len(hits))

    world.faults["esearch"] = search
    with Workspace() as workspace:
        hits = workspace.searcher.search("(x)", Window.week_of(first), ["pdat"])
    assert (len(set(hits.pmids)) == len(days), not hits.errors) == (knows_ranges, knows_ranges)


def test_a_bad_record_is_isolated_and_kept_from_its_summary(fetch, world):
    for _ in range(130):
        world.article()
    world.faults["efetch"] = lambda asked: (
        "150" in asked.ids and down(400, "<eFetchResult><ERROR>x</ERROR></eFetchResult>")
    )
    ran = fetch()
    lacking = [record for record in ran.json["records"] if record["abstract"] is None]
    assert (ran.code, len(ran.json["records"]), ids(lacking)) == (0, 130, ["PMID:150"])
    assert lacking[0]["warnings"]
    assert max(len(asked.ids) for asked in world.asked("efetch")) == 100


def test_a_listed_pmid_that_is_never_served_is_accounted_for(fetch, world):
    world.article()
    world.faults["esearch"] = found([101, 777])
    ran = fetch()
    assert (ran.code, ran.json["missing_pmids"], ran.json["complete"]) == (3, ["777"], False)


@pytest.mark.parametrize(("endpoint", "smallest"), [("esearch", 1), ("efetch", 1), ("efetch", 2)])
def test_a_silent_service_is_given_up_on_within_45_seconds(fetch, world, clock, endpoint, smallest):
    def hang(asked):
        if len(asked.ids) < smallest:
            return
        clock.sleep(12)
        raise httpx.ReadTimeout("")

    for _ in range(250):
        world.article()
    world.faults[endpoint] = hang
    ran = fetch()
    assert (ran.code, ran.out) == (1, "")
    assert clock.skipped < 45


def test_the_key_is_only_ever_in_a_request_s_body(fetch, world, monkeypatch, home):
    monkeypatch.setenv("NCBI_API_KEY", KEY)
    world.article()
    outputs = [fetch()]
    for body in (f'{{"error":"API key invalid","api-key":"{KEY}"}}', f'{{"error":"no {KEY}"}}'):
        world.faults["esearch"] = down(400, body)
        outputs.append(fetch("-k", "other"))
    assert [ran.code for ran in outputs] == [0, 1, 1]
    assert all(asked.form["api_key"] == KEY and KEY not in asked.url for asked in world.log)
    assert KEY not in repr(outputs)
    assert not any(KEY.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())


def test_a_response_over_the_limit_is_refused(fetch, world, monkeypatch):
    monkeypatch.setattr("digest.sources.wire.LARGEST_RESPONSE", 10)
    assert "more than the limit" in fetch().err
