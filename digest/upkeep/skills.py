"""Copy the skills to where agents look, each with a note of how to reach this installation."""

import json
import shlex
from pathlib import Path

from digest.files import bundled, read_text, write_atomically
from digest.installation import command, origin
from digest.text.fingerprint import fingerprint

SEAL = ".litdigest"  # the checksum of what was installed, which tells our copy from the user's


def agent_folders(root: Path) -> list[Path]:
    """Claude Code and Cursor read the first; Codex and Gemini CLI the second."""
    return [root / ".claude" / "skills", root / ".agents" / "skills"]


def install_skills(folder: Path) -> tuple[list[Path], list[Path]]:
    """The skills that were written, and those left alone because the user made or edited them."""
    installed, kept = [], []
    for source in sorted(file.parent for file in bundled("skills").glob("*/SKILL.md")):
        target, texts = folder / source.name, _texts(source)
        texts["SKILL.md"] += _provenance()
        present, seal = _texts(target), target / SEAL
        is_ours = seal.exists() and read_text(seal) == _checksum(present)
        if not (is_ours or present.items() <= texts.items()):
            kept.append(target)
            continue
        for name in present.keys() - texts.keys():
            (target / name).unlink()
        for name, text in (texts | {SEAL: _checksum(texts)}).items():
            write_atomically(target / name, text)
        installed.append(target)
    return installed, kept


def _provenance() -> str:
    source = origin()
    install = f" Elsewhere, install it with `pip install {shlex.quote(source)}`." if source else ""
    return (
        f"\n## This installation\n\nIf `litdigest` is not on the PATH, run it as `{shlex.join(command())}`.{install}\n"
    )


def _texts(skill: Path) -> dict[str, str]:
    return {file.relative_to(skill).as_posix(): file.read_text("utf-8", "replace") for file in skill.rglob("*.md")}


def _checksum(texts: dict[str, str]) -> str:
    return fingerprint(json.dumps(texts, sort_keys=True))
