"""Results as the dicts and lists that JSON holds. Raw bytes, such as a document's vector, are left out."""

from typing import Any

from msgspec import Struct
from msgspec.structs import asdict


def plain(value: Any) -> Any:
    if isinstance(value, Struct):
        value = asdict(value)
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items() if not isinstance(each, bytes)}
    return [plain(each) for each in value] if isinstance(value, list | tuple) else value
