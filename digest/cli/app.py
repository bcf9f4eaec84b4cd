"""The commands, in the groups that `--help` shows."""

from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from digest.cli import agents, stages, stores, sync, unattended, watch, weekly
from digest.cli.console import emit, say

Command = Callable[..., None] | typer.Typer

GROUPS: dict[str, list[Command]] = {
    "Start here": [weekly.demo, weekly.init, weekly.run],
    "Tune a watchlist": [watch.commands, watch.like, watch.dislike, watch.why],
    "Keep it running": [unattended.schedule, unattended.doctor, stores.history, stores.cache],
    "Single stages, for pipes": [stages.fetch, stages.dedupe, stages.rank, stages.render],
    "For agents and knowledge bases": [agents.skills, agents.mcp, agents.tool, agents.cite, agents.review, sync.sync],
}


class _Root(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """typer groups commands only through rich, whose import would double the time that `--help` takes."""
        for title, members in GROUPS.items():
            with formatter.section(title):
                names = map(_name, members)
                formatter.write_dl([(name.ljust(8), self.commands[name].get_short_help_str(66)) for name in names])

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            say("Stopped. Nothing is lost: run the command again to go on.")
            raise


def _print_version(wanted: bool) -> None:
    if wanted:
        from digest.installation import version

        emit(f"litdigest {version()}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
    debug: Annotated[bool, typer.Option("--debug", help="Show the traceback of a failure.")] = False,
) -> None:
    """A weekly digest of new PubMed papers and bioRxiv/medRxiv preprints."""


def build(first_argument: str) -> typer.Typer:
    """If the argument names a command, only that one is set up, which starts it sooner."""
    app = typer.Typer(
        cls=_Root,
        callback=_options,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,  # they show local variables, and so could show a secret
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog="Exit codes: 0 complete, 1 failed, 2 bad arguments or watchlist, 3 a result that is incomplete.",
    )
    members = [member for group in GROUPS.values() for member in group]
    for member in [member for member in members if _name(member) == first_argument] or members:
        if isinstance(member, typer.Typer):
            app.add_typer(member, no_args_is_help=True)
        else:
            app.command(**agents.PASS_THROUGH if member is agents.tool else {})(member)
    return app


def _name(member: Command) -> str:
    return str(member.info.name if isinstance(member, typer.Typer) else member.__name__)
