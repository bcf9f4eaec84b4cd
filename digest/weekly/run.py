"""The weekly run: plan, gather, compose, write, record, send."""

import logging
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from digest.errors import DigestError, SourceError, UsageError, explain
from digest.history.ledger import Tally
from digest.history.store import History, only_run, open_history
from digest.literature.cite import resolve
from digest.model import Digest, Note, Window
from digest.render.formats import write_digest, write_index
from digest.watchlist.load import watchlist_files
from digest.weekly.compose import compose
from digest.weekly.gather import Harvest, gather
from digest.weekly.job import Job, Subscription, clash, prepare
from digest.weekly.outcome import Outcome, summary
from digest.weekly.post import Post
from digest.workspace import Workspace, using

log = logging.getLogger(__name__)


def run(
    watchlists: str | Path | Iterable[str | Path],
    *,
    week: str | None = None,
    out: str | Path = "digests",
    send: bool = False,
    eml: str | Path | None = None,
    note: str | None = None,
    dry_run: bool = False,
    workspace: Workspace | None = None,
) -> list[Outcome]:
    """Make the digest of each watchlist file, or of each in a folder. One that fails does not stop the others.

    `note` is a draft with `[@ref]` citations. `eml` is a folder that takes the mail in place of the server.
    """
    paths = [watchlists] if isinstance(watchlists, str | Path) else watchlists
    files = list({file.resolve(): file for path in paths for file in watchlist_files(Path(path))}.values())
    if note is not None and len(files) != 1:
        raise UsageError("An editor's note goes with one watchlist at a time.")
    send = send and not dry_run
    with using(workspace) as workspace, ExitStack() as stack:
        due, asked = _weeks(week, send, workspace)
        post = stack.enter_context(closing(Post(workspace, Path(eml) if eml else None))) if send or eml else None
        if not dry_run:
            stack.enter_context(only_run(workspace.settings.history_file))
        history = stack.enter_context(open_history(workspace.settings.history_file, create=not dry_run))
        resolved = resolve(note, history, workspace).note if note is not None else None
        runner = _Runner(workspace, history, Path(out), post, send, dry_run, resolved)
        outcomes = runner.run(files, due, asked)
        if (
            send
            and post
            and any(outcome.problems for outcome in outcomes)
            and (e := post.tell_admin(summary(outcomes)))
        ):
            log.error("LITDIGEST_ADMIN could not be told. %s", e)
        return outcomes


def _weeks(week: str | None, send: bool, workspace: Workspace) -> tuple[Window, Window | None]:
    due, asked = Window.last_full_week(workspace.today), Window.from_week(week) if week else None
    if asked and asked.end >= workspace.today:
        raise UsageError(f"{asked.week} is not over yet. The last full week is {due.week}.")
    if due.end >= workspace.freshness.real_today:  # recording it would skip the papers that are still to come
        log.warning("%s has not really ended, so this run changes no history.", due.week)
        return due, asked or due
    return due, None if send and asked == due else asked


