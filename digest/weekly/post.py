"""Get each digest to each recipient once: store the message, send it, mark it."""

from collections.abc import Iterator
from pathlib import Path

from digest.deliver.message import Content, address, digest_content, notice_content, sender
from digest.deliver.smtp import Carrier, Folder, Smtp
from digest.history.outbox import Letter
from digest.history.store import History
from digest.model import Digest
from digest.watchlist.schema import mail_address
from digest.weekly.job import Job
from digest.weekly.outcome import Delivery
from digest.weekly.readers import for_reader
from digest.workspace import Workspace


class Post:
    """Raises UsageError at once if the mail settings are wrong, before anything is fetched."""

    def __init__(self, workspace: Workspace, folder: Path | None) -> None:
        self._settings, self._clock = workspace.settings, workspace.clock
        has_sender = self._settings.sender or not folder
        self._sender = sender(self._settings.sender if has_sender else "litdigest@localhost")
        self._carrier: Carrier = Folder(folder) if folder else Smtp(self._settings)

    def queue(self, job: Job, digest: Digest, history: History) -> None:
        """This freezes the digest. Recipients who already have a message for its week get no other."""
        outbox = history.outbox(job.ledger.id)
        messages = list(self._messages(job, digest, history))
        with history.transaction():
            job.ledger.mark_sent(job.week)
            for letter in outbox.letters():
                if letter.kind == "notice" and letter.state == "pending":
                    outbox.drop(letter)
            for recipient, body, weeks, papers in messages:
                outbox.add(job.week, "digest", recipient, body, weeks, papers)

    def queue_notice(self, job: Job, cause: str, history: History) -> None:
        outbox = history.outbox(job.ledger.id)
        content = notice_content(job.subscription.name, job.plan.week, cause)
        for recipient in _still_without(job, outbox.letters(), "notice"):
            outbox.add(job.week, "notice", recipient, self._addressed(content, recipient))

    def send_pending(self, job: Job, history: History) -> list[Delivery]:
        outbox, deliveries = history.outbox(job.ledger.id), []
        recipients = {recipient.lower() for recipient in job.watchlist.to}
        for letter in outbox.letters():
            if letter.state == "pending" and letter.recipient.lower() not in recipients:
                outbox.drop(letter)
            elif letter.state == "pending":
                label = f"{job.subscription.file.stem}-{letter.week}{'-notice' if letter.kind == 'notice' else ''}"
                state, detail = self._carrier.send(self._sender.addr_spec, letter.recipient, outbox.body(letter), label)
                outbox.mark(answered := letter._replace(state=state, detail=detail))
                deliveries.append(Delivery(**answered._asdict()))
        return deliveries

    def preview(self, job: Job, digest: Digest) -> None:
        """Write the mail to the folder without recording it."""
        content = digest_content(digest, self._settings)
        for recipient in job.watchlist.to or ["reader@localhost"]:
            self._send_now(content, recipient, f"{job.subscription.file.stem}-{job.week}")

    def tell_admin(self, table: str) -> str | None:
        """Returns what went wrong."""
        if not self._settings.admin:
            return None
        content = Content("litdigest: a run had failures", table)
        return self._send_now(content, mail_address(self._settings.admin), "admin") or None

    def close(self) -> None:
        self._carrier.close()

    def _messages(
        self, job: Job, digest: Digest, history: History
    ) -> Iterator[tuple[str, bytes, list[str], list[str]]]:
        outbox = history.outbox(job.ledger.id)
        contents: dict[str, Content] = {}

        def paper_of(version: str) -> str:
            return known.paper if (known := job.memory.get(version)) else version

        for recipient in _still_without(job, outbox.letters(), "digest"):
            owed = [week for week in outbox.owed_weeks(recipient) if week < job.week]
            got = outbox.papers_got(recipient) if digest.updates or owed else set()
            own, papers = for_reader([*filter(None, map(job.ledger.digest, owed)), digest], got, paper_of)
            if job.watchlist.mail_when_quiet or not own.is_quiet:
                if (key := own.model_dump_json()) not in contents:
                    contents[key] = digest_content(own, self._settings)
                yield recipient, self._addressed(contents[key], recipient), [*owed, job.week], papers

    def _send_now(self, content: Content, recipient: str, label: str) -> str:
        return self._carrier.send(self._sender.addr_spec, recipient, self._addressed(content, recipient), label)[1]

    def _addressed(self, content: Content, recipient: str) -> bytes:
        return address(content, self._sender, recipient, self._clock.now())


def _still_without(job: Job, letters: list[Letter], kind: str) -> list[str]:
    served = {letter.recipient.lower() for letter in letters if (letter.week, letter.kind) == (job.week, kind)}
    return [recipient for recipient in job.watchlist.to if recipient.lower() not in served]
