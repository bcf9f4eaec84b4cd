"""Ask what has happened to the papers that readers already got. Such news changes no entry date.

The cost is a search for each thousand remembered papers and a few more, and one /pubs listing for each server.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from digest.errors import SourceError
from digest.history.memory import Memory, Remembered
from digest.model import Receipt, Record, Source, Window
from digest.model.window import DAY, WEEK
from digest.sources.pubmed.ids import HAS_NOTICE, among
from digest.weekly.facts import LINKED_ONLY, awaits_publication, has_notice
from digest.weekly.job import Job
from digest.workspace import Workspace

PUBLICATION_LAG = 13 * WEEK  # /pubs goes by the journal's date, and fills in over six weeks or more
INDEXING_LAG = 26 * WEEK  # how long a journal version known only by its DOI is looked for in PubMed
Memories = Mapping[Job, Memory]
Publications = tuple[dict[str, Record], Receipt]


@dataclass
class Checks:
    """Records are by id, or by DOI in lower case."""

    current: dict[str, Record] = field(default_factory=dict)  # remembered papers that changed, and their notices
    published: dict[str, Record] = field(default_factory=dict)  # journal versions, by their preprint's DOI
    in_pubmed: dict[str, Record] = field(default_factory=dict)  # journal versions, by their own DOI
    receipts: dict[Source, Receipt] = field(default_factory=dict)

    def add_publications(self, publications: Publications | None) -> None:
        if publications:
            links, receipt = publications
            self.published |= links
            self.receipts[receipt.server] = receipt

    def receipts_for(self, job: Job) -> list[Receipt]:
        """The checks that this watchlist depends on."""
        receipts = [receipt for server, receipt in self.receipts.items() if _needs(job, job.memory, server)]
        known = len(_pmids(job.memory))
        return [r.replace(expected=known, received=known * r.complete) if r.server == "pubmed" else r for r in receipts]


def list_publications(server: Source, memories: Memories, workspace: Workspace) -> Publications | None:
    if not (plans := [job.plan for job, memory in memories.items() if _needs(job, memory, server)]):
        return None
    start = min(plan.checked(server) for plan in plans) - PUBLICATION_LAG
    return workspace.biorxiv.publications(server, Window(start, max(plan.week.end for plan in plans)))


def check_notices(memories: Memories, workspace: Workspace, checks: Checks, outage: str | None) -> None:
    if not (versions := [version for memory in memories.values() for version in _pmids(memory)]):
        return
    # PubMed's days end in US Eastern time, so the day before the last check may not have been over.
    since = min(job.plan.checked("pubmed") for job, memory in memories.items() if _pmids(memory)) - DAY
    try:
        if outage:
            raise SourceError(outage)
        flagged = {f"PMID:{pmid}" for pmid in among(workspace.searcher, (v.id for v in versions), HAS_NOTICE)}
        changed = {v.id for v in versions if v.lacks == "record" or (v.id in flagged and not has_notice(v.facts))}
        may_have_changed = {v.id for v in versions if v.lacks or v.id in flagged} - changed
        pmids = among(workspace.searcher, may_have_changed, revised_since=since)
        papers = _fetch([*(paper.removeprefix("PMID:") for paper in sorted(changed)), *pmids], workspace)
        checks.current |= {paper.id: paper for paper in papers}
        notices = [n.pmid for paper in papers for n in paper.notices if n.pmid and n.kind.endswith("_in")]
        checks.current = {notice.id: notice for notice in _fetch(notices, workspace, None)} | checks.current
        flagged_and_known = flagged & {version.id for version in versions if version.lacks != "record"}
        if unread := [p.id for p in papers if p.summary_only and p.id in flagged_and_known]:
            raise SourceError(f"PubMed has a notice on {unread[0]}, but would not serve its record.")
        checks.receipts["pubmed"] = Receipt(server="pubmed")
    except SourceError as error:
        checks.receipts["pubmed"] = Receipt(server="pubmed", complete=False, errors=[str(error)])


def find_journal_versions(memories: Memories, workspace: Workspace, checks: Checks, outage: str | None) -> None:
    """Their PubMed records, so that they too are watched for retractions. A failure only puts this off by a week."""
    dois: set[str] = set()
    for job, memory in memories.items():
        if "pubmed" in job.plan.sources:
            dois |= {article.id for _, article in newly_published(memory, checks)}
            recent = Window.week_of(job.plan.week.end - INDEXING_LAG).week
            dois |= {version.id for version in linked_only(memory) if version.week >= recent}
    if outage or not checks.receipts.get("pubmed", Receipt(server="pubmed")).complete:
        return
    try:
        articles = _fetch(among(workspace.searcher, dois), workspace, max_age_days=7)
    except SourceError:
        return
    checks.in_pubmed = {
        article.doi.lower(): article for article in articles if article.doi and not article.summary_only
    }


def newly_published(memory: Memory, checks: Checks) -> list[tuple[Remembered, Record]]:
    pairs = ((version, article) for doi, article in checks.published.items() for version in memory.named(doi))
    return [(version, article) for version, article in pairs if awaits_publication(version.facts)]


def linked_only(memory: Memory) -> list[Remembered]:
    """The journal versions that were reported from bioRxiv's link, and have not been found in PubMed since."""
    linked = (version for version in memory.versions.values() if LINKED_ONLY in version.facts)
    return [v for v in linked if not any(other.id.startswith("PMID:") for other in memory.named(v.id))]


def _needs(job: Job, memory: Memory, server: Source) -> bool:
    if server == "pubmed":
        return bool(_pmids(memory))
    return server in job.plan.sources and any(awaits_publication(v.facts) for v in memory.versions.values())


def _pmids(memory: Memory) -> list[Remembered]:
    return [version for version in memory.versions.values() if version.id.startswith("PMID:")]


def _fetch(pmids: Iterable[str], workspace: Workspace, max_age_days: int | None = 0) -> list[Record]:
    fetched = workspace.fetcher.fetch(pmids, max_age_days=max_age_days)
    if fetched.outage:
        raise SourceError(fetched.outage)
    return list(fetched.records.values())
