from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import digest
from tests.world import day, down, ids


def entries(ran):
    return ids(ran.json["entries"])


def test_a_first_run_covers_one_week_of_all_three_sources(run, world):
    world.article("2026-05-17")
    wanted = [world.article(), world.preprint(), world.preprint(server="medrxiv")]
    ran = run("2026-05-27")
    assert (ran.code, entries(ran)) == (0, ids(wanted))
    assert [ran.json[key] for key in ("watchlist", "week", "window")] == ["w", "2026-W21", "2026-05-18/2026-05-24"]
    assert ran.json["sources"][0]["date_fields"] == ["pdat", "crdt"]
    assert {file.name for file in Path("digests/w").iterdir()} == {
        "2026-W21.md",
        "2026-W21.html",
        "2026-W21.json",
        "index.html",
    }
    assert entries(run("2026-06-01")) == []


def test_arrivals(run, world):
    world.article()
    world.article(published=day("2026-04-01"))
    world.article(published=day("2024-04-01"))
    world.article("2026-01-05", published=day("2026-05-20"))
    world.preprint(version=2)
    by_id = sorted(run("2026-05-25").json["entries"], key=lambda entry: entry["id"])
    assert [entry["arrival"] for entry in by_id] == ["revised", "new", "late", "backfile", "print"]


def test_require_exclude_symbols_and_filters(run, world, watchlist):
    watchlist("symbols: [MET]\nrequire: [lung]\nexclude: [mice]\nskip_types: [Editorial]\nskip_categories: [ecology]")
    wanted = [world.article(title="MET in lung"), world.preprint(title="Lung MET")]
    for title in ("We met in lung", "MET in liver", "MET in lung of mice"):
        world.article(title=title)
        world.preprint(title=title)
    world.article(title="On MET in lung", types=["Editorial"])
    world.preprint(title="MET in snail lung", category="ecology")
    ran = run("2026-05-25")
    assert entries(ran) == ids(wanted)
    assert [source["excluded"] for source in ran.json["sources"]] == [1, 1, 0]


def test_a_preprint_and_its_article_are_one_entry(run, world):
    article = world.article()
    preprint = world.preprint(published=article["doi"], published_on=day("2026-05-20"), journal="J")
    [entry] = run("2026-05-25").json["entries"]
    assert (entry["id"], ids(entry["also"])) == ("PMID:101", ids([preprint]))


def test_skipped_weeks_are_caught_up_in_one_digest(run, world):
    run("2026-05-25")
    wanted = [world.article("2026-05-26"), world.preprint("2026-06-10")]
    ran = run("2026-06-15")
    assert (entries(ran), ran.json["window"]) == (ids(wanted), "2026-05-25/2026-06-14")
    assert "catches up" in ran.json["remarks"][0]


def test_a_failed_source_is_visible_and_caught_up(run, world):
    missed = world.preprint()
    world.faults["details/biorxiv"] = down(200)
    for today in ("2026-05-25", "2026-06-01", "2026-06-08"):
        assert run(today).code == 3
    assert Path("digests/w/2026-W21.md").read_text("utf-8").startswith("# INCOMPLETE")
    assert "No new papers" not in Path("digests/w/2026-W21.html").read_text("utf-8")
    world.faults.clear()
    assert entries(run("2026-06-15")) == ids([missed])


def test_when_every_source_fails_nothing_is_written_and_nothing_lost(run, world):
    missed = world.article()
    world.faults["/"] = down(502)
    ran = run("2026-05-25")
    assert (ran.code, ran.out, Path("digests").exists()) == (1, "", False)
    assert "502" in ran.err
    world.faults.clear()
    assert entries(run("2026-06-01")) == ids([missed])


def test_stragglers_come_next_week_and_nothing_is_downloaded_twice(run, world):
    world.article()
    run("2026-05-25")
    stragglers = [world.article("2026-05-24"), world.preprint("2026-05-23")]
    assert entries(run("2026-06-01")) == ids(stragglers)
    assert [asked.ids for asked in world.asked("efetch")] == [["101"], ["102"]]


def test_mesh_topics_are_also_sought_by_the_day_of_indexing(run, watchlist):
    watchlist("mesh: [Mice]")
    assert "[MHDA]" in run("2026-05-25").json["sources"][0]["queries"][-1]


def test_a_draft_follows_an_edit_and_a_new_keyword_does_not_look_back(run, world, watchlist):
    run("2026-05-25")
    world.article("2026-05-22", "Quux early")
    wanted = world.article("2026-05-27", "Quux later")
    assert entries(run("2026-06-01")) == []
    watchlist("keywords: [zorbin, quux]")
    assert entries(run("2026-06-02")) == ids([wanted])


