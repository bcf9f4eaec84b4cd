"""The standard streams: data goes to standard output, progress and messages to standard error."""

import json
import logging
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from digest.sources.progress import Progress

INCOMPLETE = 3
_TERMINAL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def say(message: str) -> None:
    print(_TERMINAL_CODES.sub("", message), file=sys.stderr)


def emit(text: object) -> None:
    """Lines for a person or a script."""
    write(_TERMINAL_CODES.sub("", f"{text}\n"))


def emit_json(value: Any, one_line: bool = False) -> None:
    """On one line, unless a person is looking."""
    indent = 2 if sys.stdout.isatty() and not one_line else None
    text = json.dumps(value, indent=indent, ensure_ascii=False, separators=None if indent else (",", ":"))
    write(text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085") + "\n")


def write(text: str | Iterable[str], out: Path | None = None) -> None:
    if out:
        from digest.files import write_atomically

        write_atomically(out, text)
        return
    try:
        sys.stdout.writelines([text] if isinstance(text, str) else text)
        sys.stdout.flush()
    except OSError as error:
        sys.stdout = None  # or Python would try the flush again at exit, and print a second error
        raise OSError(error.errno, error.strerror, "standard output") from error


def read(file: Path) -> str:
    """`-` is standard input."""
    from digest.files import decode, read_text

    return decode(sys.stdin.buffer.read(), name_of(file)) if str(file) == "-" else read_text(file)


def name_of(file: Path) -> str:
    return "standard input" if str(file) == "-" else str(file)


def finish(complete: bool, problems: Iterable[str] = ()) -> None:
    if not complete:
        say(" ".join(["INCOMPLETE.", *dict.fromkeys(problems)]))
        raise typer.Exit(INCOMPLETE)


@contextmanager
def progress_bars() -> Iterator["Progress"]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskID

    tasks: dict[str, TaskID] = {}
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
    bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)

    def show(what: str, done: int, total: int) -> None:
        if what not in tasks:
            tasks[what] = bars.add_task(what)
        bars.update(tasks[what], completed=done, total=total)

    with bars:
        yield show
