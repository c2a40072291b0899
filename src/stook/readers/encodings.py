"""Which encoding some bytes are in."""

import codecs
import re
from collections.abc import Iterable

from stook.errors import UnreadableError

# UTF-32's marks come first, because one of them begins with UTF-16's.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8-sig",
}
# By the WHATWG Encoding Standard, a label means a wider encoding than Python's codec of that name.
_WIDER = {
    "big5": "cp950",
    "euc_jp": "euc_jis_2004",
    "euc_kr": "cp949",
    "gbk": "gb18030",
    "iso2022_jp": "iso2022_jp_ext",
    "iso8859-11": "cp874",
    "shift_jis": "cp932",
}
_ISO_2022_ESCAPE = b"\x1b$"
# The detector takes more than 1% of control characters for binary data, which a log in colour soon has.
_TERMINAL_ESCAPE = re.compile(rb"\x1b(?=[\[\]\\])|\x07")


def text_encoding(data: bytes, labels: Iterable[str] = ()) -> str:
    """The encoding of a text file. Raises UnreadableError if it is no text."""
    evident = None if b"\0" in data else evident_encoding(data, labels)  # Zeros mean UTF-16, or binary data.
    if encoding := evident or guessed_encoding(data):
        return encoding
    raise UnreadableError("it holds binary data, not text")


def evident_encoding(data: bytes, labels: Iterable[str]) -> str | None:
    """The encoding, if it needs no guessing. Labels lie, and UTF-8 is no accident, so they come last."""
    for marks, encoding in _MARKS.items():
        if data.startswith(marks):
            return encoding
    if _ISO_2022_ESCAPE not in data and _fits(data, "utf-8"):
        return "utf-8"
    # A label that could be read as ASCII is not in UTF-16, whatever it says.
    named = (codec for label in labels if (codec := _codec(label)) and not codec.startswith("utf-16"))
    return next((codec for codec in named if _fits(data, codec)), None)


def guessed_encoding(data: bytes) -> str | None:
    """None for binary data."""
    import chardet

    data = _TERMINAL_ESCAPE.sub(b" ", data)
    return chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]


def _codec(label: str) -> str | None:
    """Python's codec for what a browser takes a label to mean."""
    from resiliparse.parse.encoding import map_encoding_to_html5

    codec: str | None = map_encoding_to_html5(label, fallback_utf8=False)
    return _WIDER.get(codec or "", codec)


def _fits(data: bytes, encoding: str) -> bool:
    """Whether the bytes decode, but for a few: one stray byte must not garble all the others."""
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode(encoding, "replace")
        beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
        return 3 * text.count("\ufffd") < beyond_ascii
    return True
