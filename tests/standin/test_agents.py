import asyncio
import os
from contextlib import nullcontext

import pytest
from mcp import Client, StdioServerParameters

from digest.agents.catalog import REVIEW, TOOLS
from digest.installation import command
from tests.test_mcp import over_http


async def use_every_tool(server):
    async with Client(server) as client:
        called = set()

        async def call(name, **arguments):
            result = await client.call_tool(name, arguments)
            assert not result.is_error, result.content
            called.add(name)
            return result.structured_content

        [paper, *_] = (
            await call("search_pubmed", query='"vitamin D"[ti]', date_from="2026-06-01", date_to="2026-06-07")
        )["results"]
        [article] = (await call("fetch_pubmed_articles", pmids=[paper["id"]], include_affiliations=True))["articles"]
        assert (article["ref"], bool(article["affiliations"])) == (paper["ref"], True)
        full = await call("fetch_pmc_fulltext", id="PMC3040717")
        assert full["status"] == "open"
        [preprint, *_] = (await call("search_biorxiv", query="crispr", date_from="2026-06-01", date_to="2026-06-07"))[
            "results"
        ]
        assert (await call("fetch_biorxiv_preprint", doi=preprint["id"]))["versions"]
        draft = f"See [@{paper['ref']}; @{preprint['ref']}; @{full['paper']['ref']}]."
        assert "\n3. " in (await call("cite", draft=draft))["markdown"]
        await call("edit_watchlist", watchlist="w", action="create", values=["CRISPR"])
        assert (await call("list_watchlists"))["watchlists"] == ["w"]
        assert "CRISPR" in (await call("read_watchlist", watchlist="w"))["text"]
        assert (await call("preview_watchlist", watchlist="w", weeks=1))["terms"][0]["hits"]["biorxiv"]
        made = await call("run_digest", watchlist="w", note=draft)
        assert (await call("read_digest", watchlist="w"))["entries"] == made["entries"]
        assert (await call("search_history", query="crispr"))["results"]
        assert (await call("why", watchlist="w", id=preprint["id"]))["weeks"] == ["2026-W23"]
        return called


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_sdk_s_client_drives_every_tool(standin, monkeypatch, transport):
    monkeypatch.setenv("NCBI_API_KEY", "k" * 36)
    program, *arguments = [*command(), "mcp", "--as-of", "2026-06-08"]
    stdio = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
    with over_http(*arguments[-2:]) if transport == "http" else nullcontext(stdio) as server:
        assert asyncio.run(use_every_tool(server)) == {tool.name for tool in TOOLS if tool is not REVIEW}
