"""A tool's arguments as a command line: the required ones in order, the others as flags. The tool checks them."""

import argparse
from typing import Any

from digest.agents.catalog import TOOLS
from digest.agents.tool import Tool


def parse(words: list[str]) -> tuple[Tool, dict[str, Any], str | None]:
    """The tool, its arguments, and the date of `--as-of`."""
    parser = argparse.ArgumentParser(prog="litdigest tool", description="Call one tool, and print its JSON.")
    names = parser.add_subparsers(metavar="TOOL", required=True, title="tools")
    for tool in TOOLS:
        command = names.add_parser(
            tool.name,
            aliases=[tool.name.replace("_", "-")] * ("_" in tool.name),
            help=tool.description.partition("\n")[0],
            description=tool.description,
            allow_abbrev=False,
        )
        command.set_defaults(tool=tool)
        schema = tool.arguments.model_json_schema()
        for name, rule in schema["properties"].items():
            _add(command, name, rule.get("anyOf", [{}])[0] | rule, name in schema.get("required", []))
        command.add_argument("--as-of", metavar="DATE", help="Run as if today were DATE")
    arguments = vars(parser.parse_args(words or ["--help"]))
    tool, as_of = arguments.pop("tool"), arguments.pop("as_of")
    return tool, {name: value for name, value in arguments.items() if value is not None}, as_of


def _add(command: argparse.ArgumentParser, name: str, rule: dict[str, Any], is_required: bool) -> None:
    choices = f"One of: {', '.join(rule['enum'])}" if "enum" in rule else None
    default = f"Default: {rule['default']}" if rule.get("default") else None
    about = ". ".join(filter(None, [rule.get("description", "").rstrip("."), choices, default]))
    kinds: dict[str, dict[str, Any]] = {
        "array": {"nargs": "+", "action": "extend"},
        "boolean": {"action": "store_true"},
    }
    command.add_argument(
        name if is_required else f"--{name.replace('_', '-')}", help=about, **kinds.get(rule["type"], {})
    )
