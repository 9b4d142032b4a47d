"""Thinking traces in LanceDB, each with the vector of its question's shape."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import lancedb
import numpy as np
import pyarrow as pa
from filelock import FileLock
from lancedb.expr import col, lit
from lancedb.index import FTS
from lancedb.query import MatchQuery

from storage.errors import DiskError
from storage.passages import despite_compaction

FORMAT = "1"
COMPACT_EVERY = 30  # Writes.
Standing = Literal["unproven", "checked", "approved", "imported"]


@dataclass(frozen=True)
class Trace:
    id: str  # That of its run, if it has one.
    question: str
    reasoning: str
    answer: str
    standing: Standing
    shape: str = ""
    steps: str = ""  # This and the next two are the rewritten forms.
    idea: str = ""
    pitfalls: str = ""
    confidential: bool = False
    documents: list[str] = field(default_factory=list)  # Marks of the library's documents that its run read.
    created: float = field(default_factory=time.time)


COLUMNS = [column.name for column in fields(Trace)]
TYPES = {"confidential": pa.bool_(), "documents": pa.list_(pa.string()), "created": pa.float64()}


class TraceStore:
    """One owner's view of the table that all share."""

    def __init__(self, folder: Path, owner: str) -> None:
        self._folder, self._owner = folder, owner
        self._lock = FileLock(folder.with_suffix(".lock"))
        self._opened: Any = None

    @cached_property
    def _db(self) -> Any:
        return lancedb.connect(self._folder, read_consistency_interval=timedelta(0))

    @property
    def _table(self) -> Any:
        if self._opened is None and (self._folder / "ready").exists():
            self._opened = self._db.open_table("traces")
        return self._opened

    def use_embedder(self, name: str, embed: Callable[[list[str]], np.ndarray]) -> None:
        """Makes the table, or embeds it again if another model made its vectors."""
        if self._table is not None and self._table.schema.metadata[b"embedder"].decode() == name:
            return
        with self._writing():
            rows = [] if self._table is None else self._table.search().limit(None).to_list()
            probe, *vectors = embed(["dimensions", *(row["shape"] for row in rows)])
            columns = [(column, TYPES.get(column, pa.string())) for column in [*COLUMNS, "owner"]]
            columns.append(("vector", pa.list_(pa.float32(), len(probe))))
            schema = pa.schema(columns, metadata={"format": FORMAT, "embedder": name})
            rows = [row | {"vector": vector} for row, vector in zip(rows, vectors, strict=True)]
            self._opened = self._db.create_table("traces", pa.Table.from_pylist(rows, schema), mode="overwrite")
            self._index()
            (self._folder / "ready").touch()

    def put(self, traces: Sequence[Trace], vectors: np.ndarray, only_if_there: bool = False) -> None:
        rows = {
            trace.id: asdict(trace) | {"owner": self._owner, "vector": vector}
            for trace, vector in zip(traces, vectors, strict=True)
        }
        with self._writing():
            merge = self._table.merge_insert(["id", "owner"]).when_matched_update_all()
            merge = merge if only_if_there else merge.when_not_matched_insert_all()
            merge.execute(pa.Table.from_pylist(list(rows.values()), self._table.schema))
            if len(self._table.list_versions()) > COMPACT_EVERY or len(rows) > COMPACT_EVERY:
                self._compact()

    def everything(self) -> list[Trace]:
        """Newest first."""
        return sorted(self._select(lit(True)), key=lambda trace: -trace.created)

    def get(self, trace_id: str) -> Trace | None:
        return next(iter(self._select(col("id") == lit(trace_id))), None)

    def next_to_rewrite(self) -> Trace | None:
        """The user's own come before imports, of which there may be thousands."""
        is_waiting = col("steps") == lit("")
        waiting = self._select(is_waiting & (col("standing") != lit("imported"))) or self._select(is_waiting, 1)
        return max(waiting, key=lambda trace: (trace.standing != "unproven", trace.created), default=None)

    def candidates(self, words: str, vector: np.ndarray, limit: int) -> list[tuple[Trace, float]]:
        """The reusable traces nearest by shape or by words, each with the similarity of its shape."""
        reusable = (col("owner") == lit(self._owner)) & (col("standing") != lit("unproven"))
        queries = [
            self._table.search(vector).distance_type("dot"),
            self._table.search(MatchQuery(words, "question"), query_type="fts"),
        ]
        rows = {
            row["id"]: row
            for query in queries
            for row in despite_compaction(query.where(reusable).limit(limit).to_list)
        }
        return [
            (Trace(**{name: row[name] for name in COLUMNS}), float(vector @ row["vector"])) for row in rows.values()
        ]

    def erase(self, ids: Sequence[str]) -> None:
        """Rewrites the table: LanceDB only marks a deleted row, and its words stay in the keyword index."""
        if not ids:
            return
        with self._writing():
            kept = ~((col("owner") == lit(self._owner)) & col("id").isin(list(ids)))
            self._table.add(self._table.search().where(kept).limit(None).to_arrow(), mode="overwrite")
            self._index()
            self._compact()

    def _select(self, condition: Any, most: int | None = None) -> list[Trace]:
        if self._table is None:
            return []
        query = self._table.search().where((col("owner") == lit(self._owner)) & condition).select(COLUMNS).limit(most)
        return [Trace(**row) for row in despite_compaction(query.to_list)]

    def _index(self) -> None:
        self._table.create_index("question", config=FTS(base_tokenizer="icu", stem=True))

    def _compact(self) -> None:
        self._table.optimize(cleanup_older_than=timedelta(0), delete_unverified=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with self._lock:
                if self._table is not None and not self._table.list_indices():  # A kill came before the index.
                    self._index()
                yield
        except (OSError, RuntimeError) as error:
            raise DiskError(
                f"The traces in {self._folder} could not be written ({error}). Check the disk's free space; "
                "what was stored before is intact."
            ) from error
