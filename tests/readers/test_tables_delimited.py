import csv
import io

import pytest
from file_samples import read_all, write
from readers.table_files import cells, read, texts

from stook.errors import UnreadableError
from stook.readers.context import Findings

HEADER = ["id", "text", "amount"]
ROWS = [
    ["007", "The café charged my card twice, and the crème brûlée never came", "12.50"],
    ["008", 'The app says "error"; my résumé won’t upload', "3"],
    ["009", "Parcel arrived late\nand the box was crushed", ""],
]
CLEAN = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def written(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


TABLE = written([HEADER, *ROWS])
VARIANTS = {
    "clean": TABLE,
    "semicolons": written([HEADER, *ROWS], delimiter=";"),
    "tabs": written([HEADER, *ROWS], delimiter="\t"),
    "pipes": written([HEADER, *ROWS], delimiter="|"),
    "declared": "sep=^\r\n" + written([HEADER, *ROWS], delimiter="^"),
    "old mac": written([HEADER, *ROWS], lineterminator="\r", quoting=csv.QUOTE_ALL),
    "bom": TABLE.encode("utf-8-sig"),
    "cp1252": TABLE.encode("cp1252"),
    "utf-16": TABLE.encode("utf-16"),
    "titles": "Customer feedback\nExported:,2024-03-01\n\n" + TABLE,
    "padded titles": "Customer feedback,,\n,,\n" + TABLE,
    "blank rows": written([[], HEADER, ROWS[0], [], ["", "", ""], *ROWS[1:], []]),
    "short row": written([HEADER, *ROWS[:2], ROWS[2][:2]]),
    "trailing commas": written([[*row, ""] for row in (HEADER, *ROWS)]),
    "repeated header": written([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "joined files": (written([HEADER, ROWS[0]]) + "\ufeff" + written([HEADER, *ROWS[1:]])).encode("utf-8-sig"),
    "unquoted comma": TABLE.replace(f'"{ROWS[0][1]}"', ROWS[0][1]),
    "backslashes": TABLE.replace('""', '\\"'),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_dialect_reads_like_the_clean_file(variant):
    documents = read("a.csv", VARIANTS[variant])
    assert cells(documents) == CLEAN
    assert [(document.id, document.fields) for document in documents] == [(row[0], {"text": row[1]}) for row in ROWS]


@pytest.mark.parametrize("header", ["text\n", "Comments\n", "Anliegen\n", "Our survey\n\ntext\n", ""])
def test_one_column_keeps_its_commas(header):
    lines = ["Hello, my parcel is late again", "Thanks, that fixed the login page", '"Great" service, I must say']
    assert texts(read("a.csv", header + "\n".join(lines))) == lines


def test_a_quoted_blank_in_one_column_is_an_empty_text():
    assert texts(read("a.csv", 'text\nlate parcel\n""\n\nwrong size\n')) == ["late parcel", "", "wrong size"]


@pytest.mark.parametrize("firsts", [("1", "2", "3"), ("spam", "ham", "spam")])
def test_a_file_without_a_header_keeps_its_first_row(firsts):
    findings = Findings()
    documents = read("a.csv", written(zip(firsts, (row[1] for row in ROWS), strict=True)), findings)
    assert texts(documents) == [row[1] for row in ROWS]
    assert findings.text_columns == ["column 2"]
    assert "no header" in findings.notes[0]


def test_a_surveys_questions_are_a_header():
    question = "What would you change about the way we deliver parcels?"
    documents = read("a.csv", f"Zeit,{question}\n2024-01-02,Send them much earlier\n2024-01-03,Use less plastic tape\n")
    assert [document.fields for document in documents] == [
        {question: "Send them much earlier"},
        {question: "Use less plastic tape"},
    ]


def test_repeated_blank_and_missing_names_lose_nothing():
    (document,) = read("a.csv", "id,note,,note,note 2\n1,a,b,c,d,e\n")
    assert document.columns == {"id": "1", "note": "a", "column 3": "b", "note 3": "c", "note 2": "d", "column 6": "e"}


def test_a_cell_of_a_megabyte():
    long = "many words " * 100_000
    assert texts(read("a.csv", f"id,text\n1,{long}\n2,short\n")) == [long, "short"]


@pytest.mark.parametrize("rest", ["3,fine\n", '3,"fine, too"\n', ""])
def test_an_unclosed_quote_names_its_line(rest):
    with pytest.raises(UnreadableError, match="line 4 has a quote that is not closed"):
        read("a.csv", 'id,text\n1,"two\nlines"\n2,"never closed\n' + rest)


def test_tsv_without_quoting():
    assert texts(read("a.tsv", 'id\ttext\n1\t"Never again\n2\tfine\n')) == ['"Never again', "fine"]


def test_missing_values_are_empty_texts_but_keep_their_cells():
    documents = read("a.csv", "id,text\n1,NaN\n1,\n,=SUM(A1)\n")
    assert texts(documents) == ["", "", "=SUM(A1)"]
    assert [document.id for document in documents] == ["1", "1", None]
    assert documents[0].columns["text"] == "NaN"


@pytest.mark.parametrize("content", ["", "\n\n", "id,text\n"])
def test_a_table_without_rows_is_noted(content):
    findings = Findings()
    assert read("a.csv", content, findings) == []
    assert findings.notes == ["a.csv has no rows."]


def test_comments_above_one_column():
    assert texts(read("a.csv", "# Source: survey\n# Rows: 2\ntext\nlate parcel\nwrong size\n")) == [
        "late parcel",
        "wrong size",
    ]


@pytest.mark.parametrize("label", ["", "tools\t"])
def test_a_list_inside_a_text_is_not_a_header(label):
    lines = [f"A service that does job {row} for the people who ask for it" for row in range(12)]
    lines[5] = "It sends alerts, messages, files, comments, notes, and more"
    assert texts(read("a.csv", "".join(f"{label}{line}\n" for line in lines))) == lines


def test_naming_a_column_settles_a_doubtful_header():
    content = "product\nshoes\nred hats\n"
    assert texts(read("a.csv", content)) == ["product", "shoes", "red hats"]
    assert texts(read("a.csv", content, text=("product",))) == ["shoes", "red hats"]


def test_terminal_escapes_are_text():
    title = "\x1b]0;alert\x07\x1b[31mred\x1b[0m title"
    assert texts(read("a.csv", f"id,text\n1,{title}\n")) == [title]


def test_a_lone_quote_behind_a_backslash():
    assert texts(read("a.csv", 'id,text\n1,"a 5\\" disk in C:\\temp"\n')) == ['a 5" disk in C:\\temp']


def test_rs_row_numbers_do_not_shift_the_columns():
    content = '"text"\t"stars"\n"1"\t"late parcel"\t4\n"2"\t"wrong size"\t5\n'
    assert cells(read("a.tsv", content))[0] == {"column 1": "1", "text": "late parcel", "stars": "4"}
    assert texts(read("a.csv", "id,text\n1,late parcel,4\n2,wrong size,5\n")) == ["late parcel", "wrong size"]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_table_that_excel_saved_as_text(tmp_path, encoding):
    write(tmp_path, {"a.txt": VARIANTS["tabs"].encode(encoding)})
    assert cells(read_all(tmp_path / "a.txt")[0]) == CLEAN


def test_numbered_names_above_numbers_are_a_header():
    rows = [["text", *(f"c{column}" for column in range(9))], *[["the kettle will not boil", *"123456789"]] * 5]
    assert list(cells(read("a.csv", "\n".join(map(",".join, rows))))[0]) == rows[0]
