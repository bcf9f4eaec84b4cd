import itertools
import multiprocessing
import os
import pickle
import sqlite3
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing

import pytest

from digest.sources.cache import Cache
from digest.sources.clock import Clock
from digest.sources.pacing import Pacer
from tests.world import WEEK_21

PUBMED = ("fetch", "pubmed", *WEEK_21, "-k", "zorbin")
PREPRINTS = ("fetch", "preprints", "--server", "biorxiv", *WEEK_21, "-k", "zorbin")


@pytest.fixture
def requests(cli, world):
    def count(*arguments):
        world.log.clear()
        assert cli(*arguments).code == 0
        return len(world.log)

    world.article()
    return count


@pytest.mark.parametrize("command", [PUBMED, PREPRINTS])
def test_a_settled_week_is_asked_for_once(requests, clock, command):
    assert requests(*command)
    clock.sleep(100 * 86400)
    assert (requests(*command), requests(*command, "--offline")) == (0, 0)
    assert requests(*command, "--refresh")


def test_another_keyword_does_not_list_the_preprints_again(requests):
    assert (requests(*PREPRINTS), requests(*PREPRINTS, "-k", "other")) == (1, 0)


def test_a_running_week_is_never_trusted_and_an_unsettled_one_only_for_hours(requests, clock):
    running, unsettled = ((*PREPRINTS, "--as-of", today) for today in ("2026-05-24", "2026-05-25"))
    assert [requests(*command) for command in (running, running, unsettled, unsettled)] == [1, 1, 1, 0]
    clock.sleep(7 * 3600)
    assert requests(*unsettled) == 1


def test_an_unchanged_count_spares_the_listing_and_a_changed_one_finds_the_straggler(requests, world, cli):
    for _ in range(100):
        world.preprint()
    assert [requests(*PREPRINTS, "--as-of", today) for today in ("2026-05-25", "2026-05-26")] == [4, 1]
    world.preprint("2026-05-23")
    assert cli(*PREPRINTS, "--as-of", "2026-06-01").json["matched_total"] == 101


def test_offline_without_the_answer_fails(cli, world):
    assert (cli(*PUBMED, "--offline").code, world.log) == (1, [])


def test_info_and_clear(requests, cli):
    requests(*PUBMED)
    assert cli("cache", "info").json["entries"]
    cli("cache", "clear")
    assert cli("cache", "info").json["entries"] == 0


def test_a_damaged_cache_costs_one_line(requests, cli, home):
    requests(*PUBMED)
    for file in (home / "cache").glob("cache.db*"):
        file.write_bytes(b"rubbish" * 1000)
    ran = cli(*PUBMED)
    assert (ran.code, ran.json["fetched_total"], ran.err.count("damaged")) == (0, 1, 1)


def test_the_size_is_bounded(tmp_path):
    with closing(Cache(tmp_path / "cache", 1)) as cache:
        for n in range(100):
            cache.put({str(n): os.urandom(50_000).hex()})
        assert cache.info()["bytes"] < 1_500_000


def test_a_planted_pickle_is_not_loaded(tmp_path):
    class Plant:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    with closing(Cache(tmp_path / "cache", 1)) as cache, closing(sqlite3.connect(":memory:")) as database:
        cache.put({"key": 1})
        database.execute("ATTACH ? AS other", [str(tmp_path / "cache" / "cache.db")])
        database.execute("UPDATE Cache SET mode = 4, value = ?", [pickle.dumps(Plant())])
        database.commit()
        assert cache.get("key") is None
    assert not (tmp_path / "ran").exists()


def take_turns(folder, start):
    class Noting(Clock):
        def now(self):
            self.last = super().now()
            return self.last

    clock = Noting()
    pacer = Pacer(Cache(folder, 1), clock, "service", 0.05)
    time.sleep(max(start - time.time(), 0))
    return [pacer.wait() or clock.last for _ in range(8)]


def test_processes_share_one_pace(tmp_path):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        turns = sorted(itertools.chain(*pool.map(take_turns, [tmp_path] * 2, [time.time() + 2] * 2)))
    assert min(later - earlier for earlier, later in itertools.pairwise(turns)) > 0.048


def test_offline_a_draft_is_reprinted_or_rebuilt_after_an_edit(run, world, watchlist):
    world.article()
    world.preprint(title="Zorbin in mice")
    first = run("2026-05-25").json
    world.log.clear()
    assert run("2026-05-25", "--offline").json == first
    watchlist("keywords: [zorbin]\nexclude: [mice]")
    assert ([entry["id"] for entry in run("2026-05-25", "--offline").json["entries"]], world.log) == (["PMID:101"], [])