@dataclass(frozen=True)
class _Runner:
    workspace: Workspace
    history: History
    out: Path
    post: Post | None
    send: bool
    dry_run: bool
    note: Note | None

    def run(self, files: list[Path], due: Window, asked: Window | None) -> list[Outcome]:
        outcomes: dict[Path, Outcome] = {}
        subscriptions, jobs = [], []
        for file in files:
            try:
                subscriptions.append(Subscription.load(file))
            except DigestError as error:
                outcomes[file] = _failure(file, error)
        if self.send and subscriptions and not outcomes and not any(s.watchlist.to for s in subscriptions):
            raise UsageError("There is no one to send to. Add `to: [you@example.org]` to the watchlist.")
        for subscription in subscriptions:
            try:
                jobs.append(self._job(subscription, subscriptions, due, asked))
            except UsageError as error:
                outcomes[subscription.file] = _failure(subscription.file, error)
        harvest = gather([job for job in jobs if not job.reprint], self.workspace)
        for job in jobs:
            outcomes[job.subscription.file] = self._finish(job, harvest)
        return [outcomes[file] for file in files]

    def _job(self, subscription: Subscription, others: list[Subscription], due: Window, asked: Window | None) -> Job:
        ledger = self.history.ledger(subscription.history_id)
        registered = ledger.registration()
        is_owner = registered and Path(registered[0]) == subscription.file.resolve()
        if not is_owner and (error := clash(subscription, others)):
            raise error
        job = prepare(subscription, ledger, due, asked)
        was_sent = any(edition.sent and edition.week == job.week for edition in ledger.editions())
        if self.send and (job.standalone or not (job.is_latest or was_sent)):
            raise UsageError(f"{job.week} is not the current digest, so sending it could repeat papers. Omit --send.")
        if self.note is not None and job.reprint:
            raise UsageError(f"The {job.week} digest is frozen or named by --week, so it cannot take a note.")
        if job.reprint and not asked:
            log.info(
                "%s: %s was sent already. Edits, and what it lacked, come in the next digest.",
                subscription.file,
                job.week,
            )
        if not registered:
            self._mention_orphans(subscription.file)
        if not (self.dry_run or job.standalone):
            ledger.register(str(subscription.file.resolve()), registered[1] if registered else job.plan.week.start)
        if self.workspace.freshness.offline and self.note is None and job.is_up_to_date:
            return replace(job, reprint=True)
        return job

    def _mention_orphans(self, file: Path) -> None:
        for name, gone in self.history.registered().items():
            if gone.parent == file.resolve().parent and not gone.exists():
                log.warning(
                    "%s starts a new history. If it was %s, add `id: %s` to keep that one.", file, gone.name, name
                )

    def _finish(self, job: Job, harvest: Harvest) -> Outcome:
        file, outcome = job.subscription.file, None
        try:
            try:
                outcome = self._publish(job, harvest)
            except SourceError as error:
                outcome = _failure(file, error)
            return self._mail(job, outcome)
        except (DigestError, OSError) as error:
            return outcome.replace(error=explain(error)) if outcome else _failure(file, error)

    def _publish(self, job: Job, harvest: Harvest) -> Outcome:
        settings, folder = self.workspace.settings, self.out / job.subscription.file.stem
        if job.reprint and job.stored:
            digest, files = job.stored, write_digest(job.stored, folder, settings)
        else:
            draft = compose(job, harvest, self.history, self.workspace)
            digest = draft.digest.replace(note=self._note(job))
            files = write_digest(digest, folder, settings)  # first: a digest that no one can read must not count
            if not (self.dry_run or job.standalone):
                with self.history.transaction():
                    self.history.papers.save([*draft.feedback, *draft.news.records.values()])
                    job.ledger.record(digest, draft.coverage, draft.news.told.values(), bool(job.watchlist.to))
        tallies = {tally.week: tally for tally in [*job.ledger.tallies(), Tally.of(digest)]}
        write_index(digest.name, [tallies[week] for week in sorted(tallies)], folder, settings)
        return Outcome(file=job.subscription.file, digest=digest, files=files)

    def _note(self, job: Job) -> Note | None:
        """A draft keeps its note until another is given. An empty one removes it."""
        if self.note is None:
            return job.stored.note if job.stored else None
        return self.note if self.note.text else None

    def _mail(self, job: Job, outcome: Outcome) -> Outcome:
        digest: Digest | None = outcome.digest
        if self.post and digest and not self.send:
            self.post.preview(job, digest)
        if not (self.post and self.send and job.watchlist.to):
            return outcome
        if not digest:
            self.post.queue_notice(job, outcome.error or "", self.history)
        elif job.is_latest:
            self.post.queue(job, digest, self.history)
        return outcome.replace(deliveries=self.post.send_pending(job, self.history))


def _failure(file: Path, error: DigestError | OSError) -> Outcome:
    return Outcome(file=file, error=explain(error), is_usage_error=isinstance(error, UsageError))
