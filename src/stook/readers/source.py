"""A file as a reader sees it, whether it lies on disk or in an archive."""

from typing import BinaryIO, Protocol


class Source(Protocol):
    @property
    def name(self) -> str:
        """The path inside the input folder, with forward slashes: the id of a file that is one document."""

    @property
    def suffix(self) -> str:
        """The lower-case extension with its dot, not counting `.gz`; empty if there is none."""

    def open(self) -> BinaryIO:
        """A fresh, seekable stream of the content, decompressed if it was gzipped."""

    def read(self) -> bytes:
        """The whole content. Raises UnreadableError past the limit on one document's size."""

    def neighbour(self, reference: str) -> "Source | None":
        """The file that a relative reference names, or None if it is absent, remote or outside the input."""
