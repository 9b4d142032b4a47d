"""Passages and their vectors in LanceDB. They are two tables, so that text is searchable before it is embedded."""

import math
import shutil
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields
from datetime import timedelta
from pathlib import Path
from typing import Any

import lancedb
import numpy as np
import pyarrow as pa
from lancedb.index import FTS, BTree, IvfSq
from lancedb.query import MatchQuery

# Old versions hold deleted text, so they must go. Writers share a lock, and readers try again.
warnings.filterwarnings("ignore", r"optimize\(")

FORMAT = "1"
PASSAGES_PER_DOCUMENT = 1 << 20  # A passage's id is its document's id times this, plus its position.
INDEX_FROM = 10_000  # Vectors. Below this an exact scan is as quick as an index.
PROBES = 48

KEYS = [("id", pa.int64()), ("owner", pa.string()), ("collection", pa.int32())]
PASSAGES = pa.schema(
    [*KEYS, ("page", pa.int32()), ("place", pa.string()), ("heading", pa.string()), ("body", pa.string())],
    metadata={"format": FORMAT},
)


@dataclass(frozen=True)
class StoredPassage:
    id: int
    owner: str
    collection: int
    page: int | None
    place: str | None
    heading: str
    body: str  # The heading, a line break and the text: what is searched and embedded.

    @property
    def document(self) -> int:
        return self.id // PASSAGES_PER_DOCUMENT

    @property
    def position(self) -> int:
        return self.id % PASSAGES_PER_DOCUMENT

    @property
    def text(self) -> str:
        return self.body[len(self.heading) + 1 :]


COLUMNS = [field.name for field in fields(StoredPassage)]


