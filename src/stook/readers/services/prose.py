"""Descriptions as plain text: the words, without the HTML, Markdown and addresses around them."""

import html
import re

# Each pattern comes with a substring that any match holds, which spares most texts most of the searches.
_NOT_WORDS = [
    ("```", re.compile(r"```.*?```", re.DOTALL)),
    ("<", re.compile(r"<!--.*?-->|</?[A-Za-z][\w:-]*(?:\s[^<>]*)?/?>", re.DOTALL)),
    ("](", re.compile(r"\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)*(?:\s+\"[^\"]*\")?\)")),
    ("://", re.compile(r"<?\b[A-Za-z]{2,8}://[!#-;=?-~]*>?", re.ASCII)),
    ("www.", re.compile(r"\bwww\.[!#-;=?-~]+", re.ASCII)),
    ("# ", re.compile(r"(?<!\S)#+ ")),
    ("--", re.compile(r":?-{3,}:?")),
]


def plain_text(description: str) -> str:
    text = html.unescape(description)
    for sign, pattern in _NOT_WORDS:
        if sign in text:
            text = pattern.sub(" ", text)
    for mark in "*`[]|":
        text = text.replace(mark, " ")
    return " ".join(text.split())


def joined(*descriptions: str) -> str:
    """Several descriptions as one plain text, a line each. One that repeats another is left out."""
    return "\n".join(dict.fromkeys(filter(None, map(plain_text, filter(None, descriptions)))))
