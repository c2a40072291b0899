"""What a column's name, or one of its cells, says about the column."""

import re
from enum import Enum, auto


class Role(Enum):
    BODY = auto()
    """Text, however short or repetitive."""
    TEXT = auto()
    """Usually text, though a `subject` or a `title` can be a category."""
    LABEL = auto()
    ID = auto()
    DETAIL = auto()
    """Who, where and when."""


_WORDS = {
    Role.BODY: "text body content abstract texte texto testo tekst inhalt contenu contenido текст 文本 内容 正文 本文",
    Role.TEXT: """title headline subject description desc summary message comment review feedback question answer
        query sentence document doc note narrative complaint tweet post snippet prompt response utterance transcript
        verbatim remark selftext article keyword phrase caption titel betreff beschreibung kommentar nachricht titre
        commentaire título titulo descripción comentario заголовок 标题 评论 描述 摘要 タイトル""",
    Role.LABEL: """label category categories subcategory class classes cluster topic tag type status sentiment intent
        genre group target priority confidence sheet kategorie catégorie categoría categoria 类别 分类 标签""",
    Role.ID: "id uid uuid guid docid identifier key no nr num number ref reference 编号 序号",
    Role.DETAIL: """author user username customer assignee reporter owner agent sender recipient reviewer by from to
        email mail phone address street city country location url link path file filename date time timestamp
        created updated at rating score autor auteur kunde datum 姓名 作者 日期""",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}

_NAME_WORD = re.compile(r"[A-Z]+(?![a-zß-ÿ])|[^\W\d_][^\W\d_A-Z]*")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_LETTER = re.compile(r"[^\W\d_]")
_MONTH_OR_DAY = r"""(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?
    |oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)"""
_NOT_WORDS = re.compile(
    rf"""(?:(?:[a-z]+://|www\.)\S+[\s,;]*)++                          # URLs
      | (?:(?:[^<>@]{{0,40}}<)?[^\s@]+@[^\s@]+\.\w+>?(?:[,;]\s*|$))++  # e-mail addresses
      | (?=.*\d)(?:[\W\d年月日时分秒]|{_MONTH_OR_DAY}\b|st|nd|rd|th|of|at|[ap]m|utc|gmt|[ecmp][sd]t|t|z)++  # dates
      | (?=.*[\d/\\])[!-~]+                                           # codes and paths
      | (?:\{{\s*["']|\[\s*[\[{{"']).*                                # JSON
      | true | false""",
    re.I | re.X | re.S,
)
_PARTICLES = frozenset({"van", "von", "de", "der", "den", "da", "di", "del", "la", "le", "bin", "al"})
# A cell's opening says what it is as well as the whole does.
_OPENING = 300


def name_words(name: str) -> list[str]:
    """`reviewText` and `Review_text 2` are both ["review", "text"]."""
    return [word.lower() for word in _NAME_WORD.findall(name)]


def word_role(word: str) -> Role | None:
    return _ROLES.get(word) or (_ROLES.get(word.removesuffix("s")) if len(word) > 3 else None)


def name_role(name: str) -> Role | None:
    """The last word decides, as in `review_text` and `review_id`. A survey's question is not such a name."""
    words = name_words(name)
    if not 0 < len(words) <= 4 or name.endswith("?"):
        return None
    if words[-1] == "name" and len(words) > 1 and word_role(words[-2]) in (Role.LABEL, Role.DETAIL):
        return word_role(words[-2])
    return word_role(words[-1])


def names_text(name: str) -> bool:
    return name_role(name) in (Role.BODY, Role.TEXT)


def is_words(cell: str) -> bool:
    """Whether a cell is language, rather than a number, a date, an address or a code."""
    opening = cell[:_OPENING].strip()
    return bool(_LETTER.search(opening)) and not _NOT_WORDS.fullmatch(opening)


def count_words(cell: str) -> float:
    """In a script without spaces, two characters count as a word."""
    spaced, unspaced = _UNSPACED.subn(" ", cell[:_OPENING])
    return unspaced / 2 + sum(1 for word in spaced.split() if _LETTER.search(word))


def is_proper_name(cell: str) -> bool:
    """Whether a cell is written like `Ada Lovelace`, or a list of such names."""
    names = [name.split() for name in re.split(r"[,;&]| and ", cell[:_OPENING])]
    return all(len(name) <= 4 and all(word[0].isupper() or word in _PARTICLES for word in name) for name in names)
