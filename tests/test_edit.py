import pytest
from hypothesis import given
from hypothesis import strategies as st

from digest import UsageError
from digest.watchlist import edit
from digest.watchlist.load import read

TEXT = """\
# Mine
keywords: [one, two]  # flow
topics:
  # the first
  - name: Block
    keywords:
      - three  # why three
      - four
    require: five
# the end
"""


@pytest.mark.parametrize(
    ("arguments", "old", "new"),
    [
        (["add", "NO, not"], "two]", 'two, "NO, not"]'),
        (["add", "ONE"], "", ""),
        (["add", "six", "--topic", "block"], "- four\n", "- four\n      - six\n"),
        (["add", "six", "--topic", "Block", "--key", "require"], "require: five", "require: [five, six]"),
        (["add", "six", "--topic", "New"], "five\n", "five\n  - name: New\n    keywords: [six]\n"),
        (["add", "a@example.org", "--key", "to"], "five\n", "five\nto: [a@example.org]\n"),
        (["remove", "one"], "[one, two]", "[two]"),
        (["remove", "three"], "- three  # why", "# why"),
    ],
)
def test_an_edit_changes_nothing_else(cli, watchlist, arguments, old, new):
    file = watchlist(TEXT)
    assert cli("watch", arguments[0], file, *arguments[1:]).code == 0
    assert file.read_text() == TEXT.replace(old, new)


def test_encoding_and_line_ends_stay(cli, watchlist):
    (file := watchlist()).write_bytes(TEXT.replace("\n", "\r\n").encode("utf-16"))
    cli("watch", "add", file, "β")
    assert file.read_bytes() == TEXT.replace("two]", "two, β]").replace("\n", "\r\n").encode("utf-16")


@pytest.mark.parametrize("arguments", [["remove", "zorbin"], ["remove", "zorbim"], ["add", "a or b", "--key", "query"]])
def test_a_refused_edit_leaves_the_file(cli, watchlist, arguments):
    file = watchlist()
    assert (cli("watch", arguments[0], file, *arguments[1:]).code, file.read_text()) == (2, "keywords: [zorbin]")


def test_a_dislike_replaces_a_like(cli, watchlist):
    file = watchlist()
    cli("like", file, "12", "https://doi.org/10.5555/x")
    cli("dislike", file, "PMID:12")
    listed = cli("watch", "list", file, "--json").json
    assert (listed["liked"], listed["disliked"]) == (["10.5555/x"], ["PMID:12"])


@given(st.text(max_size=20), st.sampled_from([None, "Block"]))
def test_any_text_is_added_as_one_value_or_refused(value, topic):
    try:
        added = edit.add(TEXT, "keywords", [value], topic)
    except UsageError:
        return
    assert sum(len(topic.terms) for topic in read(added).watchlist.criteria) == 5
    assert edit.remove(added, "keywords", [value]) == TEXT


def test_a_term_is_removed_from_one_place_at_a_time_and_a_lost_topic_is_named(cli, watchlist):
    file = watchlist("keywords: [a1]\ntopics: [{name: X, keywords: [a1], require: [b1]}, {name: Y, keywords: [a1]}]")
    assert "'X' still has a1" in cli("watch", "remove", file, "a1").err
    assert cli("watch", "remove", file, "a1").code == 2
    assert "'X' went with its last term" in cli("watch", "remove", file, "a1", "--topic", "x").err
