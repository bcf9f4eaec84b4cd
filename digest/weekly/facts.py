"""What can be said of a record, as short words. Whatever is true and has not been told is news."""

from digest.model import Record, UpdateKind

PREPRINT, PUBLISHED, LINKED_ONLY = "preprint", "published", "linked"
_NOTICES: tuple[UpdateKind, ...] = ("retracted", "concern", "corrected")


def facts_of(record: Record) -> frozenset[str]:
    """Notices are counted, not named, because PubMed completes a notice's citation and PMID later."""
    facts = {f"revised:{number}" for number in range(2, min(record.version or 1, 1000) + 1)}
    facts |= {f"concern:{number}" for number, _ in enumerate(record.linked("concern_in"), 1)}
    facts |= {f"corrected:{number}" for number, _ in enumerate(record.linked("erratum_in"), 1)}
    flags = {
        "retracted": record.is_retracted,
        "withdrawn": record.withdrawn,
        PREPRINT: record.is_preprint,
        LINKED_ONLY: record.server == "journal",
    }
    return frozenset(facts | {flag for flag, is_true in flags.items() if is_true})


def kinds_of(facts: frozenset[str]) -> set[str]:
    return {fact.partition(":")[0] for fact in facts}


def has_notice(facts: frozenset[str]) -> bool:
    return not kinds_of(facts).isdisjoint(_NOTICES)


def without_notices(facts: frozenset[str]) -> frozenset[str]:
    return frozenset(fact for fact in facts if fact.partition(":")[0] not in _NOTICES)


def awaits_publication(facts: frozenset[str]) -> bool:
    return PREPRINT in facts and PUBLISHED not in facts
