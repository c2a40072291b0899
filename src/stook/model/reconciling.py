"""Which of an update's documents are new, which replace a row, and which the model already has."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np
from msgspec.structs import replace

from stook.document import Document
from stook.model.catalogue import Catalogue
from stook.model.records import NO_ID, Batch, id_keys

_LOOKED_UP_AT_ONCE = 2048


class Reconciler:
    """Only a document's own id links it to a row. Where an id repeats, each row that has it is matched at most once."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._by_id = np.argsort(catalogue.id_keys, kind="stable")
        self._matched: set[int] = set()
        self._passed_on = 0
        self.unchanged = 0
        self.replacements: dict[int, int] = {}  # from a position among the news to the row that it replaces

    def news(self, documents: Iterable[Document]) -> Iterator[Document]:
        """The documents that the catalogue does not already hold, just as they are."""
        for document, rows, kept in self._with_namesakes(iter(documents)):
            unmatched = [row for row in rows if row not in self._matched]
            held = [kept[row] for row in unmatched]
            if not document.vector:  # An encoder has yet to see it.
                held = [replace(each, vector=b"") for each in held]
            if document in held:
                self._matched.add(unmatched[held.index(document)])
                self.unchanged += 1
                continue
            # Among several rows with one id there is no telling which has changed, and a row that could be read is
            # not given up for one that cannot.
            if len(rows) == len(unmatched) == 1 and (document.problem is None or held[0].problem is not None):
                self._matched.add(rows[0])
                self.replacements[self._passed_on] = rows[0]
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
                yield Batch.of(batch.documents(np.array(kept)), batch.keys[kept])

    def _with_namesakes(
        self, documents: Iterator[Document]
    ) -> Iterator[tuple[Document, list[int], dict[int, Document]]]:
        """Each document, the rows that have its id, and what those hold. Looking many up at once is far quicker."""
        while some := list(islice(documents, _LOOKED_UP_AT_ONCE)):
            keys = id_keys(each.id for each in some)
            lows, highs = (self._catalogue.id_keys.searchsorted(keys, side, self._by_id) for side in ("left", "right"))
            spans = list(zip(lows.tolist(), np.where(keys == NO_ID, lows, highs).tolist(), strict=True))
            rows = {span: self._by_id[slice(*span)].tolist() for span in set(spans)}
            every_row = list(chain.from_iterable(rows.values()))
            kept = dict(zip(every_row, self._catalogue.documents(every_row), strict=True))
            yield from ((document, rows[span], kept) for document, span in zip(some, spans, strict=True))
