"""From all that a run gathered, take one watchlist's matches and write its receipts."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from digest.curation.select import Selection
from digest.errors import did_you_mean
from digest.model import Arrival, Receipt, Record, Source
from digest.sources.biorxiv.client import joined
from digest.sources.pubmed.records import Fetched
from digest.text.fold import fold
from digest.watchlist.lint import preprint_limits
from digest.weekly.gather import Harvest
from digest.weekly.job import Job

YEAR = timedelta(days=365)


@dataclass
class Sifted:
    matches: list[Record] = field(default_factory=list)  # not yet reported
    revisited: list[Record] = field(default_factory=list)  # remembered preprints in the listing, matching or not
    receipts: list[Receipt] = field(default_factory=list)


def sift(job: Job, harvest: Harvest) -> Sifted:
    sifted = Sifted()
    for source in job.plan.sources:
        receipt = _pubmed(job, harvest, sifted) if source == "pubmed" else _preprints(source, job, harvest, sifted)
        sifted.receipts.append(receipt)
    harvest.release(job)
    return sifted


def arrival(record: Record, due_from: date, searched_from: date, newly_indexed: bool = False) -> Arrival:
    if record.server != "pubmed":
        if (record.version or 1) > 1 and not record.first_posted:
            return "revised"
        return "new" if (record.first_posted or record.date) >= due_from else "late"
    entered = record.entered or due_from
    if entered < searched_from and not newly_indexed:
        return "print"
    last_possible_day = record.date + timedelta(days={"day": 0, "month": 30, "year": 364}[record.date_precision])
    if entered - last_possible_day > YEAR:
        return "backfile"
    return "new" if last_possible_day >= due_from else "late"


def _pubmed(job: Job, harvest: Harvest, sifted: Sifted) -> Receipt:
    parts, fetched, selection = harvest.hits[job], harvest.fetched, Selection()
    listed = {pmid for part in parts for pmid in part.pmids}
    reported = {pmid for pmid in listed if job.memory.get(f"PMID:{pmid}")}
    lacking = listed - reported
    papers = {pmid: harvest.paper(fetched.records[pmid]) for pmid in lacking if pmid in fetched.records}
    for part in parts:
        part.select(papers, selection)

    indexed = {pmid for part in parts for hits in part.indexed for pmid in hits.pmids}
    due_from, searched = job.plan.due_from("pubmed"), job.plan.searched("pubmed")
    for record in selection.kept.values():
        sifted.matches.append(record.replace(arrival=arrival(record, due_from, searched.start, record.pmid in indexed)))

    searches = [hits for part in parts for hits in part.searches]
    missing = Fetched(
        unknown=[pmid for pmid in fetched.unknown if pmid in lacking],
        failed=[pmid for pmid in fetched.failed if pmid in lacking],
        outage=fetched.outage,
    )
    errors = list(dict.fromkeys([*(error for hits in searches for error in hits.errors), *missing.errors]))
    warnings = [warning for part in parts for warning in part.warnings]
    warnings += [f"{record.id}: {warning}" for record in selection.kept.values() for warning in record.warnings]
    unlisted = sum(max((hits.count or 0) - len(hits.pmids), 0) for hits in searches)
    return Receipt(
        server="pubmed",
        window=searched,
        expected=None if any(hits.count is None for hits in searches) else len(listed) + unlisted,
        received=len(papers) + len(reported),
        matched=len(selection.kept),
        excluded=selection.excluded,
        already_reported=len(reported),
        complete=not errors,
        errors=errors,
        warnings=list(dict.fromkeys(warnings)),
        date_fields=[*job.watchlist.dates, *(["mhda"] if any(part.indexed for part in parts) else [])],
        queries=[hits.query for hits in searches if hits.query],
    )


def _preprints(server: Source, job: Job, harvest: Harvest, sifted: Sifted) -> Receipt:
    listing, selection = joined(server, job.plan.searched(server), harvest.weeks[server]), Selection()
    parts = [part for topic in job.watchlist.criteria for part in job.plan.parts(topic, server)]
    matched, due_from = 0, job.plan.due_from(server)
    for paper in map(harvest.paper, listing.records):
        for topic, window in parts:
            if paper.record.date >= window.start:
                selection.offer(paper, topic)
        record = selection.kept.get(paper.record.id, paper.record)
        if job.memory.get(record.id):
            sifted.revisited.append(record)
        elif record.id in selection.kept:
            sifted.matches.append(record.replace(arrival=arrival(record, due_from, listing.window.start)))
            matched += 1
    return listing.receipt.replace(
        matched=matched,
        excluded=selection.excluded,
        already_reported=len(selection.kept) - matched,
        warnings=[
            *(limit for topic in job.watchlist.criteria for limit in preprint_limits(topic)),
            *_mistyped_categories(job, harvest),
        ],
    )


def _mistyped_categories(job: Job, harvest: Harvest) -> list[str]:
    """The servers publish no list of them, so they are compared with those that were just listed."""
    named = {name for topic in job.watchlist.criteria for name in (*topic.only_categories, *topic.skip_categories)}
    listings = [listing for weeks in harvest.weeks.values() for listing in weeks.values()] if named else []
    seen = {fold(category) for category in {r.category or "" for listing in listings for r in listing.versions}}
    unseen = sorted(name for name in named if seen and fold(name) not in seen)
    return [f"No preprint listed is in the category {name!r}.{did_you_mean(fold(name), seen)}" for name in unseen]
