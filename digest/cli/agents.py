"""What agents use: skills, tools, citations, the review and the MCP server."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option, Typer

from digest.cli.console import emit, emit_json, finish, read, say, write
from digest.cli.options import AsJson, AsOf, Offline, OutFile, workspace
from digest.errors import UsageError

PASS_THROUGH: dict[str, Any] = {
    "add_help_option": False,
    "context_settings": {"allow_extra_args": True, "ignore_unknown_options": True},
}

skills = Typer(name="skills", help="Install the skills for Claude Code, Codex, Gemini and Cursor.")


@skills.command()
def install(
    project: Annotated[bool, Option("--project", help="Into this folder, not your home.")] = False,
    into: Annotated[Path | None, Option(metavar="DIR", help="Into exactly this folder.")] = None,
) -> None:
    """Copy the skills to where agents look for them."""
    from digest.upkeep.skills import agent_folders, install_skills

    for folder in [into] if into else agent_folders(Path() if project else Path.home()):
        installed, kept = install_skills(folder)
        for skill in installed:
            emit(skill)
        for skill in kept:
            say(f"{skill} is yours or has your edits, so it was left alone. Move it away to install ours.")


def tool(context: Context) -> None:
    """Call one of the agent tools, and print its JSON."""
    from digest.agents.tool import compact
    from digest.cli.tool_arguments import parse

    chosen, arguments, as_of = parse(context.args)
    with workspace(as_of) as opened:
        result = compact(chosen.call(opened, **arguments))
    emit_json(result)
    finish(result.get("complete", True))


def cite(
    draft: Annotated[Path, Argument(help="Markdown that cites as [@ref]; - is standard input.")],
    out: OutFile = None,
    as_json: AsJson = False,
    offline: Offline = False,
) -> None:
    """Turn a draft's [@ref] into links and a reference list."""
    from digest.agents import citing

    text = read(draft)
    with workspace(offline=offline) as opened:
        cited = citing.cite(text, workspace=opened)
    for warning in cited.warnings:
        say(warning)
    write(f"{cited.model_dump_json()}\n" if as_json else cited.markdown, out)


def review(
    topic: Annotated[str, Argument(help="A question or a subject, in plain words.")],
    start: Annotated[str | None, Option("--from", metavar="DATE", help="Published on or after.")] = None,
    end: Annotated[str | None, Option("--to", metavar="DATE", help="Published on or before.")] = None,
    kind: Annotated[str | None, Option("--type", help="A publication type, such as Review.")] = None,
    max_articles: Annotated[int, Option(help="The most to list.")] = 20,
    as_of: AsOf = None,
) -> None:
    """Have a model review a topic, with checked citations."""
    from digest.agents.review import literature_aggregator_agent

    with workspace(as_of) as opened:
        result = literature_aggregator_agent(
            topic, date_from=start, date_to=end, article_type=kind, max_articles=max_articles, workspace=opened
        )
    emit_json(result.model_dump(mode="json"))
    finish(result.complete, result.warnings)


def mcp(
    http: Annotated[bool, Option("--http", help="Serve streamable HTTP at /mcp, not stdio.")] = False,
    host: Annotated[str | None, Option(help="Default: 127.0.0.1. Any but loopback needs --tokens.")] = None,
    port: Annotated[int | None, Option(min=1, max=65535, help="Default: 8000.")] = None,
    tokens: Annotated[Path | None, Option(metavar="FILE", help="On each line a bearer token and its tools.")] = None,
    as_of: AsOf = None,
) -> None:
    """Serve the agent tools over MCP."""
    from digest.agents.server import read_tokens, serve

    if not http and (host is not None or port or tokens):
        raise UsageError("--host, --port and --tokens are for --http.")
    address = ("127.0.0.1" if host is None else host, port or 8000) if http else None
    with workspace(as_of, with_progress=False) as opened:
        serve(opened, address, read_tokens(tokens) if tokens else None)
