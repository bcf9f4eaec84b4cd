"""Every tool, once."""

from digest.agents import citing, digests, preprints, pubmed, watchlists
from digest.agents.review import literature_aggregator_agent
from digest.agents.tool import Tool

REVIEW = Tool(literature_aggregator_agent)
TOOLS = [
    Tool(pubmed.search_pubmed),
    Tool(pubmed.fetch_pubmed_articles),
    Tool(pubmed.fetch_pmc_fulltext),
    Tool(preprints.search_biorxiv),
    Tool(preprints.fetch_biorxiv_preprint),
    Tool(citing.cite),
    Tool(digests.run_digest, read_only=False),
    Tool(digests.read_digest),
    Tool(digests.search_history),
    Tool(watchlists.list_watchlists),
    Tool(watchlists.read_watchlist),
    Tool(watchlists.edit_watchlist, read_only=False),
    Tool(watchlists.preview_watchlist),
    Tool(watchlists.why),
    REVIEW,
]
