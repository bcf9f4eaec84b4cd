"""Find papers by whatever identifies them."""

from collections.abc import Sequence

from digest.errors import SourceError
from digest.literature.fulltext import pmc_article
from digest.model import Record
from digest.sources.biorxiv.parse import newest_versions
from digest.sources.pubmed.ids import among
from digest.workspace import Workspace

PREPRINT_PREFIXES = ("10.1101/", "10.64898/")  # Cold Spring Harbor's journals share the first


def look_up(ids: Sequence[str], workspace: Workspace, max_age_days: int | None = None) -> dict[str, Record]:
    """By the ids given, as `parse_id` returns them; one that no source knows is absent. Raises SourceError."""
    found: dict[str, Record] = {}
    for doi in ids:
        if doi.startswith(PREPRINT_PREFIXES) and (versions := workspace.biorxiv.look_up(doi)[0]):
            found[doi] = newest_versions(versions)[0]
    pmids = [paper.removeprefix("PMID:") for paper in ids if paper.startswith("PMID:")]
    articles = filter(None, (pmc_article(paper, workspace) for paper in ids if paper.startswith("PMC")))
    pmids += [article.pmid for article in articles if article.pmid]
    pmids += among(workspace.searcher, [paper for paper in ids if paper not in found and paper.startswith("10.")])
    fetched = workspace.fetcher.fetch(pmids, max_age_days=max_age_days)
    if fetched.outage:
        raise SourceError(fetched.outage)
    by_name = {
        name.lower(): record
        for record in fetched.records.values()
        for name in (record.id, record.doi, record.pmcid)
        if name
    }
    return {paper: by_name[paper.lower()] for paper in ids if paper.lower() in by_name} | found
