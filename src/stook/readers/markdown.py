"""The title and the words of a Markdown file."""

import html
import re

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w#-]+ *[:=]|#)(.*?)\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_TITLE_KEY = re.compile(r"""^title *[:=] *(["']?)(?![>|])(.+?)\1 *$""", re.M | re.I)
_FIRST_HEADING = re.compile(r"\A\s*(?:#{1,6}[ \t]+(.+)|(\S.*)\n(?:=+|-+)[ \t]*$)", re.M)
# Each pattern is replaced by its first group, in this order.
_INLINE_MARKUP = [
    re.compile(pattern, re.M | re.S)
    for pattern in (
        r"()<!--.*?(?:-->|\Z)",
        r"()!\[[^\[\]]*\](?:\([^()\n]*\)|\[[^\[\]]*\])",  # images, which are mostly badges
        r"\[([^\[\]]*)\](?:\((?:[^()\n]|\([^()\n]*\))*\)|\[[^\[\]]*\])",  # links
        r"^() {0,3}\[[^\]^\n]+\]:[^\n]*",  # link definitions
        r"()</?[A-Za-z][^<>\n]*>",  # tags and autolinks
    )
]
_BLOCK_MARKUP = re.compile(
    r"""^[ \t]*(?:```|~~~).*               # a code fence and its language
      | ^[-=*_|: \t]{3,}$                  # rules and underlines
      | ^[ \t]*(?:(?:>|\#{1,6}(?=\s)|[-*+](?=\s)|\d+[.)](?=\s)|\[[ xX]\])[ \t]*)+
      | [ \t]\#+$ | [*`]+ | ~~ | \b_+ | (?<!_)_+\b""",
    re.M | re.X,
)


def markdown_fields(text: str) -> dict[str, str]:
    title = ""
    if front_matter := _FRONT_MATTER.match(text):
        text = text[front_matter.end() :]
        if key := _TITLE_KEY.search(front_matter[2]):
            title = key[2]
    for markup in _INLINE_MARKUP:
        text = markup.sub(r"\1", text)
    if not title and (heading := _FIRST_HEADING.match(text)):
        title, text = heading[1] or heading[2], text[heading.end() :]
    fields = {"title": title, "text": text} if title else {"text": text}
    return {name: html.unescape(_BLOCK_MARKUP.sub("", value)).strip() for name, value in fields.items()}
