"""Make one watchlist's digest from a harvest and its history."""

from dataclasses import dataclass

from digest.curation.link import lookalikes
from digest.curation.rank import rank
from digest.errors import SourceError
from digest.history.memory import Coverage
from digest.history.store import History
from digest.literature.lookup import look_up
from digest.model import Digest, Record
from digest.watchlist.authors import author
from digest.weekly.gather import Harvest
from digest.weekly.job import Job
from digest.weekly.news import News, find_news, related_ids
from digest.weekly.sift import sift
from digest.workspace import Workspace


@dataclass(frozen=True)
class Draft:
    digest: Digest
    coverage: Coverage
    news: News
    feedback: list[Record]


def compose(job: Job, harvest: Harvest, history: History, workspace: Workspace) -> Draft:
    """Raises SourceError if every source failed."""
    watchlist, sifted = job.watchlist, sift(job, harvest)
    if all(receipt.failed for receipt in sifted.receipts):
        causes = dict.fromkeys(receipt.errors[0] for receipt in sifted.receipts)
        raise SourceError(f"Every source failed, so there is no digest. {' '.join(causes)}")
    news = find_news(sifted, harvest.checks, job.memory, _earlier(sifted.matches, job, harvest, history))

    checks = harvest.checks.receipts_for(job)
    complete = all(receipt.complete for receipt in [*sifted.receipts, *checks])
    feedback, remarks = _feedback(job, sifted.matches, history, workspace, may_ask=complete)
    authors = [author(name) for topic in watchlist.criteria for name in topic.texts("authors")]
    topics = [topic.name for topic in watchlist.criteria]
    entries = rank(
        [e.replace(topics=sorted(e.topics, key=topics.index)) if e.topics[1:] else e for e in news.entries],
        [feedback[paper] for paper in watchlist.liked if paper in feedback],
        [feedback[paper] for paper in watchlist.disliked if paper in feedback],
        authors=authors,
        weights={topic.name: topic.weight for topic in watchlist.criteria},
    )
    digest = Digest(
        watchlist=job.subscription.file.stem,
        name=job.subscription.name,
        week=job.week,
        window=job.plan.window,
        complete=complete,
        remarks=[*job.plan.remarks, *remarks],
        topics=topics,
        watched_authors=list(dict.fromkeys(map(str, authors))),
        sources=sifted.receipts,
        checks=checks,
        entries=entries,
        updates=news.updates,
    )
    return Draft(digest, job.plan.after(sifted.receipts, checks, workspace.today), news, list(feedback.values()))


def _earlier(matches: list[Record], job: Job, harvest: Harvest, history: History) -> dict[str, list[Record]]:
    """Only the remembered papers that could be linked to something are read in full."""
    memory = job.memory
    ids = related_ids(matches, memory, harvest.checks)
    if memory.versions and matches:
        ids |= lookalikes(matches, job.ledger.headings(job.week))
    papers = sorted({known.paper for known in map(memory.get, ids) if known})
    return {paper: [r for v in memory.of_paper(paper) if (r := history.papers.get(v.id))] for paper in papers}


def _feedback(
    job: Job, matches: list[Record], history: History, workspace: Workspace, may_ask: bool
) -> tuple[dict[str, Record], list[str]]:
    """The liked and disliked papers. One that cannot be had changes the order, not the content, so it is a remark."""
    wanted = [*job.watchlist.liked, *job.watchlist.disliked]
    at_hand = {name.lower(): record for record in matches for name in (record.id, record.doi) if name}
    found = {paper: r for paper in wanted if (r := at_hand.get(paper.lower()) or history.papers.get(paper))}
    try:
        found |= look_up([paper for paper in wanted if paper not in found and may_ask], workspace)
    except SourceError:
        may_ask = False
    if missing := [paper for paper in wanted if paper not in found]:
        why = "no source knows them" if may_ask else "they could not be looked up this time"
        return found, [f"The ranking leaves out {', '.join(missing[:5])} of your liked or disliked papers: {why}."]
    return found, []
