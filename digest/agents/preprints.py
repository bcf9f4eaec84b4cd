"""The tools for bioRxiv and medRxiv."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from digest.agents.arguments import Day, Offset, PageSize
from digest.agents.shapes import Brief, Results, next_offset
from digest.agents.tool import checked
from digest.curation.match import Paper
from digest.curation.rank import rank
from digest.curation.select import Selection
from digest.errors import SourceError, UsageError
from digest.literature.fetch import ad_hoc_topic
from digest.literature.lookup import PREPRINT_PREFIXES
from digest.literature.refs import remember
from digest.model import Window
from digest.model.ids import parse_id
from digest.model.window import parse_day
from digest.sources.biorxiv.client import PREPRINT_SERVERS
from digest.sources.biorxiv.parse import newest_versions, read_awards
from digest.watchlist.lint import preprint_limits
from digest.workspace import Workspace, using

LONGEST_WINDOW = 31  # days; a month is some 300 pages


class Preprint(Brief):
    """`versions` gives each one's day. `published_doi` is the journal version's."""

    category: str | None = None
    versions: dict[int, str]
    awards: list[str] = Field(default_factory=list)
    is_published: bool
    published_doi: str | None = None


@checked
def search_biorxiv(
    query: Annotated[
        str, Field(description='AND, OR, NOT, "phrases", wild*, [ti], [tiab], [au]. No synonyms are added.')
    ],
    date_from: Day,
    date_to: Day,
    *,
    server: Literal["both", "biorxiv", "medrxiv"] = "both",
    max_results: PageSize = 20,
    offset: Offset = 0,
    include_abstracts: bool = False,
    workspace: Workspace | None = None,
) -> Results:
    """Search the bioRxiv and medRxiv preprints posted in up to 31 days. A week not yet cached can take minutes."""
    topic, window = ad_hoc_topic(query=query), Window(parse_day(date_from), parse_day(date_to))
    if window.days > LONGEST_WINDOW:
        raise UsageError(f"The dates span {window.days} days. Search at most {LONGEST_WINDOW} at a time.")
    servers, selection = [each for each in PREPRINT_SERVERS if server in ("both", each)], Selection()
    with using(workspace) as workspace:
        with ThreadPoolExecutor(len(servers)) as pool:
            listings = list(pool.map(partial(workspace.biorxiv.listing, window=window), servers))
        errors = [error for listing in listings for error in listing.errors]
        if all(listing.receipt.failed for listing in listings):
            raise SourceError(" ".join(errors))
        for record in (record for listing in listings for record in listing.records):
            selection.offer(Paper(record), topic)
        page = rank(list(selection.kept.values()))[offset : offset + max_results]
        remember(page, workspace)
    return Results(
        total=len(selection.kept),
        complete=not errors,
        next_offset=next_offset(offset, max_results, len(selection.kept)),
        warnings=[*errors, *preprint_limits(topic)],
        results=[Brief.of(record, include_abstracts) for record in page],
    )


@checked
def fetch_biorxiv_preprint(
    doi: Annotated[str, Field(description="10.1101/…, 10.64898/… or the preprint's URL")],
    *,
    workspace: Workspace | None = None,
) -> Preprint:
    """One bioRxiv or medRxiv preprint: abstract, authors, versions, funding, and whether a journal has published it."""
    if not (doi := parse_id(doi)).startswith(PREPRINT_PREFIXES):
        raise UsageError(f"{doi} is not a preprint's DOI, which begins with 10.1101/ or 10.64898/. Try search_pubmed.")
    with using(workspace) as workspace:
        versions, rows = workspace.biorxiv.look_up(doi)
        if not versions:
            raise UsageError(f"Neither bioRxiv nor medRxiv returned {doi}. Check the DOI; an outage can look the same.")
        published = next((version.published_doi for version in versions if version.published_doi), None)
        record = newest_versions(versions)[0].replace(published_doi=published)
        remember([record], workspace)
    return Preprint.of(
        record,
        True,
        authors=", ".join(record.authors),
        category=record.category,
        versions=dict(sorted({each.version: str(each.date) for each in reversed(versions)}.items())),
        awards=list(dict.fromkeys(award for row in rows for award in read_awards(row))),
        is_published=bool(published),
        published_doi=published,
    )
