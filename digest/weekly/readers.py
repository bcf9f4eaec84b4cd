"""A digest as one recipient should get it. Recipients join at different times, and a mailbox can refuse a week."""

from collections.abc import Callable, Sequence

from digest.model import Digest, Window
from digest.text.dates import span


def for_reader(digests: Sequence[Digest], got: set[str], paper_of: Callable[[str], str]) -> tuple[Digest, list[str]]:
    """The last of `digests` with the earlier, undelivered ones folded in, and the papers that it introduces.

    News of a paper that this reader never got is dropped, unless the new version matches, and so is an entry.
    """
    entries, updates, introduced = [], [], []
    for digest in digests:
        entries += digest.entries
        introduced += [entry.id for entry in digest.entries]
        for update in digest.updates:
            paper = paper_of(update.id)
            version = update.related if update.kind == "published" else update.record
            if paper in got or paper in introduced:
                updates.append(update)
            elif update.kind in ("published", "revised") and version and version.topics:
                is_revised = update.kind == "revised"
                entries.append(
                    version.replace(arrival="revised") if is_revised else version.replace(also=[update.record])
                )
                introduced.append(paper)
    *missed, digest = digests
    if missed and missed[0].window and digest.window:
        window = Window(min(missed[0].window.start, digest.window.start), digest.window.end)
        remark = f"It includes the digests from {span(missed[0].window)} on, which a mail server refused."
        digest = digest.replace(window=window, remarks=[*digest.remarks, remark])
    return digest.replace(entries=entries, updates=updates), introduced
