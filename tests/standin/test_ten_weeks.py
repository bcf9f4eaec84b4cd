"""The invariant on real records: 0 missed, 0 repeated."""

import multiprocessing
import random
import re
import sqlite3
import time
from collections import Counter
from contextlib import closing
from datetime import date, timedelta

import pytest

from digest import Workspace, run
from digest.demo.services import SkippingClock
from tests.mailbox import papers_in, text_of
from tests.standin.server import calendar

READERS = ["a@example.org", "b@example.org"]
MONDAYS = [date(2026, 5, 25) + timedelta(weeks=n) for n in range(11)]  # the calendar's ten, and one more


def expected(pattern, last_day):
    """From the calendar alone: the ids of each matching paper, with a preprint and its article as one."""

    def matches(*texts):
        return re.search(rf"(?i)(?<![a-z0-9]){pattern}(?![a-z0-9])", " | ".join(texts))

    found, same = set(), {pair["preprint"]: pair["article"] for pair in calendar("pairs")}
    for row in calendar("pubmed"):
        if "Preprint" in row["types"] and (link := re.search(r'"UpdateIn">.*?<PMID.*?>(\d+)', row["xml"])):
            same[f"PMID:{row['pmid']}"] = f"PMID:{link[1]}"
        days = [row["crdt"], *row["pdat"]]
        is_due = row["crdt"] <= last_day and any("2026-05-18" <= day <= last_day for day in days)
        if is_due and matches(row["title"], row["abstract"], *row["keywords"]):
            found.add(f"PMID:{row['pmid']}")
    for entry in calendar("preprints"):
        row = entry["row"]
        if "2026-05-18" <= row["date"] <= last_day and matches(
            row["title"], re.sub("(?<=[a-z])(?=[A-Z])", " ", row["abstract"])
        ):
            found.add(row["doi"])
    return {same.get(paper, paper) for paper in found}, same


def assert_each_came_once(mailbox, reader, wanted, same):
    """No record comes twice. A retitled article can follow its preprint, but only before bioRxiv links the two."""
    messages = {message["Message-ID"]: message for message in mailbox.to(reader)}.values()
    records = [paper for message in messages for paper in papers_in(message)]
    papers = Counter(same.get(record, record) for record in records)
    assert (set(papers), len(records)) == (wanted, len(set(records)))
    links = {same.get(entry["row"]["doi"]): entry["publication"] for entry in calendar("preprints")}
    both = [links[paper] for paper, times in papers.items() if times > 1]
    assert all(date.fromisoformat(link["known"]) - date.fromisoformat(link["date"]) > timedelta(7) for link in both)
    assert len(both) <= 2
    print(f"{len(wanted)} papers; {len(both)} came as both preprint and article")


def test_ten_weeks_of_trouble(standin, cli, clock, watchlist, mailbox):
    file = watchlist(f"keywords: [COVID-19, CRISPR]\nto: [{', '.join(READERS)}]")
    trouble = {
        3: [{"on": "details", "kind": "empty", "path": "details/biorxiv"}],
        5: [{"on": "esearch", "kind": "502"}],
    }
    noise = [{"on": "all", "kind": kind, "rate": 0.0345} for kind in ("500", "truncated", "429")]
    events, codes = [], []
    for week, monday in enumerate(MONDAYS):
        if week == 2:
            continue
        if week == 4:
            first = [paper for message in mailbox.to(READERS[0]) for paper in papers_in(message)]
            journal_bound = {entry["row"]["doi"] for entry in calendar("preprints") if entry["publication"]}
            pmids = [paper[5:] for paper in first if paper.startswith("PMID:")]
            dois = [paper for paper in first if paper.startswith("10.64898/") and paper not in journal_bound]
            events = [
                {"pmid": p, "what": what} for p, what in zip(pmids, ("retracted", "concern", "erratum"), strict=False)
            ]
            events += [
                {"doi": d, "what": what} for d, what in zip(dois, ("withdrawn", "revised", "published"), strict=False)
            ]
            standin.control(today=str(monday - timedelta(3)), events=events)
        standin.control(today=str(monday), faults=trouble.get(week, []) + noise if week < 10 else [])
        mailbox.refusals = {"*": "451 later"} if week == 7 else {}
        codes.append(cli("run", file, "--as-of", monday, "--send").code)
    assert [codes[2], codes[4], codes[6], len(events)] == [3, 3, 3, 6]
    wanted, same = expected("(covid.19|crispr)", "2026-08-02")
    for reader in READERS:
        assert_each_came_once(mailbox, reader, wanted, same)
        items = [item for message in mailbox.to(reader) for item in text_of(message).split("* ")]
        labels = ("Retracted", "Expression of concern", "Corrected", "Withdrawn", "Revised", "Now published")
        for event, label in zip(events, labels, strict=True):
            about = [item for item in items if (event.get("pmid") or event["doi"]) in item]
            assert sum(item.startswith(f"{label}: ") for item in about) == 1, event
    assert len(wanted) > 400


def send(file, monday, started=None):
    if started:
        started.set()
    with Workspace(today=monday, clock=SkippingClock()) as workspace:
        [outcome] = run(file, send=True, workspace=workspace)
    assert outcome.exit_code == 0


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_fifty_kills_lose_nothing(standin, watchlist, mailbox, home):
    """Each week is killed five times, at moments spread over the length of a whole run, and then rerun."""
    file, dice = watchlist(f"keywords: [COVID-19]\nto: [{', '.join(READERS)}]"), random.Random(0)
    context, length, kills = multiprocessing.get_context("fork"), 1.0, 0
    standin.control(page_size=100)
    for monday in MONDAYS[:10]:
        standin.control(today=str(monday))
        reach = length
        while kills < 5 * (MONDAYS.index(monday) + 1):
            process = context.Process(target=send, args=(file, monday, started := context.Event()))
            process.start()
            started.wait()
            began = time.monotonic()
            process.join(dice.uniform(0, reach))
            process.kill()
            process.join()
            assert process.exitcode in (0, -9)
            kills += process.exitcode == -9
            reach = reach if process.exitcode else time.monotonic() - began
            with closing(sqlite3.connect(home / "history.sqlite" if home.exists() else ":memory:")) as database:
                assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        send(file, monday)
    wanted, same = expected("covid.19", "2026-07-26")
    for reader in READERS:
        assert_each_came_once(mailbox, reader, wanted, same)
