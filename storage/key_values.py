"""Small named stores of JSON values: settings, site ratings, cached pages."""

import json
import time
from collections.abc import Mapping
from typing import Any

from storage.database import Database


class KeyValueStore:
    def __init__(self, database: Database, owner: str, name: str) -> None:
        self._database = database
        self._scope = (owner, name)

    def get(self, key: str) -> Any:
        with self._database.reading() as connection:
            row = connection.execute(
                "SELECT value FROM entries WHERE owner = ? AND shelf = ? AND key = ? AND coalesce(expires > ?, 1)",
                (*self._scope, key, time.time()),
            ).fetchone()
        return json.loads(row["value"]) if row else None

    def everything(self) -> dict[str, Any]:
        with self._database.reading() as connection:
            rows = connection.execute("SELECT key, value FROM entries WHERE owner = ? AND shelf = ?", self._scope)
            return {row["key"]: json.loads(row["value"]) for row in rows}

    def put(self, values: Mapping[str, Any], lifetime: float | None = None) -> None:
        expires = time.time() + lifetime if lifetime else None
        with self._database.writing() as connection:
            connection.execute("DELETE FROM entries WHERE expires < ?", (time.time(),))
            connection.executemany(
                "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)",
                [(*self._scope, key, json.dumps(value), expires) for key, value in values.items()],
            )

    def remove(self, key: str | None = None) -> None:
        """Removes one entry, or all."""
        with self._database.writing() as connection:
            connection.execute(
                "DELETE FROM entries WHERE owner = ? AND shelf = ? AND key = coalesce(?, key)", (*self._scope, key)
            )
