import json

import pytest

import stook
from stook.cli import app

ROWS = {
    "a": "The parcel is late again",
    "b": "The parcel is late again",
    "c\x1b[31m": "\x1b]0;title\x07 [bold]Refund[/bold] my money",
    "d": "I forgot my password",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("model")
    stook.cluster([{"id": name, "text": text} for name, text in ROWS.items()], 2).save(path, report=False)
    return path


@pytest.fixture
def run(capsys):
    def output(*arguments):
        app([str(each) for each in arguments], result_action="return_value")
        return capsys.readouterr().out

    return output


def test_hits_are_printed_as_plain_text(run, folder):
    printed = run("search", folder, "refund", "money", "--top", 1)
    assert "[bold]Refund[/bold] my money" in printed
    assert "\x1b" not in printed
    assert "\x07" not in printed


def test_a_file_of_queries_gets_a_line_each(run, folder, tmp_path):
    (path := tmp_path / "queries.jsonl").write_text('{"id": "q", "text": "password"}\n\n{"like": "a"}\n{"text": ""}\n')
    lines = [json.loads(line) for line in run("search", folder, "--queries", path, "--json", "--top", 1).splitlines()]
    assert [(each["query"], [hit["id"] for hit in each["hits"]]) for each in lines] == [
        ("q", ["d"]),
        (3, ["b"]),
        (4, []),
    ]
    assert list(lines[0]["hits"][0]) == ["id", "score"]


def test_an_example_is_an_id_before_it_is_a_file(run, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, best in {"a": "b", "note.txt": "d"}.items():
        (tmp_path / name).write_text("A forgotten password")
        assert json.loads(run("search", folder, "--like", name, "--json"))["hits"][0]["id"] == best


def test_duplicates_are_listed(run, folder):
    assert "1 group of duplicates: 1 exact and 0 near." in run("duplicates", folder)
    assert json.loads(run("duplicates", folder, "--json")) == {
        "groups": [{"kind": "exact", "ids": ["a", "b"], "similarities": [1, 1], "text": ROWS["a"]}],
        "services": [],
    }
