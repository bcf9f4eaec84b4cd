import re
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from digest import Record, UsageError
from digest.curation.match import Paper, evaluate
from digest.literature.fetch import ad_hoc_topic
from digest.model import Window
from digest.sources.pubmed.query import dated, topic_clause
from digest.watchlist.query import parse_query

WORDS = ["alpha", "bravo", "carol", "delta"]
SYNTAX = st.lists(
    st.sampled_from([*'"()[]*:/&|~“”\\ \n', " OR ", " NOT ", "[mh]", "word", "＂"]) | st.text(max_size=2)
).map("".join)
TREES = st.recursive(
    st.sampled_from(WORDS),
    lambda inner: st.tuples(inner, st.lists(st.tuples(st.sampled_from(["AND", "OR", "NOT"]), inner), max_size=3)),
    max_leaves=12,
)


def paper(title, abstract="", authors=()):
    return Paper(
        Record(id="x", title=title, abstract=abstract, authors=authors, date="2026-01-01", server="biorxiv", url="")
    )


def spelled(tree):
    if isinstance(tree, str):
        return f"{tree}[tiab]"
    return f"({spelled(tree[0])}{''.join(f' {operator} {spelled(operand)}' for operator, operand in tree[1])})"


def truth(tree, present):
    if isinstance(tree, str):
        return tree in present
    result = truth(tree[0], present)
    for operator, operand in tree[1]:
        value = truth(operand, present)
        result = {"AND": result and value, "OR": result or value, "NOT": result and not value}[operator]
    return result


@given(TREES, st.sets(st.sampled_from(WORDS)))
def test_operators_run_from_left_to_right(tree, present):
    assert evaluate(parse_query(spelled(tree)), paper(" ".join(present))) == truth(tree, present)


@given(SYNTAX, st.sampled_from(["keywords", "mesh", "journals", "authors"]))
def test_no_term_can_break_out_of_its_quotes(text, kind):
    try:
        clause = topic_clause(ad_hoc_topic(**{kind: [text]}))
    except UsageError:
        return
    one = r'(?:"[^"()\[\]:/&|“”＂\n]+"\[[\w/ ]+(?::~0)?\]|(?!.*\b(?:AND|OR|NOT)\b)[\w ]+\[Author\])'
    assert re.fullmatch(rf"\({one}(?: OR {one})?\)", clause)


@given(SYNTAX)
def test_a_query_is_refused_or_stays_within_the_dates(text):
    try:
        clause = topic_clause(ad_hoc_topic(query=text))
    except UsageError:
        return
    steps = parse_query(dated(clause, Window.week_of(date(2026, 5, 18)), ["pdat"])).steps
    assert [operator for operator, _ in steps] == ["AND", "AND"]
    assert [clause.tag for clause in steps[1][1].clauses()] == ["dp"]


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("crispr[tiabb]", "Did you mean `tiab`"),
        ("(a OR b", "never closed"),
        ("a OR b)", "closes nothing"),
        ("a[ti", "without its partner"),
        ("cats or dogs", "Write OR"),
        ("x AND (NOT y)", "x NOT y"),
        ("a AND", "a term on each side"),
        ("(a OR b)[ti]", "must follow a word"),
        ("“a b”[ti]", "curly"),
        ("(" * 99 + "a" + ")" * 99, "nested"),
    ],
)
def test_what_pubmed_would_rewrite_is_refused(query, advice):
    with pytest.raises(UsageError, match=advice):
        parse_query(query)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("liver[ti]", False),
        ('"editing base"[tiab:~0]', True),
        ('"base mice"[ti:~1]', False),
        ('"base mice"[ti:~2]', True),
        ('"base edit*"[Title]', True),
        ("smith j[au]", True),
        ('"smith j"[au]', False),
        ("doe[1au]", False),
        ("liver[tiab] AND Humans[mh]", True),
        ("Humans[mh]", None),
        ("liver NOT preprint[pt]", False),
    ],
)
def test_clauses_on_a_preprint(query, expected):
    assert evaluate(parse_query(query), paper("Base editing in mice", "The liver.", ["Smith JA", "Doe B"])) == expected
