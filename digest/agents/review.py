"""A literature review by a model that holds the five literature tools."""

from typing import Annotated

from pydantic import Field

from digest.agents.arguments import Day
from digest.agents.tool import checked
from digest.errors import UsageError, needing_extra
from digest.model import Record, Window
from digest.model.record import Model
from digest.model.window import parse_day
from digest.workspace import Workspace, using


class RelevantArticle(Record):
    """A stored record. Only `note` is the model's."""

    note: str


class Review(Model):
    """The numbered links in the texts count through `relevant_articles`. `articles_analyzed` is what tools returned."""

    summary: str
    relevant_articles: list[RelevantArticle]
    key_themes: list[str]
    research_gaps: list[str]
    articles_analyzed: int
    complete: bool
    warnings: list[str] = Field(default_factory=list)


@checked
def literature_aggregator_agent(
    topic: Annotated[str, Field(min_length=1, max_length=5000, description="A question or a subject, in plain words")],
    *,
    date_from: Day | None = None,
    date_to: Day | None = None,
    article_type: Annotated[str | None, Field(description="Such as Review or Randomized Controlled Trial")] = None,
    max_articles: Annotated[int, Field(ge=1, le=100)] = 20,
    workspace: Workspace | None = None,
) -> Review:
    """Have a model search and read the literature on a topic, and return a review with checked citations."""
    first, last = (parse_day(day) if day else None for day in (date_from, date_to))
    if first and last:
        Window(first, last)
    with using(workspace) as workspace:
        with needing_extra("review"):
            from digest.agents.reviewer import Reviewer
        if not workspace.settings.model:
            raise UsageError(
                "Set LITDIGEST_MODEL, like anthropic:claude-sonnet-4-5, or a name with LITDIGEST_MODEL_URL."
            )
        limits = {
            "Published on or after": first,
            "Published on or before": last,
            "Publication type": article_type,
            "Most articles to list": max_articles,
        }
        brief = "\n".join([f"Topic: {topic}", *(f"{name}: {value}" for name, value in limits.items() if value)])
        return Review.model_validate(Reviewer(workspace, max_articles).review(brief))