def test_a_dry_run_and_a_standalone_week_record_nothing(run, world, home):
    paper = world.article()
    assert entries(run("2026-05-25", "--dry-run")) == ids([paper])
    assert not (home / "history.sqlite").exists()
    assert entries(run("2026-06-08", "--week", "2026-W21")) == ids([paper])
    assert entries(run("2026-05-25")) == ids([paper])


def test_a_stored_week_is_reprinted_and_the_past_is_refused(run, world):
    world.article()
    first = run("2026-05-25").json
    run("2026-06-01")
    world.log.clear()
    assert (run("2026-06-01", "--week", "2026-W21").json, world.log) == (first, [])
    assert run("2026-05-25").code == 2


def test_a_renamed_file_keeps_its_history_and_a_copy_is_refused(run, world, watchlist):
    world.article()
    file = watchlist("id: abc\nkeywords: [zorbin]")
    run("2026-05-25")
    renamed = file.rename("watchlists/renamed.yaml")
    assert run("2026-06-01", file=renamed).json["sources"][0]["already_reported"] == 1
    ran = run("2026-06-01", file=watchlist(renamed.read_text(), "copy"))
    assert (ran.code, "`id:` of its own" in ran.err) == (2, True)


def test_a_department_shares_its_downloads_and_survives_a_broken_file(cli, world, watchlist):
    world.article()
    for name in "abc":
        watchlist(f"keywords: [zorbin, {name * 4}]", name)
    watchlist("keyword: x", "broken")
    ran = cli("run", "watchlists", "--as-of", "2026-05-25")
    assert (ran.code, ran.out.count("1 new paper"), ran.out.count("FAILED")) == (3, 3, 1)
    assert (len(world.asked("details")), len(world.asked("efetch"))) == (2, 1)


def test_two_runs_at_once_send_one_mail(world, watchlist, mailbox):
    world.article()
    file = watchlist("keywords: [zorbin]\nto: [a@example.org]")
    with digest.Workspace(today=day("2026-05-25")) as workspace, ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: digest.run(file, send=True, workspace=workspace), range(3)))
    assert ([outcome.exit_code for [outcome] in runs], len(mailbox.messages)) == ([0, 0, 0], 1)


def test_ranking_follows_the_evidence_and_the_likes(run, world, watchlist):
    world.article(title="Kidney stones", abstract="Oxalate crystals form with zorbin.")
    world.article(title="Zorbin in the liver", abstract="Hepatic fat fell.")
    world.article("2026-01-01", "Oxalate crystals in kidney stones")
    assert [entry["id"] for entry in run("2026-05-25").json["entries"]] == ["PMID:102", "PMID:101"]
    watchlist("keywords: [zorbin]\nliked: [103]")
    assert [entry["id"] for entry in run("2026-05-25").json["entries"]] == ["PMID:101", "PMID:102"]


def test_a_copy_does_not_inherit_a_history_that_its_first_user_gave_up(run, watchlist):
    run("2026-05-25", file=watchlist("id: abc\nkeywords: [one]", "first"))
    watchlist("id: new\nkeywords: [one]", "first")
    assert run("2026-05-25", file=watchlist("id: abc\nkeywords: [two]", "second")).code == 2


def test_a_rename_without_an_id_is_pointed_out(run):
    run("2026-05-25")
    assert "add `id: w`" in run("2026-06-01", file=Path("watchlists/w.yaml").rename("watchlists/x.yaml")).err


def test_a_mistyped_category_is_pointed_out(run, world, watchlist):
    watchlist("keywords: [zorbin]\nonly_categories: [genomic]")
    world.preprint(category="genomics")
    assert "Did you mean `genomics`" in run("2026-05-25").json["sources"][1]["warnings"][0]


@pytest.mark.parametrize(
    ("old", "new"), [("query: zorbin[ti]", "query: zorbin[ti] OR x[ti]"), ("keywords: zorbin", "keywords: zorb*")]
)
def test_widening_a_term_loses_no_straggler(run, world, watchlist, old, new):
    watchlist(old)
    run("2026-05-25")
    straggler = world.preprint("2026-05-23")
    watchlist(new)
    assert entries(run("2026-06-01")) == ids([straggler])


def test_a_new_term_applies_to_all_of_a_catch_up(run, world, watchlist):
    wanted = world.preprint(title="Quux")
    world.faults["biorxiv"] = down()
    run("2026-05-25")
    world.faults.clear()
    watchlist("keywords: [quux]")
    assert entries(run("2026-06-01")) == ids([wanted])


def test_papers_seen_before_do_not_hide_that_the_only_source_failed(run, world, watchlist):
    watchlist("keywords: [zorbin]\nsources: pubmed")
    world.article()
    run("2026-05-25")
    world.article("2026-05-27")
    world.faults["efetch"] = down()
    assert run("2026-06-01").code == 1
