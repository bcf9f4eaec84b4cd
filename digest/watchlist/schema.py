"""The keys of a watchlist. The descriptions here are what an editor shows, through the JSON Schema."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from digest.errors import UsageError
from digest.model.ids import parse_id
from digest.model.record import Source
from digest.watchlist.authors import author
from digest.watchlist.criteria import Criteria, Term, TermKind
from digest.watchlist.phrase import phrase
from digest.watchlist.query import MOST_WILDCARDS, parse_query

MOST_TERMS = 2_000
MOST_TOPICS = 100
_ADDRESS = re.compile(r"[A-Za-z0-9!#$%&'*+/=^_`{|}~-]+(\.[A-Za-z0-9!#$%&'*+/=^_`{|}~-]+)*@[\w-]+(\.[\w-]+)*")


def _checked_by(check: Callable[[str], object]) -> AfterValidator:
    def validate(text: str) -> str:
        check(text)
        return text

    return AfterValidator(validate)


def mail_address(text: str) -> str:
    """The bare address, also from `Ana <ana@example.org>`."""
    named = re.fullmatch(r"[^<>@]*<([^<>]*)>", text)
    address = (named[1] if named else text).strip().removeprefix("mailto:")
    if len(address) > 254 or not _ADDRESS.fullmatch(address):
        raise UsageError(f"{text!r} is not a mail address, like ana@example.org.")
    local, _, domain = address.rpartition("@")
    return f"{local}@{domain.lower().encode('idna').decode()}"


def _distinct(values: list[str]) -> list[str]:
    first_spelling = {value.casefold(): value for value in reversed(values)}
    return list(dict.fromkeys(first_spelling[value.casefold()] for value in values))


def _paper_id(text: str) -> str:
    if (paper := parse_id(text)).startswith("PMC"):
        raise UsageError(f"{text!r} is a PMCID. Give the paper's PMID or DOI.")
    return paper


Lower = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
Distinct = AfterValidator(_distinct)
Phrases = list[Annotated[str, _checked_by(phrase)]]
Label = Annotated[str, Field(max_length=200)]
DateField = Literal["pdat", "crdt", "edat"]


class Rules(BaseModel):
    """What both a topic and the top of a watchlist can hold."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    keywords: Phrases = Field(
        [],
        description="Words or phrases sought in title and abstract. `*` stands for any letters, after the first four.",
    )
    symbols: Phrases = Field([], description="Names such as MET or NO, which count only with these capitals.")
    authors: list[Annotated[str, _checked_by(phrase), _checked_by(author)]] = Field(
        [], description="Every paper by these people or groups: `Smith J`, `Smith, J.` or `Jane Smith`."
    )
    journals: Phrases = Field(
        [], description="Every paper in these journals. To narrow a topic to some journals, use only_journals."
    )
    mesh: Phrases = Field([], description="MeSH headings, with their narrower terms. PubMed only.")
    query: Annotated[str, _checked_by(parse_query)] | None = Field(
        None, description="A query in PubMed's syntax, which is also evaluated for preprints."
    )
    require: Phrases = Field([], description="A paper must also hold one of these.")
    exclude: Phrases = Field([], description="A paper must hold none of these.")
    only_journals: Phrases = Field([], description="Keep PubMed papers only from these journals.")
    skip_journals: Phrases = Field([], description="Leave out PubMed papers from these journals.")
    only_types: Phrases = Field([], description="Keep PubMed papers only of these publication types, such as Review.")
    skip_types: Phrases = Field(
        [], description="Leave out PubMed papers of these publication types, such as Editorial."
    )
    only_categories: Phrases = Field(
        [], description="Keep preprints only from these bioRxiv or medRxiv categories, such as cancer biology."
    )
    skip_categories: Phrases = Field([], description="Leave out preprints from these categories.")

    @property
    def terms(self) -> list[Term]:
        listed = [Term(kind, text) for kind in get_args(TermKind) if kind != "query" for text in getattr(self, kind)]
        return list(dict.fromkeys([*listed, Term("query", self.query)] if self.query else listed))


