import json

import jsonschema
import pytest
from ruamel.yaml import YAML

from digest.watchlist.authors import author
from digest.watchlist.load import load_watchlist, read
from tests.conftest import ROOT

CLEAN = "name: Mine\nkeywords: [base editing]\nexclude: [NO, 5E10, 1999]\n"


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("[base editing]", "base editing").encode(),
        CLEAN.replace("base editing", " “base\u00a0 editing” ").encode(),
        CLEAN.replace("keywords", "Keywords").replace("name:", "NAME :").encode(),
        f"```yaml\n{CLEAN}```".replace(": ", ":\u00a0").encode(),
        f"---\n{CLEAN}to:\n".encode(),
    ],
)
def test_a_file_as_people_type_it(tmp_path, typed):
    (file := tmp_path / "w.yaml").write_bytes(typed)
    assert load_watchlist(file).model_dump(exclude_defaults=True) == {
        "name": "Mine",
        "keywords": ["base editing"],
        "exclude": ["NO", "5E10", "1999"],
    }


@pytest.mark.parametrize("typed", ["Jane Smith", "Smith, J.", "Smith J", "J. Smith", "Dr Jane Smith", "Smith, Jane"])
def test_authors_as_people_type_them(typed):
    assert str(author(typed)) == "Smith J"


BOMB = "exclude: &a [" + "x, " * 300 + "]\nkeywords: [k]\ntopics: [" + "{keywords: *a}, " * 90 + "]"


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ("name: x\nkeyword: [a]", 2, "Did you mean `keywords:`"),
        ("keywords: cats, dogs", 1, "comma-separated"),
        ("keywords: [a]\nKeywords: [b]", 2, "duplicate key"),
        ("keywords:\n\t- a", 2, "tabs"),
        ("keywords: [a]\nto: [nobody]", 2, "not a mail address"),
        ("authors: [Smith J and Doe A]", 1, "more than one author"),
        ("topics:\n  - name: x\n    query: a and b", 3, "Write AND"),
        ("authors: [Smith, J., Wang Y]", 1, "only initials"),
        ("keywords: [a]\nemail: a@example.org", 2, "Did you mean `to:`"),
        ("authors: [Wang, Xin]", 1, "one author or two"),
        ("name: Lab: weekly", 1, "in quotes"),
        ("topics:\n  - name: x", 2, "nothing to search for"),
        ('query: "a b"[tiab]', 1, "single quotes"),
        ("keywords: [a]\nsources: [arxiv]", 2, "'pubmed'"),
        ("", 1, "empty"),
        ("keywords: " + "[" * 5000, 1, "nested"),
        (BOMB, 1, "aliases expanded"),
        (f"keywords: [{', '.join(f'k{n}' for n in range(2001))}]", 1, "at most 2,000 terms"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_names_its_file_line_and_cause(cli, watchlist, text, line, advice):
    file = watchlist(text)
    ran = cli("watch", "check", file)
    assert (ran.code, cli("run", file).code) == (2, 2)
    assert ran.out.startswith(f"{file}:{line}: ")
    assert advice in ran.out


def test_a_huge_file_is_refused(cli, watchlist):
    assert "larger than the limit" in cli("watch", "check", watchlist("#" * 200_000)).out


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("keywords: [ALL]", "stop word"),
        ("keywords: [zorbin]\nskip_types: [case report]", "Did you mean `Case Reports`"),
        ("keywords: [ra*]", "four characters"),
        ("query: cancer", "widens"),
        ("query: a[ti] AND Mice[mh]", "Mice[mh] cannot apply to preprints"),
        ("keywords: [zorbin]\njournals: [Cell]", "only_journals"),
    ],
)
def test_warnings(cli, watchlist, text, warning):
    ran = cli("watch", "check", watchlist(text))
    assert (ran.code, warning in ran.out) == (0, True)


def test_the_examples_are_clean_and_fit_the_published_schema(cli):
    schema = json.loads((ROOT / "watchlists" / "watchlist.schema.json").read_text())
    assert schema == cli("watch", "schema").json
    assert [line[-4:] for line in cli("watch", "check", ROOT / "watchlists").out.splitlines()] == [": ok"] * 3
    for file in (ROOT / "watchlists").glob("*.yaml"):
        jsonschema.validate(YAML(typ="safe").load(file), schema)
    assert not jsonschema.Draft202012Validator(schema).is_valid({"keyword": ["a"]})


def test_init_writes_an_id_and_overwrites_nothing(cli, tmp_path):
    assert cli("init", "new", "-k", "a: b", "-k", "2,4-D").code == 0
    written = read((tmp_path / "new.yaml").read_text()).watchlist
    assert (written.keywords, bool(written.id)) == (["a: b", "2,4-D"], True)
    assert cli("init", "new.yaml").code == 2
