"""Years of history, made from the stand-in's records under other ids."""

from datetime import date
from itertools import cycle, islice
from pathlib import Path

from digest.history.memory import Coverage, Told
from digest.history.store import open_history
from digest.model import Digest, Window
from digest.model.window import WEEK
from digest.sources.pubmed.parse import read_record
from digest.sources.pubmed.replies import read_articles
from digest.weekly.facts import facts_of
from tests.standin.server import calendar

A_WEEK = 200


def write_history(file: Path, watchlist: str, papers: int, before: date) -> None:
    xml = "".join(row["xml"] for row in calendar("pubmed"))
    samples = filter(None, map(read_record, read_articles(200, f"<PubmedArticleSet>{xml}</PubmedArticleSet>".encode())))
    records = (sample.replace(id=f"PMID:{50_000_000 + n}", doi=None) for n, sample in enumerate(cycle(samples)))
    with open_history(file) as history, history.transaction():
        for weeks_ago in range(papers // A_WEEK, 0, -1):
            week, entries = Window.week_of(before - weeks_ago * WEEK), list(islice(records, A_WEEK))
            digest = Digest(watchlist=watchlist, week=week.week, window=week, entries=entries)
            history.papers.save(entries)
            history.ledger(watchlist).record(
                digest, Coverage(), [Told(r.id, r.id, facts_of(r)) for r in entries], False
            )
