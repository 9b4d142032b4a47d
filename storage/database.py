"""The home's SQLite file, and the numbered migrations that bring it up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from storage.errors import DiskError, LeadlineError

LOCAL_OWNER = "local"
FILE_NAME = "leadline.sqlite"

# The format of a home is the number of these applied to it. A released migration is never edited.
MIGRATIONS = [
    """
    CREATE TABLE runs (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, question TEXT NOT NULL, title TEXT NOT NULL,
        answer TEXT NOT NULL DEFAULT '', status TEXT NOT NULL, created REAL NOT NULL, process TEXT NOT NULL);
    CREATE TABLE events (
        run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, position INTEGER NOT NULL, owner TEXT NOT NULL,
        body TEXT NOT NULL, PRIMARY KEY (run, position));
    CREATE TABLE collections (
        id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL,
        authority REAL, UNIQUE (owner, name));
    CREATE TABLE documents (
        id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, collection INTEGER NOT NULL, digest TEXT NOT NULL,
        title TEXT NOT NULL, url TEXT NOT NULL, file_name TEXT, author TEXT, published TEXT,
        retracted INTEGER NOT NULL, passages INTEGER NOT NULL, state TEXT NOT NULL, vectors TEXT NOT NULL);
    CREATE INDEX documents_by_digest ON documents (collection, digest);
    CREATE INDEX documents_by_state ON documents (state, vectors);
    CREATE TABLE origins (
        id INTEGER PRIMARY KEY, owner TEXT NOT NULL,
        collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
        address TEXT NOT NULL, stamp TEXT NOT NULL, UNIQUE (collection, address));
    CREATE TABLE holdings (
        origin INTEGER NOT NULL REFERENCES origins ON DELETE CASCADE, owner TEXT NOT NULL,
        document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE, PRIMARY KEY (origin, document));
    CREATE INDEX holdings_by_document ON holdings (document);
    CREATE TABLE entries (
        owner TEXT NOT NULL, shelf TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, expires REAL,
        PRIMARY KEY (owner, shelf, key));
    """,
    "",  # Traces, adapters and new kinds of event. No table changes, but a release that knows none of them must refuse.
]


class Database:
    def __init__(self, home: Path) -> None:
        self.home = home
        self._path = home / FILE_NAME
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise LeadlineError(f"The folder {home} cannot be made ({error.strerror}). Set LEADLINE_HOME.") from error
        with self.reading() as connection:
            stored_format = connection.execute("PRAGMA user_version").fetchone()[0]
        if stored_format > len(MIGRATIONS):
            raise LeadlineError(f"{home} was written by a newer Leadline and has not been touched. Upgrade Leadline.")
        if stored_format < len(MIGRATIONS):
            self._migrate()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A connection of one's own, so that threads and processes need no other care."""
        try:
            with closing(sqlite3.connect(self._path, timeout=60, isolation_level=None)) as connection:
                connection.row_factory = sqlite3.Row
                yield connection
        except sqlite3.DatabaseError as error:
            raise DiskError(
                f"{self._path} cannot be used ({error}). Check the disk's free space and the folder's permissions."
            ) from error

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction: an error, or a kill, leaves nothing of it."""
        with self.reading() as connection:
            connection.execute("PRAGMA foreign_keys = ON")
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    def spare_bytes(self) -> int:
        """The file never shrinks, but what was deleted from it is used again."""
        with self.reading() as connection:
            query = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size"
            return connection.execute(query).fetchone()[0]

    def _migrate(self) -> None:
        with self.writing() as connection:
            # Read again inside the transaction: another process may have got here first.
            for migration in MIGRATIONS[connection.execute("PRAGMA user_version").fetchone()[0] :]:
                for statement in migration.split(";"):
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
