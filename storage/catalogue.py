"""Which collections and documents exist. A passage counts only while its document here is `ready`.

A document goes pending → ready → replaced or deleted. Its vectors go missing → writing → written.
An origin is a file or an address; it holds one or more documents, and copies share theirs.
"""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, fields
from typing import Literal, NamedTuple
from urllib.parse import unquote

from storage.database import Database
from storage.errors import LeadlineError

CollectionKind = Literal["private", "public", "sample", "dropped"]  # The last holds files dropped on a question.
IN_LIST = "IN (SELECT value FROM json_each(?))"


@dataclass(frozen=True)
class Collection:
    id: int
    name: str
    kind: CollectionKind
    authority: float | None
    documents: int


@dataclass(frozen=True)
class Description:
    digest: str
    title: str
    url: str
    file_name: str | None
    author: str | None
    published: str | None
    retracted: bool
    passages: int


@dataclass(frozen=True)
class StoredDocument(Description):
    id: int
    collection: int
    vectors: str
    signs: str | None = None  # JSON. It is kept among the entries, so that the table of documents stays as it is.


class File(NamedTuple):
    """A document that has a file to itself, or shares it with a few attachments."""

    document: int
    address: str
    title: str
    period: str | None


@dataclass(frozen=True)
class Holding:
    """A document under one of the addresses at which it was found."""

    document: int
    collection: int
    address: str
    url: str
    title: str
    digest: str


