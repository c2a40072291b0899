import pytest
from readers.table_files import File

from stook.readers import Findings
from stook.readers.markdown import markdown_fields
from stook.readers.text import decode, open_text, read_lines, read_text

FRENCH = "Le café était fermé, alors nous avons mangé une crème brûlée à l’hôtel.\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("plain_lines", [0, 12_000])
def test_encodings_however_late_the_first_accent(encoding, plain_lines):
    text = "Nous sommes partis de bon matin.\n" * plain_lines + FRENCH
    assert decode(text.encode(encoding)) == text
    assert open_text(File("a.txt", text.encode(encoding))).read() == text


def test_an_empty_file():
    assert read_text(File("a.txt", b"")).fields == {"text": ""}


def test_plain_text_is_left_alone():
    document = read_text(File("notes/a.txt", "# one\r\n[two](three)"))
    assert (document.id, document.fields) == ("notes/a.txt", {"text": "# one\n[two](three)"})


@pytest.mark.parametrize(
    "opening",
    [
        "# Rye *bread* #\n",
        "Rye bread\n===\n",
        "[![build](b.svg)](https://example.org)\n\n# Rye bread\n",
        '---\nlayout: post\ntitle: "Rye bread"\n---\n',
        "+++\ntitle = 'Rye bread'\n+++\n",
    ],
)
def test_markdown_titles(opening):
    assert markdown_fields(opening + "Knead it.") == {"title": "Rye bread", "text": "Knead it."}


def test_markdown_syntax_is_not_words():
    markdown = """See [the guide](https://example.org/a_(b) "tip") and [notes][1] <https://example.org>.
<!-- hidden -->
> 1. **Mix** _well_ &amp; <b>rest</b>
```python
rise_time
```
---
[1]: https://example.org/notes
"""
    words = markdown_fields(markdown)["text"].split()
    assert " ".join(words) == "See the guide and notes . Mix well & rest rise_time"


def test_lines_keep_their_blanks():
    documents = list(read_lines(File("a.txt", "one, two\r\n\r\nthree\u2028four\n"), Findings()))
    assert [document.fields["text"] for document in documents] == ["one, two", "", "three\u2028four"]
    assert all(document.id is None and document.columns == document.fields for document in documents)
