"""For each recipient, every matching paper is in exactly one digest, whatever happens."""

import random
from datetime import timedelta

import pytest

from tests.mailbox import papers_in, text_of
from tests.world import day, down, ids, notice

READERS = ["a@example.org", "b@example.org"]


@pytest.mark.parametrize("seed", range(12))
def test_random_schedules_of_runs_and_failures(run, world, watchlist, mailbox, cli, seed):
    dice, today, papers, retracted = random.Random(seed), day("2026-05-25"), [], []
    watchlist(f"keywords: [zorbin]\nto: [{', '.join(READERS)}]")
    run(str(today), "--send")
    for _ in range(14):
        earlier, today = today, today + timedelta(dice.choice([0, 1, 3, 7, 7, 7, 16]))
        for _ in range(dice.randrange(5)):  # some are listed days after their date
            when = str(earlier + timedelta(dice.randint(-3, (today - earlier).days)))
            server = dice.choice(["pubmed", "biorxiv", "medrxiv"])
            papers.append(world.article(when) if server == "pubmed" else world.preprint(when, server=server))
        if world.articles and dice.random() < 0.3 and (paper := dice.choice(world.articles)) not in retracted:
            notice(paper, "RetractionIn", str(earlier))
            retracted.append(paper)
        broken = [part for part in ("esearch", "efetch", "biorxiv", "medrxiv", "pubs", "/") if dice.random() < 0.15]
        world.faults = dict.fromkeys(broken, down(dice.choice([200, 500])))
        mailbox.refusals = {who: dice.choice(["451 later", "550 no"]) for who in READERS if dice.random() < 0.2}
        if dice.random() < 0.1:
            cli("cache", "clear")
        run(str(today), *dice.choice([["--send"]] * 4 + [[], ["--dry-run"]]))
    world.faults, mailbox.refusals = {}, {}
    assert run(str(today + timedelta(14)), "--send").code == 0
    for reader in READERS:
        assert sorted(paper for message in mailbox.to(reader) for paper in papers_in(message)) == ids(papers)
        text = "".join(map(text_of, mailbox.to(reader)))
        for paper in retracted:
            assert text.count(f"Retracted: {paper['title']}") + text.count(f"[RETRACTED] {paper['title']}") == 1
