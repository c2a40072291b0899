"""A file that is cut into stretches must read exactly as it does whole."""

import csv
import gzip
import io
import json
import pickle
import random

import pytest
from file_samples import read_all, record, response, write

from stook import StookError
from stook.readers import Findings, ReadOptions, Unread, read_in_stretches, stretches
from stook.readers.crawls import stretches_of
from stook.readers.folders import walk
from stook.readers.tables import documents

PIECES = ["late", "parcel", "café", ",", ";", '"', '""', "\n", "\r\n", "\r", " ", "\t", "5", "\ufeff"]


@pytest.fixture
def cut_small(monkeypatch):
    monkeypatch.setattr(documents, "SAMPLE_ROWS", 20)
    return lambda size=300: monkeypatch.setattr(stretches, "STRETCH_BYTES", size)


def outcome(path):
    try:
        return read_all(path)
    except StookError as error:
        return str(error)


def unread_in(path):
    return [item for item in read_in_stretches(path, ReadOptions(), Findings()) if isinstance(item, Unread)]


def texts(seed, count=200):
    chance = random.Random(seed)
    return [f"the order {row} came " + "".join(chance.choices(PIECES[:-1], k=6)) for row in range(count)]


def as_csv(seed, **dialect):
    file = io.StringIO(newline="")
    csv.writer(file, **dialect).writerows(
        [("id", "text"), *enumerate(texts(seed)), (), ("id", "text"), (999, "the end")]
    )
    return file.getvalue()


FILES = {
    "plain.csv": as_csv(0).encode(),
    "excel.csv": as_csv(1, delimiter=";", quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "declared.csv": ("sep=;\nOrders\n\n" + as_csv(2, delimiter=";")).encode(),
    "windows.csv": as_csv(3).encode("cp1252"),
    "inches.csv": ("id,text\n" + "".join(f'{row},a {row}" nail of steel\n' for row in range(200))).encode(),
    "rows.jsonl": "\n".join(
        [json.dumps({"text": text}) for text in texts(4)] + ["", "{broken", '{"text": "end"}']
    ).encode(),
    "lines.txt": "\n".join(texts(5)).encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_stretches_give_the_same_documents_and_findings(tmp_path, cut_small, name):
    path = write(tmp_path, {name: FILES[name]}) / name
    whole = read_all(path)
    cut_small()
    assert len(unread_in(path)) > 5
    assert read_all(path) == whole


def test_stray_quotes_anywhere_read_as_in_a_whole_file(tmp_path, cut_small):
    chance, start = random.Random(0), "id,text\n" + "".join(f"{row},the order {row} came late\n" for row in range(120))
    for number in range(150):
        content = as_csv(number).removeprefix("id,text\r\n")
        at = chance.randrange(len(content))
        damaged = start + content[:at] + "".join(chance.choices([*PIECES[3:], "\0"], k=2)) + content[at:]
        path = write(tmp_path, {"a.csv": damaged.encode()}) / "a.csv"
        cut_small(1 << 22)
        whole = outcome(path)
        cut_small()
        assert outcome(path) == whole


def test_a_stretch_can_be_sent_and_notices_another_file_at_its_path(tmp_path, cut_small):
    path = write(tmp_path, {"a.csv": FILES["plain.csv"]}) / "a.csv"
    cut_small()
    unread = unread_in(path)[0]
    assert list(pickle.loads(pickle.dumps(unread)).read(Findings())) == list(unread.read(Findings()))
    path.write_bytes(FILES["windows.csv"])
    with pytest.raises(OSError, match="changed while"):
        list(unread.read(Findings()))


def crawl(first=0, count=40):
    pages = (response(f"http://a.test/{page}", b"<p>page %d" % page) for page in range(first, first + count))
    return b"".join(
        gzip.compress(each) + gzip.compress(record("request", "http://a.test/", b"GET /")) for each in pages
    )


CRAWLS = {
    "sound": crawl(),
    "cut short": crawl()[:-20],
    "damaged": crawl() + b"\x1f\x8b\x08 damage" + crawl(40),
    "holding a crawl": crawl()
    + gzip.compress(response("http://a.test/a.gz", crawl(99), media_type="x/y"), 0)
    + crawl(40),
}


@pytest.mark.parametrize("name", CRAWLS)
def test_a_crawl_in_stretches_reads_as_it_does_whole(tmp_path, cut_small, name):
    path = write(tmp_path, {"a.warc.gz": CRAWLS[name]}) / "a.warc.gz"
    whole = read_all(path)
    cut_small(1500)
    assert len(stretches_of(next(walk([path])))) > 5
    assert read_all(path) == whole


def test_a_wide_table_is_sampled_by_its_cells(monkeypatch):
    monkeypatch.setattr(documents, "LARGEST_SAMPLE_CELLS", 5000)
    row = {"text": "the order came late"} | {f"score {at}": "1" for at in range(99)}
    rows = iter([row] * 1000)
    next(documents.to_documents(rows, "wide.csv", ReadOptions(text=("text",)), Findings()))
    assert len(list(rows)) == 950
