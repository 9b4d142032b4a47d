"""The text of the web pages that runs cite, which is kept for as long as the run is."""

import json
from collections.abc import Mapping
from typing import Any

from storage.database import Database

OF_OWNER = "owner = ? AND shelf = 'page copies'"


class PageCopies:
    """An entry's key is the run's id, a space and the page's address."""

    def __init__(self, database: Database, owner: str) -> None:
        self._database, self._owner = database, owner

    def put(self, run: str, pages: Mapping[str, Any]) -> None:
        """Keeps nothing for a run that is not, or no longer, in the journal."""
        with self._database.writing() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO entries SELECT ?, 'page copies', ?, ?, NULL FROM runs WHERE id = ?",
                [
                    (self._owner, f"{run} {url}", json.dumps(page, ensure_ascii=False), run)
                    for url, page in pages.items()
                ],
            )

    def get(self, run: str, url: str) -> Any:
        """That run's copy, or else the latest of another's: a follow-up or a revision cites what it never read."""
        with self._database.reading() as connection:
            row = connection.execute(
                f"""SELECT value FROM entries WHERE rowid = (SELECT rowid FROM entries
                WHERE {OF_OWNER} AND substr(key, instr(key, ' ') + 1) = ? ORDER BY key = ? DESC, rowid DESC)""",
                (self._owner, url, f"{run} {url}"),
            ).fetchone()
        return json.loads(row["value"]) if row else None

    def remove(self, run: str) -> None:
        with self._database.writing() as connection:
            connection.execute(f"DELETE FROM entries WHERE {OF_OWNER} AND instr(key, ?) = 1", (self._owner, f"{run} "))
