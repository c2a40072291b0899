"""One HTML file that holds the report's data, script and style, and may load nothing else.

No user's text is ever part of the markup: it travels as compressed JSON in base 64, and the script adds it as text.
"""

import gzip
import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from string import Template

import msgspec

from stook.compute.runner import Runner
from stook.report.data import Report

_STYLES = ("theme.css", "layout.css", "controls.css", "outline.css", "map.css", "panel.css", "charts.css")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)
_PIECE = 1 << 20  # bytes of JSON that one thread compresses


def render(runner: Runner, report: Report, *, live: bool = False) -> str:
    """A `live` page may call the server that it came from, to search and to edit."""
    data = msgspec.json.encode(report)
    pieces = runner.each(_packed, [data[start : start + _PIECE] for start in range(0, len(data), _PIECE)])
    script, style = _script(), "\n".join(map(_asset, _STYLES))
    policy = [
        "default-src 'none'",
        f"script-src {_hash(script)}",
        f"style-src {_hash(style)}",
        "img-src data:",
        *["connect-src 'self'"] * live,
        "base-uri 'none'",
        "form-action 'none'",
        "require-trusted-types-for 'script'",
    ]
    return Template(_asset("page.html")).substitute(
        policy="; ".join(policy), mode="live" if live else "offline", style=style, script=script, data="\n".join(pieces)
    )


def _packed(piece: bytes) -> str:
    return f'<script type="application/gzip">{b64encode(gzip.compress(piece, 1, mtime=0)).decode()}</script>'


@cache
def _script() -> str:
    """The modules as one, each after those that it imports. They share a scope, so their own names must differ."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in modules:
            source = _asset(name)
            for imported in _IMPORT.findall(source):
                add(imported)
            modules[name] = _EXPORT.sub("", _IMPORT.sub("", source))

    add("main.js")
    return "\n".join(modules.values())


def _asset(name: str) -> str:
    return (files("stook.report") / "assets" / name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
