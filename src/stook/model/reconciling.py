"""Which of an update's documents are new, which replace a row, and which the model already has."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from msgspec import msgpack
from msgspec.structs import replace
from xxhash import xxh3_128_intdigest

from stook.document import Document
from stook.model.catalogue import Catalogue
from stook.model.records import NO_ID, Batch, id_keys

_LOOKED_UP_AT_ONCE = 2048


class Reconciler:
    """Only a document's own id links it to a row. Where an id repeats, each row that has it is matched at most once."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._by_id = np.argsort(catalogue.id_keys, kind="stable")
        self._matched: set[int] = set()  # among the rows whose id is theirs alone
        self._unmatched: dict[tuple[int, bool], Counter[int]] = {}  # for an id that repeats, its rows' fingerprints
        self._passed_on = 0
        self.unchanged = 0
        self.replacements: dict[int, int] = {}  # from a position among the news to the row that it replaces

    def news(self, documents: Iterable[Document]) -> Iterator[Document]:
        """The documents that the catalogue does not already hold, just as they are."""
        for document, rows, held in self._with_namesakes(iter(documents)):
            if len(rows) > 1:  # There is no telling which of them has changed, so none is replaced.
                if self._matches_one_of(rows, document):
                    self.unchanged += 1
                    continue
            elif held and (row := int(rows[0])) not in self._matched:
                if document == _comparable(held, document):
                    self._matched.add(row)
                    self.unchanged += 1
                    continue
                # A row that could be read is not given up for one that cannot.
                if document.problem is None or held.problem is not None:
                    self._matched.add(row)
                    self.replacements[self._passed_on] = row
            self._passed_on += 1
            yield document

    def applied(self, news: Catalogue) -> Catalogue:
        """The catalogue with each replacement in the row that it replaces, and the rest at the end."""
        old = self._catalogue
        patches: dict[int, dict[int, int]] = defaultdict(dict)
        for position, row in self.replacements.items():
            number = int(old.starts.searchsorted(row, "right")) - 1
            patches[number][row - int(old.starts[number])] = position
        batches = list(old.batches)
        for number, patch in patches.items():
            documents, keys = batches[number].documents(np.arange(len(batches[number]))), batches[number].keys.copy()
            for place, document in zip(patch, news.documents(patch.values()), strict=True):
                documents[place], keys[place] = document, news.keys[patch[place]]
            batches[number] = Batch.of(documents, keys)
        return Catalogue(tuple(batches), old.plain_rows).followed_by(list(self._additions(news)))

    def _additions(self, news: Catalogue) -> Iterator[Batch]:
        for start, batch in news.each_batch():
            kept = [place for place in range(len(batch)) if start + place not in self.replacements]
            if len(kept) == len(batch):
                yield batch
            elif kept:
                yield batch.take(np.array(kept))

    def _with_namesakes(self, documents: Iterator[Document]) -> Iterator[tuple[Document, np.ndarray, Document | None]]:
        """Each document, the rows that have its id, and the record if there is just one. Bulk look-ups are quicker."""
        while some := list(islice(documents, _LOOKED_UP_AT_ONCE)):
            keys = id_keys(each.id for each in some)
            lows, highs = (self._catalogue.id_keys.searchsorted(keys, side, self._by_id) for side in ("left", "right"))
            highs = np.where(keys == NO_ID, lows, highs)
            held = iter(self._catalogue.documents(self._by_id[lows[highs - lows == 1]]))
            for document, low, high in zip(some, lows.tolist(), highs.tolist(), strict=True):
                yield document, self._by_id[low:high], next(held) if high - low == 1 else None

    def _matches_one_of(self, rows: np.ndarray, document: Document) -> bool:
        """The rows are read once and counted, since one id may be on a great many."""
        group = int(rows[0]), bool(document.vector)
        if group not in self._unmatched:
            starts = range(0, len(rows), _LOOKED_UP_AT_ONCE)
            held = (each for at in starts for each in self._catalogue.documents(rows[at : at + _LOOKED_UP_AT_ONCE]))
            self._unmatched[group] = Counter(_fingerprint(_comparable(each, document)) for each in held)
        unmatched, fingerprint = self._unmatched[group], _fingerprint(document)
        if not unmatched[fingerprint]:
            return False
        unmatched[fingerprint] -= 1
        return True


def _comparable(held: Document, arrival: Document) -> Document:
    """An arrival without a vector has yet to meet the encoder, and differs in nothing by that."""
    return held if arrival.vector else replace(held, vector=b"")


def _fingerprint(document: Document) -> int:
    return xxh3_128_intdigest(msgpack.encode(document, order="deterministic"))
