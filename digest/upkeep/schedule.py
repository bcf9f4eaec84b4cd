"""Set-ups for the schedulers, each for Monday at 06:17: jobs on the hour are the likeliest to be late or dropped."""

import json
import plistlib
import re
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from digest.errors import UsageError
from digest.files import bundled, read_text
from digest.installation import command, origin


@dataclass(frozen=True)
class Task:
    """The paths are as typed, so relative ones count from `folder`."""

    folder: Path
    watchlists: list[Path]
    out: Path
    sends: bool
    home: Path | None = None

    def __post_init__(self) -> None:
        if not all(str(path).isprintable() for path in (self.folder, self.out, self.home, *self.watchlists)):
            raise UsageError("A path with a line break or a control character cannot be scheduled. Rename it.")

    @property
    def environment(self) -> dict[str, str]:
        return {"LITDIGEST_HOME": str(self.folder / self.home)} if self.home else {}

    @property
    def command(self) -> list[str]:
        return [*command(), *self.arguments(lambda path: str(self.folder / path))]

    def arguments(self, spell: Callable[[Path], str]) -> list[str]:
        return ["run", *map(spell, self.watchlists), "--out", spell(self.out), *["--send"] * self.sends]


def cron(task: Task) -> str:
    variables = "".join(f"{name}={shlex.quote(value)} " for name, value in task.environment.items())
    line = f"cd {shlex.quote(str(task.folder))} && (date; {variables}{shlex.join(task.command)}) >> litdigest.log 2>&1"
    escaped = line.replace("%", r"\%")  # to cron, a line break
    return f"# Add this line with `crontab -e`.\n17 6 * * 1 {escaped}"


def systemd(task: Task) -> str:
    def quoted(word: str) -> str:
        return json.dumps(word.replace("%", "%%"), ensure_ascii=False)

    return _template("litdigest.systemd").format(
        folder=str(task.folder).replace("%", "%%"),
        environment=" ".join(quoted(f"{name}={value}") for name, value in task.environment.items()),
        command=" ".join(quoted(word.replace("$", "$$")) for word in task.command),
    )


def launchd(task: Task) -> str:
    job = {
        "Label": "litdigest",
        "ProgramArguments": task.command,
        "WorkingDirectory": str(task.folder),
        "EnvironmentVariables": task.environment,
        "StartCalendarInterval": {"Weekday": 1, "Hour": 6, "Minute": 17},
        "StandardOutPath": str(task.folder / "litdigest.log"),
        "StandardErrorPath": str(task.folder / "litdigest.log"),
    }
    how = "Save as ~/Library/LaunchAgents/litdigest.plist, then: launchctl load ~/Library/LaunchAgents/litdigest.plist"
    return plistlib.dumps(job).decode().replace("\n<plist", f"\n<!-- {how} -->\n<plist", 1).rstrip()


def windows(task: Task) -> str:
    def quoted(text: str) -> str:
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", text) + "'"  # PowerShell takes curly quotes as quotes

    program, *arguments = task.command
    return _template("litdigest.ps1").format(
        variables="".join(f"setx {name} {quoted(value)}\n" for name, value in task.environment.items()),
        program=quoted(program),
        arguments=quoted(subprocess.list2cmdline(arguments)),
        folder=quoted(str(task.folder)),
    )


def github(task: Task) -> str:
    def in_repository(path: Path) -> str:
        whole = (task.folder / path).resolve()
        if not whole.is_relative_to(task.folder.resolve()) or "${{" in str(path):
            raise UsageError(f"{path} is not a plain path within this folder. Run this at the top of the repository.")
        return f"./{whole.relative_to(task.folder.resolve()).as_posix()}"

    source = origin() or ""
    return _template("litdigest.github.yaml").format(
        source=json.dumps(source if "https://" in source else "${{ vars.LITDIGEST_SOURCE }}"),
        command=shlex.join(["litdigest", *task.arguments(in_repository)]),
        out=shlex.quote(in_repository(task.out)),
    )


def _template(name: str) -> str:
    return read_text(bundled("templates") / "schedule" / name).rstrip()


SCHEDULERS = {scheduler.__name__: scheduler for scheduler in (cron, systemd, launchd, windows, github)}
