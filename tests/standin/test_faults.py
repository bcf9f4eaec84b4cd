import subprocess

import pytest

from digest import Workspace
from digest.installation import command
from digest.model import Window
from tests.conftest import ROOT
from tests.world import ids

KINDS = ["429", "500", "502", "html", "empty", "truncated", "hang", "blocked"]
KINDS += ["backend_failed", "timeout_200", "timeout_400", "no_posts"]


@pytest.fixture
def run(standin, cli, clock, watchlist):
    def under(*faults):
        standin.control(faults=faults, page_size=100)
        cli("cache", "clear")
        return cli("run", watchlist("keywords: [COVID-19]"), "--as-of", "2026-06-08", "--dry-run", "--json")

    return under


@pytest.mark.parametrize("kind", KINDS)
def test_a_fault_ends_in_the_full_result_or_an_honest_exit(run, clock, monkeypatch, kind):
    whole = ids(run().json["entries"])
    if kind == "hang":
        monkeypatch.setattr("digest.sources.wire.SILENCE", 0.5)
    passing = run(*({"on": on, "kind": kind, "times": 1, "seconds": 1} for on in ("esearch", "efetch", "details")))
    assert passing.code == (3 if kind == "blocked" else 0)
    assert (ids(passing.json["entries"]) == whole) == (passing.code == 0)
    lasting = run(
        {"on": "efetch", "kind": kind, "seconds": 1}, {"on": "details", "kind": kind, "path": "medrxiv", "seconds": 1}
    )
    assert (lasting.code, [source["complete"] for source in lasting.json["sources"]]) == (3, [False, True, False])


def test_an_omitted_record_and_failing_large_batches(run):
    whole = ids(run().json["entries"])
    pmid = next(paper for paper in whole if paper.startswith("PMID:"))[5:]
    ran = run({"on": "efetch", "kind": "timeout_400", "over": 10}, {"on": "efetch", "kind": "omit", "pmid": pmid})
    assert (ran.code, ids(ran.json["entries"])) == (0, whole)
    assert [entry["id"] for entry in ran.json["entries"] if entry["summary_only"]] == [f"PMID:{pmid}"]


def test_the_example_and_other_processes_together_are_never_too_fast(standin):
    standin.control(rate_limit=True)
    fetch = ["fetch", "pubmed", "--from", "2026-06-01", "--to", "2026-06-07", "-k"]
    commands = [
        ["run", ROOT / "watchlists" / "example.yaml", "--as-of", "2026-06-08"],
        [*fetch, "diet"],
        [*fetch, "mice"],
    ]
    processes = [subprocess.Popen([*command(), *each], stdout=subprocess.DEVNULL) for each in commands]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert not any(entry["too_fast"] for entry in standin.log())


def test_more_than_9999_hits_are_all_listed(standin, clock):
    standin.control(pubmed_copies=30)
    with Workspace() as workspace:
        hits = workspace.searcher.search("all[sb]", Window.from_week("2026-W23"), ["crdt"])
    assert (hits.errors, len(set(hits.pmids))) == ([], hits.count)
    assert hits.count > 9999
