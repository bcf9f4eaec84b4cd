"""Ask the sources, side by side, for all that some watchlists need. What several need is downloaded once."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from digest.curation.match import Paper
from digest.errors import SourceError
from digest.model import Record, Source, Window
from digest.sources.biorxiv.client import PREPRINT_SERVERS, Listing
from digest.sources.pubmed.ids import HAS_NOTICE, among
from digest.sources.pubmed.records import Fetched
from digest.sources.pubmed.search import Hits
from digest.sources.pubmed.topics import TopicHits, search_topic
from digest.weekly.checks import Checks, check_notices, find_journal_versions, list_publications
from digest.weekly.job import Job
from digest.workspace import Workspace

RECORD_AGE_DAYS = 15  # long enough for a look-back


@dataclass
class Harvest:
    """`waiting` are the jobs that have yet to take their part."""

    waiting: set[Job]
    hits: dict[Job, list[TopicHits]] = field(default_factory=dict)
    fetched: Fetched = field(default_factory=Fetched)
    weeks: dict[Source, dict[Window, Listing]] = field(default_factory=dict)
    checks: Checks = field(default_factory=Checks)
    pubmed_outage: str | None = None
    _papers: dict[object, Paper] = field(default_factory=dict)

    def paper(self, record: Record) -> Paper:
        """Folded once, however many watchlists look at it."""
        key = record.id, record.version, record.date, record.first_posted
        paper = self._papers.get(key) or Paper(record)
        if len(self.waiting) > 1:
            self._papers[key] = paper
        return paper

    def release(self, job: Job) -> None:
        """Most of what was listed matches nothing, and is not needed for ranking and rendering."""
        self.waiting.discard(job)
        if not self.waiting:
            self.fetched, self.weeks, self._papers = Fetched(), {}, {}


def gather(jobs: Sequence[Job], workspace: Workspace) -> Harvest:
    harvest = Harvest(set(jobs))
    memories = {job: job.memory for job in jobs}  # read here: a history connection belongs to one thread
    pool = ThreadPoolExecutor(2 * len(PREPRINT_SERVERS))
    try:
        weeks = {server: pool.submit(partial(_list, server, jobs, workspace)) for server in PREPRINT_SERVERS}
        published = {server: pool.submit(list_publications, server, memories, workspace) for server in PREPRINT_SERVERS}
        _search_pubmed(jobs, workspace, harvest)
        check_notices(memories, workspace, harvest.checks, harvest.pubmed_outage)
        for future in published.values():
            harvest.checks.add_publications(future.result())
        find_journal_versions(memories, workspace, harvest.checks, harvest.pubmed_outage)
        harvest.weeks = {server: future.result() for server, future in weeks.items()}
    finally:
        pool.shutdown(wait=False)  # on Ctrl-C, closing the workspace stops the threads
    return harvest


def _list(server: Source, jobs: Sequence[Job], workspace: Workspace) -> dict[Window, Listing]:
    weeks = {week for job in jobs if server in job.plan.sources for week in job.plan.searched(server).by_week()}
    return workspace.biorxiv.weeks(server, list(weeks))


def _search_pubmed(jobs: Sequence[Job], workspace: Workspace, harvest: Harvest) -> None:
    wanted: list[str] = []
    for job in jobs:
        if "pubmed" in job.plan.sources:
            parts = [part for topic in job.watchlist.criteria for part in job.plan.parts(topic, "pubmed")]
            harvest.hits[job] = []
            for topic, window in parts:
                if harvest.pubmed_outage:
                    found = TopicHits(topic, [Hits("", errors=[harvest.pubmed_outage])])
                else:
                    found = search_topic(workspace.searcher, topic, window, job.watchlist.dates, follow_indexing=True)
                    if found.errors and not workspace.freshness.offline and not workspace.eutils.is_up():
                        harvest.pubmed_outage = found.errors[0]
                harvest.hits[job].append(found)
                wanted += [pmid for pmid in found.pmids if not job.memory.get(f"PMID:{pmid}")]
    harvest.fetched = workspace.fetcher.fetch(wanted, max_age_days=RECORD_AGE_DAYS, outage=harvest.pubmed_outage)
    if harvest.fetched.aged and not (harvest.pubmed_outage or harvest.fetched.outage):
        _renew_noticed(harvest.fetched, workspace)
    harvest.pubmed_outage = harvest.pubmed_outage or harvest.fetched.outage
    if harvest.pubmed_outage:  # they could not be checked, and come with the catch-up
        harvest.fetched.withhold(harvest.fetched.aged, harvest.pubmed_outage)


def _renew_noticed(fetched: Fetched, workspace: Workspace) -> None:
    """A paper may have been retracted since it was cached, and the later checks look only at what happens from now."""
    try:
        noticed = among(workspace.searcher, (f"PMID:{pmid}" for pmid in fetched.aged), HAS_NOTICE)
    except SourceError as error:
        fetched.outage = str(error)
        return
    fresh = workspace.fetcher.fetch(noticed, max_age_days=0)
    fetched.records |= fresh.records
    fetched.outage = fresh.outage
