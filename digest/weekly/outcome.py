"""How a run went for each watchlist."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import Field

from digest.history.outbox import Kind, State
from digest.model import SERVER_NAMES, Digest
from digest.model.record import Model
from digest.render.wording import headline


class Delivery(Model):
    """A `notice` says that every source failed. The next run that sends retries a `pending` message."""

    week: str
    kind: Kind
    recipient: str
    state: State
    detail: str = ""


class Outcome(Model):
    """With no `digest`, `error` says why. `exit_code` is what the command would return for this watchlist alone."""

    file: Path
    digest: Digest | None = None
    files: list[Path] = Field(default_factory=list)
    deliveries: list[Delivery] = Field(default_factory=list)
    error: str | None = None
    is_usage_error: bool = False

    @property
    def exit_code(self) -> int:
        if not self.digest:
            return 2 if self.is_usage_error else 1
        return 3 if self.problems else 0

    @property
    def problems(self) -> list[str]:
        problems = [self.error] if self.error else []
        for receipt in [*self.digest.sources, *self.digest.checks] if self.digest else []:
            problems += [f"{SERVER_NAMES[receipt.server]} is incomplete: {error}" for error in receipt.errors[:1]]
        for mail in self.deliveries:
            if mail.state != "accepted":
                fate = "was rejected" if mail.state == "rejected" else "will be tried again by the next run"
                problems.append(f"The {mail.week} mail to {mail.recipient} {fate}. {mail.detail}")
        return list(dict.fromkeys(problems))


def exit_code(outcomes: Sequence[Outcome]) -> int:
    codes = {outcome.exit_code for outcome in outcomes}
    if codes <= {1, 2}:
        return min(codes, default=0)
    return 0 if codes == {0} else 3


def report(outcome: Outcome) -> str:
    """For a run of one watchlist."""
    lines = []
    if digest := outcome.digest:
        lines.append(
            f"{'' if digest.complete else 'INCOMPLETE: '}{digest.name}, {digest.week}: {headline(digest).lower()}."
        )
    lines += [
        f"Delivered the {mail.week} {mail.kind} to {mail.recipient}."
        for mail in outcome.deliveries
        if mail.state == "accepted"
    ]
    return "\n".join([*lines, *outcome.problems])


def summary(outcomes: Sequence[Outcome]) -> str:
    """A table for a terminal or a plain mail, then each problem."""
    rows = [("Watchlist", "Status", "Digest", "Mail")]
    for outcome in outcomes:
        digest, accepted = outcome.digest, sum(mail.state == "accepted" for mail in outcome.deliveries)
        status = "FAILED" if not digest else "INCOMPLETE" if not digest.complete else "ok"
        status = "MAIL FAILED" if status == "ok" and outcome.problems else status
        mail = f"{accepted} of {len(outcome.deliveries)} sent" if outcome.deliveries else "-"
        rows.append((outcome.file.name, status, f"{digest.week}: {headline(digest).lower()}" if digest else "-", mail))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    for outcome in outcomes:
        lines += [f"\n{p}" if p.startswith(str(outcome.file)) else f"\n{outcome.file}: {p}" for p in outcome.problems]
    return "\n".join(lines)
