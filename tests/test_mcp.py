import asyncio
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from digest import Workspace
from digest.agents.server import build
from digest.installation import command
from tests.mailbox import free_port

TOKEN = "t" * 30


@contextmanager
def over_http(*options):
    port = free_port()
    url = f"http://127.0.0.1:{port}/mcp"
    with subprocess.Popen([*command(), "mcp", "--http", "--port", str(port), *options]) as server:
        try:
            while server.poll() is None:
                try:
                    httpx.post(url)
                    break
                except httpx.ConnectError:
                    time.sleep(0.1)
            yield url
        finally:
            server.kill()


def in_process(use):
    async def session():
        with Workspace() as workspace:
            async with Client(build(workspace)) as client:
                return await use(client)

    return asyncio.run(session())


def test_tools_have_output_schemas_and_hints_and_the_review_needs_a_model(monkeypatch):
    tools = in_process(lambda client: client.list_tools()).tools
    assert all(tool.output_schema and "workspace" not in tool.input_schema["properties"] for tool in tools)
    assert {tool.name for tool in tools if not tool.annotations.read_only_hint} == {"run_digest", "edit_watchlist"}
    monkeypatch.setenv("LITDIGEST_MODEL", "any")
    more = in_process(lambda client: client.list_tools()).tools
    assert [tool.name for tool in more[len(tools) :]] == ["literature_aggregator_agent"]


@pytest.mark.parametrize(
    ("arguments", "advice"), [({"query": "a or b"}, "Write OR"), ({"query": "a", "from": "2026"}, "date_from")]
)
def test_an_error_reaches_the_model(arguments, advice):
    result = in_process(lambda client: client.call_tool("search_pubmed", arguments))
    assert (result.is_error, advice in result.content[0].text) == (True, True)


def test_another_address_needs_tokens(cli, monkeypatch):
    monkeypatch.setattr("digest.agents.server.build", None)  # so that a broken guard could open no port
    ran = cli("mcp", "--http", "--host", "0.0.0.0")
    assert (ran.code, "--tokens" in ran.err) == (2, True)


def test_a_token_reaches_only_its_tools():
    async def session(url):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {TOKEN}"}) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            names = [tool.name for tool in (await client.list_tools()).tools]
            calls = [await client.call_tool("list_watchlists", {}), await client.call_tool("cite", {"draft": "x"})]
            return names, [call.is_error for call in calls]

    Path("tokens").write_text(f"# ours\n{TOKEN} list_watchlists\n{'u' * 30} *\n")
    with over_http("--tokens", "tokens") as url:
        assert [httpx.post(url, headers=h).status_code for h in ({}, {"Authorization": "Bearer wrong"})] == [401, 401]
        assert asyncio.run(session(url)) == (["list_watchlists"], [False, True])