class Catalogue:
    def __init__(self, database: Database, owner: str) -> None:
        self._database = database
        self._owner = owner

    def collections(self) -> list[Collection]:
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT id, name, kind, authority,
                (SELECT count(*) FROM documents WHERE collection = collections.id AND +state = 'ready')
                FROM collections WHERE owner = ? ORDER BY name""",
                (self._owner,),
            )
            return [Collection(*row) for row in rows]

    def are_all_there_is(self, ids: Iterable[int]) -> bool:
        """Whether no other collection exists, of any owner."""
        with self._database.reading() as connection:
            return {row[0] for row in connection.execute("SELECT id FROM collections")} == set(ids)

    def collection(self, name: str) -> Collection:
        known = {collection.name: collection for collection in self.collections()}
        name = name if name in known else " ".join(name.split())  # As it was stored, if it was typed loosely.
        if name not in known:
            listed = [each.name for each in known.values() if each.kind != "dropped"]
            others = f"There are: {', '.join(listed)}." if listed else "`leadline add` makes one."
            raise LeadlineError(f"There is no collection “{name}”. {others}")
        return known[name]

    def ensure_collection(self, name: str, kind: CollectionKind = "private") -> Collection:
        with self._database.writing() as connection:
            connection.execute(
                "INSERT OR IGNORE INTO collections (owner, name, kind) VALUES (?, ?, ?)", (self._owner, name, kind)
            )
        return self.collection(name)

    def update_collection(self, collection: Collection) -> None:
        with self._database.writing() as connection:
            connection.execute(
                "UPDATE collections SET kind = ?, authority = ? WHERE id = ? AND owner = ?",
                (collection.kind, collection.authority, collection.id, self._owner),
            )

    def documents(self, collection: int, containing: str = "", limit: int = -1) -> list[StoredDocument]:
        return self._select(
            "collection = ? AND instr(lower(title || ' ' || url || coalesce(file_name, '')), lower(?)) "
            "ORDER BY id DESC LIMIT ?",
            collection,
            containing,
            limit,
        )

    def holdings(self, collections: Iterable[int]) -> list[Holding]:
        with self._database.reading() as connection:
            rows = connection.execute(
                f"""SELECT document, origins.collection, address, url, title, digest
                FROM origins JOIN holdings ON origin = origins.id JOIN documents ON document = documents.id
                WHERE origins.owner = ? AND origins.collection {IN_LIST} AND +state = 'ready' ORDER BY document""",
                (self._owner, json.dumps(list(collections))),
            )
            return [Holding(*row) for row in rows]

    def files(self, collections: Iterable[int]) -> list[File]:
        with self._database.reading() as connection:
            rows = connection.execute(
                f"""SELECT document, address, title, (SELECT value FROM entries
                    WHERE owner = origins.owner AND shelf = 'periods' AND key = CAST(document AS TEXT))
                FROM origins CROSS JOIN holdings ON origin = origins.id CROSS JOIN documents ON document = documents.id
                WHERE origins.owner = ? AND origins.collection {IN_LIST} AND +state = 'ready' AND address = url
                AND address LIKE 'file:%' AND address NOT LIKE '%json' AND address NOT LIKE '%jsonl'
                AND NOT EXISTS (SELECT 1 FROM holdings WHERE origin = origins.id LIMIT 1 OFFSET 20)""",
                (self._owner, json.dumps(list(collections))),
            )
            return [File(*row) for row in rows]

    def by_id(self, ids: Iterable[int]) -> dict[int, StoredDocument]:
        return {document.id: document for document in self._select(f"id {IN_LIST}", json.dumps(list(ids)))}

    def by_digest(self, collection: int, digests: Iterable[str]) -> dict[str, StoredDocument]:
        found = self._select(f"collection = ? AND digest {IN_LIST}", collection, json.dumps(list(digests)))
        return {document.digest: document for document in found}

    def known_by(self, url: str, title: str) -> list[StoredDocument]:
        """Those with both first, then those with that address, then those with that title; the newest first."""
        order = "ORDER BY url = ? DESC, title = ? DESC, id DESC LIMIT 20"
        return self._select(f"(url = ? OR title = ?) {order}", url, title, url, title)

    def origins_of(self, document: int) -> list[tuple[str, str]]:
        """The addresses at which it was found, with their stamps. The one that it is cited to comes first."""
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT address, stamp FROM holdings JOIN origins ON origin = origins.id
                JOIN documents ON document = documents.id WHERE document = ? AND origins.owner = ?
                ORDER BY address = url DESC""",
                (document, self._owner),
            )
            return [(address, stamp) for address, stamp in rows]

    def without_vectors(self) -> list[StoredDocument]:
        return self._select("vectors != 'written' ORDER BY id")

    def stamps(self, collection: int) -> dict[str, str]:
        """What each origin looked like when it was read."""
        with self._database.reading() as connection:
            return dict(connection.execute("SELECT address, stamp FROM origins WHERE collection = ?", (collection,)))

    def reserve(self, collection: int, descriptions: Sequence[Description]) -> list[int]:
        columns = ", ".join(field.name for field in fields(Description))
        statement = f"""INSERT INTO documents (owner, collection, state, vectors, {columns})
            VALUES (?, ?, 'pending', 'missing'{", ?" * len(fields(Description))}) RETURNING id"""
        with self._database.writing() as connection:
            return [
                connection.execute(statement, (self._owner, collection, *astuple(description))).fetchone()[0]
                for description in descriptions
            ]

    def note(self, shelf: Literal["signs", "periods"], values: Mapping[int, str]) -> None:
        with self._database.writing() as connection:
            rows = [(self._owner, shelf, str(document), value) for document, value in values.items()]
            connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, NULL)", rows)

    def commit(
        self, collection: int, origins: Sequence[tuple[str, str, list[int]]], moved: Sequence[tuple[str, int]] = ()
    ) -> None:
        """In one step, each address with its stamp comes to hold exactly these documents.
        `moved` has the addresses that documents have left."""
        with self._database.writing() as connection:
            released = [document for _, document in moved]
            for address, document in moved:
                (origin,) = connection.execute(
                    "UPDATE origins SET stamp = '' WHERE collection = ? AND address = ? RETURNING id",
                    (collection, address),
                ).fetchone() or [None]
                connection.execute("DELETE FROM holdings WHERE origin = ? AND document = ?", (origin, document))
            for address, stamp, documents in origins:
                (origin,) = connection.execute(
                    """INSERT INTO origins (owner, collection, address, stamp) VALUES (?, ?, ?, ?)
                    ON CONFLICT DO UPDATE SET stamp = excluded.stamp RETURNING id""",
                    (self._owner, collection, address, stamp),
                ).fetchone()
                rows = connection.execute("DELETE FROM holdings WHERE origin = ? RETURNING document", (origin,))
                released += [row[0] for row in rows]
                held = [(origin, self._owner, document) for document in documents]
                connection.executemany("INSERT OR IGNORE INTO holdings VALUES (?, ?, ?)", held)
                connection.execute(f"UPDATE documents SET state = 'ready' WHERE id {IN_LIST}", (json.dumps(documents),))
            connection.execute(
                f"""UPDATE documents SET state = 'replaced'
                WHERE id {IN_LIST} AND NOT EXISTS (SELECT 1 FROM holdings WHERE document = documents.id)""",
                (json.dumps(released),),
            )
            if released:
                _cite_to_holders(connection, collection)

    def mark_deleted(self, ids: Sequence[int], collection: int | None = None) -> None:
        """Also forgets their origins, so that adding the same file again brings it back."""
        owned = f"owner = ? AND (id {IN_LIST} OR collection = ?)"
        values = (self._owner, json.dumps(list(ids)), collection)
        with self._database.writing() as connection:
            connection.execute(f"UPDATE documents SET state = 'deleted' WHERE {owned}", values)
            connection.execute(
                f"""UPDATE origins SET stamp = '' WHERE id IN
                (SELECT origin FROM holdings WHERE document IN (SELECT id FROM documents WHERE {owned}))""",
                values,
            )
            connection.execute("DELETE FROM collections WHERE owner = ? AND id = ?", (self._owner, collection))

    # What follows concerns the tables that all owners share, and so is for the holder of the write lock.

    def leftovers(self) -> dict[int, str]:
        """The documents whose passages should not be stored, with their states."""
        with self._database.reading() as connection:
            return dict(connection.execute("SELECT id, state FROM documents WHERE state != 'ready'"))

    def every_stamp(self) -> list[str]:
        with self._database.reading() as connection:
            return [row[0] for row in connection.execute("SELECT stamp FROM origins")]

    def share_kept(self) -> float:
        """Of the passages on disk, those that are no leftovers."""
        with self._database.reading() as connection:
            query = "SELECT total(passages * (state = 'ready')) / max(1, total(passages)) FROM documents"
            return connection.execute(query).fetchone()[0]

    def forget(self, ids: Iterable[int]) -> None:
        with self._database.writing() as connection:
            connection.execute(f"DELETE FROM documents WHERE id {IN_LIST}", (json.dumps(list(ids)),))
            connection.execute(
                """DELETE FROM entries WHERE shelf IN ('signs', 'periods')
                AND CAST(key AS INTEGER) NOT IN (SELECT id FROM documents)"""
            )
            connection.execute("DELETE FROM origins WHERE id NOT IN (SELECT origin FROM holdings)")

    def set_vectors(self, state: str, ids: Iterable[int] | None = None) -> None:
        with self._database.writing() as connection:
            if ids is None:
                connection.execute("UPDATE documents SET vectors = ?", (state,))
            else:
                connection.execute(f"UPDATE documents SET vectors = ? WHERE id {IN_LIST}", (state, json.dumps([*ids])))

    def _select(self, condition: str, *values: object) -> list[StoredDocument]:
        columns = ", ".join(field.name for field in fields(StoredDocument) if field.name != "signs")
        signs = "SELECT value FROM entries WHERE owner = documents.owner AND shelf = 'signs' AND key = CAST(id AS TEXT)"
        with self._database.reading() as connection:
            # The + keeps SQLite off the index of states, which nearly every row matches.
            rows = connection.execute(
                f"SELECT {columns}, ({signs}) FROM documents WHERE owner = ? AND +state = 'ready' AND {condition}",
                (self._owner, *values),
            )
            return [StoredDocument(*row) for row in rows]


def _cite_to_holders(connection: sqlite3.Connection, collection: int) -> None:
    """A document whose file no longer holds its text takes the address and the name of a copy that does."""
    astray = connection.execute(
        """SELECT documents.id, title, file_name, min(address)
        FROM documents JOIN holdings ON document = documents.id JOIN origins ON origin = origins.id
        WHERE documents.collection = ? AND file_name IS NOT NULL GROUP BY documents.id HAVING NOT max(address = url)""",
        (collection,),
    )
    for document, title, old_name, address in astray.fetchall():
        name = unquote(address.rpartition("/")[2])
        title = name.rsplit(".", 1)[0] if title == old_name.rsplit(".", 1)[0] else title
        connection.execute(
            "UPDATE documents SET url = ?, file_name = ?, title = ? WHERE id = ?", (address, name, title, document)
        )