class Topic(Rules):
    """A section of the digest."""

    name: Label = Field("", description="The section's heading. Default: its first term.")
    weight: float = Field(1.0, gt=0, le=100, description="Above 1, this topic's papers rank higher; below 1, lower.")

    @model_validator(mode="after")
    def _has_terms(self) -> Self:
        if not self.terms:
            raise UsageError("This topic has nothing to search for. Give it keywords, authors, journals or a query.")
        return self

    @property
    def heading(self) -> str:
        return self.name or self.terms[0].text


class Watchlist(Rules):
    """What one reader, or one group, follows. Rules at the top apply to every topic."""

    id: Label | None = Field(
        None, description="Names this watchlist's history. Default: the file's name, without its ending."
    )
    name: Label = Field("", description="The digest's title. Default: the file's name.")
    to: Annotated[list[Annotated[str, AfterValidator(mail_address)]], Distinct] = Field(
        [], max_length=500, description="Who gets the digest by mail."
    )
    mail_when_quiet: bool = Field(True, description="Whether a week with nothing new gets a short mail.")
    sources: Annotated[list[Annotated[Source, Lower]], Distinct] = Field(
        list(get_args(Source)), min_length=1, description="Where to look."
    )
    dates: Annotated[list[Annotated[DateField, Lower]], Distinct] = Field(
        ["pdat", "crdt"],
        min_length=1,
        description="Which of PubMed's dates may put a paper in a week: publication, creation or entry.",
    )
    liked: Annotated[list[Annotated[str, AfterValidator(_paper_id)]], Distinct] = Field(
        [], max_length=500, description="PMIDs or DOIs. Papers like these rank higher."
    )
    disliked: Annotated[list[Annotated[str, AfterValidator(_paper_id)]], Distinct] = Field(
        [], max_length=500, description="PMIDs or DOIs. Papers like these rank lower, but are never hidden."
    )
    topics: list[Topic] = Field(
        [], max_length=MOST_TOPICS, description="The digest's sections. Terms at the top of the file make one more."
    )

    @model_validator(mode="after")
    def _is_searchable(self) -> Self:
        names = [topic.name.casefold() for topic in self.criteria]
        if not names:
            raise UsageError("There is nothing to search for. Add `keywords: [...]`, or `topics:`.")
        if repeated := [topic.name for topic in self.criteria if names.count(topic.name.casefold()) > 1]:
            raise UsageError(f"Two topics are named {repeated[0]!r}. Rename one, or merge them.")
        if sum(len(topic.terms) for topic in self.criteria) > MOST_TERMS:
            raise UsageError(f"A watchlist can have at most {MOST_TERMS:,} terms. Split it in two.")
        for topic in self.criteria:
            texts = [*(term.text for term in topic.terms), *(text for group in topic.require for text in group)]
            if sum(text.count("*") for text in texts) > MOST_WILDCARDS:
                raise UsageError(f"PubMed takes at most {MOST_WILDCARDS} wildcards. Split the topic {topic.name!r}.")
        return self

    @cached_property
    def criteria(self) -> list[Criteria]:
        """Each topic, with the rules at the top of the file folded in."""
        name = "Other papers" if self.topics else "New papers"
        top = [Topic(name=name, **self.model_dump(include=set(get_args(TermKind))))] if self.terms else []
        return [self._criteria(topic) for topic in [*self.topics, *top]]

    def _criteria(self, topic: Topic) -> Criteria:
        filters: dict[str, Any] = {}
        for key in Rules.model_fields:
            if key.startswith("only_"):
                filters[key] = tuple(getattr(topic, key) or getattr(self, key))
            elif key.startswith(("skip_", "exclude")):
                filters[key] = (*getattr(self, key), *getattr(topic, key))
        require = tuple(tuple(group) for group in (self.require, topic.require) if group)
        return Criteria(topic.heading, tuple(topic.terms), topic.weight, require, **filters)


def json_schema() -> dict[str, Any]:
    """For editors. Like the reader, it takes one value in place of a list, and a number in place of text."""
    schema = Watchlist.model_json_schema()
    for holder in (schema, schema["$defs"]["Topic"]):
        for key, rule in holder["properties"].items():
            if rule.get("type") == "array" and key != "topics":
                item = rule["items"] if "enum" in rule["items"] else {"type": ["string", "number", "boolean"]}
                rule["anyOf"] = [{"type": "array", "items": item}, item, {"type": "null"}]
                del rule["type"], rule["items"]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
