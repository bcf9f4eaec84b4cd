"""The keys that can be added to and removed from. The command line needs them before anything heavy is imported."""

from typing import Literal

RuleKey = Literal[
    "keywords",
    "symbols",
    "authors",
    "journals",
    "mesh",
    "query",
    "require",
    "exclude",
    "only_journals",
    "skip_journals",
    "only_types",
    "skip_types",
    "only_categories",
    "skip_categories",
    "liked",
    "disliked",
]
Key = Literal[RuleKey, "to"]  # an agent's tools stop short of this one: a paper's text could talk it into an address
