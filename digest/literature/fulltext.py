"""Find a paper's full text in PMC."""

from digest.sources.pmc.parse import Article, read_article
from digest.workspace import Workspace

ARTICLE_AGE_DAYS = 7  # spares a reader who goes section by section, yet sees an embargo end


def pmc_article(pmcid: str, workspace: Workspace, max_age_days: int = ARTICLE_AGE_DAYS) -> Article | None:
    """None if PMC has no such article. Raises SourceError."""
    stored = workspace.cache.get(f"pmc:{pmcid}")
    if stored and workspace.freshness.trusts_record(stored, max_age_days):
        return Article.model_validate(stored["article"])
    article = read_article(workspace.eutils.fetch_pmc(pmcid))
    if article:
        workspace.cache.put(
            {f"pmc:{pmcid}": workspace.freshness.stamp() | {"article": article.model_dump(mode="json")}}
        )
    return article