class PassageStore:
    """Any number may read at once; those who write must hold the library's lock."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._db = lancedb.connect(folder, read_consistency_interval=timedelta(0))
        self._passages = self._db.create_table("passages", schema=PASSAGES, exist_ok=True)
        self._vectors: Any = None
        if len(self._passages.list_indices()) < 2:
            self._index_passages()

    @property
    def embedder(self) -> str | None:
        """The model that made every stored vector."""
        if self._vectors is None and "vectors" in self._db.list_tables().tables:
            self._vectors = self._db.open_table("vectors")
        return None if self._vectors is None else self._vectors.schema.metadata[b"embedder"].decode()

    def start_vectors(self, embedder: str, dimensions: int) -> None:
        """Discards all vectors and begins again for this model."""
        columns = [*KEYS, ("vector", pa.list_(pa.float32(), dimensions))]
        schema = pa.schema(columns, metadata={"format": FORMAT, "embedder": embedder})
        self._vectors = self._db.create_table("vectors", schema=schema, mode="overwrite")

    def add(self, passages: Sequence[StoredPassage]) -> None:
        if passages:
            self._passages.add(pa.Table.from_pylist([asdict(passage) for passage in passages], PASSAGES))

    def add_vectors(self, passages: Sequence[StoredPassage], vectors: np.ndarray) -> None:
        columns = {name: [getattr(passage, name) for passage in passages] for name, _ in KEYS}
        column = pa.FixedSizeListArray.from_arrays(vectors.astype(np.float32).ravel(), vectors.shape[1])
        self._vectors.add(pa.table(columns | {"vector": column}, schema=self._vectors.schema))

    def of_documents(self, documents: Sequence[int]) -> list[StoredPassage]:
        return sorted(self._where(_of_documents(documents)), key=lambda passage: passage.id)

    def by_id(self, ids: Sequence[int]) -> list[StoredPassage]:
        return self._where(f"id IN ({_numbers(ids)})") if ids else []

    def by_keyword(
        self, words: str, collections: Sequence[int] | None, limit: int, documents: Sequence[int] = ()
    ) -> list[int]:
        query = self._passages.search(MatchQuery(words, "body"), query_type="fts").select(["id", "_score"])
        return _ids(query, collections, documents, limit)

    def by_vector(
        self, vector: np.ndarray, collections: Sequence[int] | None, limit: int, documents: Sequence[int] = ()
    ) -> list[int]:
        query = self._vectors.search(vector).distance_type("dot").nprobes(PROBES).select(["id", "_distance"])
        query = query.refine_factor(2)  # The index holds 8-bit vectors, which swap near neighbours.
        if documents:  # Their few passages may lie in none of the partitions that are probed.
            query = query.bypass_vector_index()
        return _ids(query, collections, documents, limit)

    def remove_vectors(self, documents: Sequence[int]) -> None:
        if self.embedder:
            _delete(self._vectors, documents)

    def remove(self, documents: Sequence[int]) -> None:
        self.remove_vectors(documents)
        _delete(self._passages, documents)

    def discard_vectors(self) -> None:
        """Frees their room, and needs next to none to do so."""
        if self.embedder:
            self._vectors.add(self._vectors.schema.empty_table(), mode="overwrite")
            self._vectors.optimize(cleanup_older_than=timedelta(0), delete_unverified=True)

    def lacking_to_erase(self, kept: float, without_vectors: bool = False) -> int:
        """How many more bytes must be free for `erase_removed`, which writes the `kept` share of the tables anew."""
        free, needed = shutil.disk_usage(self._folder).free, 0.0
        for table in self._tables():
            size = sum(file.stat().st_size for file in (self._folder / f"{table.name}.lance").rglob("*"))
            if without_vectors and table is self._vectors:
                free += size
            else:
                needed += size * kept
        return max(0, int(1.1 * needed) - free)

    def erase_removed(self) -> None:
        """Rewrites the tables: LanceDB only marks a deleted row, and its words stay in the keyword index."""
        for table in self._tables():
            table.add(table.search().limit(None).to_batches(), mode="overwrite")
        self._index_passages()
        self.compact()

    def compact(self, only_if_behind: bool = False) -> None:
        """Merges small files, brings the indexes up to date, and drops old versions."""
        for table in self._tables():
            rows = table.count_rows()
            indexed = min((table.index_stats(index.name).num_indexed_rows for index in table.list_indices()), default=0)
            # Waiting for a share of the table, not a number of rows, keeps a long import linear.
            if only_if_behind and rows - indexed < max(INDEX_FROM, indexed // 4):
                continue
            if table is self._vectors and rows >= INDEX_FROM:
                self._index_vectors(rows)
            table.optimize(cleanup_older_than=timedelta(0), delete_unverified=True)

    def _index_passages(self) -> None:
        # ICU finds words in Chinese and Japanese. Stop words are kept, or "WHO" and "IT" would match nothing.
        self._passages.create_index("body", config=FTS(base_tokenizer="icu", stem=True, remove_stop_words=False))
        self._passages.create_index("id", config=BTree())

    def _index_vectors(self, rows: int) -> None:
        """Trains the partitions afresh each time the table has grown fourfold; the name records the size."""
        name = f"vectors_{int(math.log(rows / INDEX_FROM, 4))}"
        existing = [index.name for index in self._vectors.list_indices()]
        if name not in existing:
            for outgrown in existing:
                self._vectors.drop_index(outgrown)
            config = IvfSq(distance_type="dot", num_partitions=math.isqrt(rows) // 2, sample_rate=64, max_iterations=20)
            self._vectors.create_index("vector", config=config, name=name)

    def _tables(self) -> list[Any]:
        return [self._passages, self._vectors] if self.embedder else [self._passages]

    def _where(self, condition: str) -> list[StoredPassage]:
        query = self._passages.search().where(condition).select(COLUMNS).limit(None)
        return [StoredPassage(**row) for row in despite_compaction(query.to_list)]


def _ids(query: Any, collections: Sequence[int] | None, documents: Sequence[int], limit: int) -> list[int]:
    if documents:
        query = query.where(_of_documents(documents))
    elif collections is not None:
        query = query.where(f"collection IN ({_numbers(collections)})")
    return despite_compaction(query.limit(limit).to_arrow)["id"].to_pylist()


def despite_compaction(read: Callable[[], Any]) -> Any:
    """Another process may drop the version that a read began on; the second try sees the new one."""
    try:
        return read()
    except (RuntimeError, OSError, ValueError):
        return read()


def _delete(table: Any, documents: Sequence[int]) -> None:
    for start in range(0, len(documents), 200):
        table.delete(_of_documents(documents[start : start + 200]))


def _of_documents(documents: Sequence[int]) -> str:
    """A condition on ranges of ids, which the index of ids can answer."""
    spans: list[list[int]] = []
    for document in sorted(documents):
        if spans and spans[-1][1] == document:
            spans[-1][1] += 1
        else:
            spans.append([document, document + 1])
    size = PASSAGES_PER_DOCUMENT
    return " OR ".join(f"(id >= {first * size} AND id < {after * size})" for first, after in spans)


def _numbers(values: Sequence[int]) -> str:
    return ", ".join(str(int(value)) for value in values)
