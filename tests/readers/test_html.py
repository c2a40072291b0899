import pytest
from file_samples import read_all, write

from stook.readers.html import read_page
from stook.readers.source import MemoryFile

ARTICLE = " ".join(["Barley is cut in August and left in the field to dry."] * 6)
FRENCH = "Le café était très agréable, à côté de la forêt."


def fields(markup):
    content = markup.encode() if isinstance(markup, str) else markup
    return read_page(MemoryFile("page", len(content), content)).fields


def test_a_page_has_five_fields():
    assert fields(
        f"""<title>Harvest &amp;
        home</title><style>p {{}}</style>
        <nav><a href="/">Front<script>track()</script></a> <a href="/x"><div>Farm</div><div>shop</div></a></nav>
        <article><h1>Barley</h1><p>{ARTICLE}<p>Keep it <b>very <strong>dry</strong></b>.</article>
        <div style="display: none">Sign up</div><footer>All rights reserved</footer>"""
    ) == {
        "title": "Harvest & home",
        "text": f"Front\nFarm\nshop\nBarley\n{ARTICLE}\nKeep it very dry.\nAll rights reserved",
        "bold": "very dry",
        "links": "Front\nFarm shop",
        "main": f"Barley\n{ARTICLE}\nKeep it very dry.",
    }


def test_main_falls_back_on_the_whole_text():
    assert fields(f"<nav>{ARTICLE}</nav><p>Welcome")["main"] == f"{ARTICLE}\nWelcome"


@pytest.mark.parametrize(
    "markup",
    [
        "HTTP/1.1 301 Moved\r\nLocation: /a\r\n\r\nHTTP/1.1 200 OK\r\nServer: x\r\n\r\n<p>one<p>two",
        "Fetched by a crawler\nDate: Monday\nContent-type: text/html\n\none<p>two",
        "<html><frameset><frame src=a.html><noframes><body><p>one<p>two</noframes></frameset>",
        "<p>one<!-- never closed><p>two",
        "<title>Never closed<body><p>one<p>two",
        '<?xml version="1.0"?><html><head><script src="a.js"/></head><body><p>one</p><p>two</p></body></html>',
        '<body style="display:none"><p>one<p>two',
        "<center>one</center><iframe><p>No frames</p></iframe>two",
    ],
)
def test_an_untidy_page_with_no_extension_is_read(tmp_path, markup):
    (page,), _ = read_all(write(tmp_path, {"page": markup}))
    assert (page.kind, page.fields["text"]) == ("page", "one\ntwo")


def test_a_text_that_mentions_tags_is_not_a_page(tmp_path):
    (note,), _ = read_all(write(tmp_path, {"note": "Subject: help\n\nWhy does <p> add a line in <body>?"}))
    assert note.kind == "text"


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("iso-8859-1", "utf-8", FRENCH),
        ("utf-8", "cp1252", FRENCH),
        ("utf-16", "utf-8", FRENCH),
        ("utf-8", "utf-16", FRENCH),
        ("koi8-r", "koi8-r", "Урожай"),
        ("utf-8", "cp1251", "Урожай ячменя был собран поздно"),
        ("shift_jis", "cp932", "①髙橋さんの大麦"),
        ("euc-kr", "cp949", "똠방각하"),
        ("gb2312", "gb18030", "朱镕基𠀀"),
        ("big5", "cp950", "碁€中文"),
        ("euc-jp", "euc_jis_2004", "①日本語"),
        ("tis-620", "cp874", "ภาษาไทย"),
    ],
)
def test_the_encoding_is_found_whether_the_label_is_right_or_wrong(label, encoding, text):
    assert fields(f'<meta charset="{label}"><p>{text}'.encode(encoding))["text"] == text


def test_a_page_without_a_label():
    encoding, text = "gbk", "中国计算机报"
    assert fields(f"<p>{ARTICLE}<p>{text * 3}".encode(encoding))["text"].endswith(text)


@pytest.mark.parametrize(
    "markup",
    [
        "<details><summary>one</summary>two</details>",
        "<p>one<figure><table><tr><td>two</table><figcaption>Table 1</figcaption></figure>",
        "<p><ruby>one<rp>(<rt>wan<rp>)</ruby><p>two",
    ],
)
def test_elements_that_the_extractor_does_not_know(markup):
    assert fields(markup)["text"] == "one\ntwo"


def test_every_link_of_a_huge_index_is_kept():
    names = [f"item {number}" for number in range(50_000)]
    page = fields("<ul>" + "".join(f'<li><a href="x"><b>{name}</b></a>' for name in names))
    assert page["links"] == page["bold"] == page["text"] == "\n".join(names)


@pytest.mark.parametrize(("name", "count"), [("webkb", 4199), ("news-pages", 360)])
def test_real_pages(corpus, name, count):
    pages, _ = read_all(corpus(name) / "files")
    assert [page.kind for page in pages] == ["page"] * count
    assert not [page.id for page in pages if page.fields["text"].startswith(("Date:", "MIME-Version:", "HTTP/"))]
