"""Fills in the library's vectors behind the user's back, while its documents can already be found by keyword."""

import threading
from collections.abc import Callable

from assistant.errors import LeadlineError, describe
from assistant.language.translation import Message
from assistant.models.cache import Progress

ONE_AT_A_TIME = threading.Lock()  # Among all the libraries of this process.


class Indexer:
    def __init__(self, index: Callable[[Progress], None]) -> None:
        self._index = index
        self._is_wanted = False
        self.doing: tuple[str, float | None] | None = None
        self.error = ""

    def wake(self) -> None:
        self.doing = self.doing or (Message("Indexing by meaning"), None)
        if not self._is_wanted:
            self._is_wanted = True
            threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        with ONE_AT_A_TIME:
            self._is_wanted, self.error = False, ""
            try:
                self._index(self._report)
            except LeadlineError as error:
                self.error = str(error)
            except OSError as error:
                self.error = describe(error)
            finally:
                if not self._is_wanted:
                    self.doing = None

    def _report(self, text: str, fraction: float | None) -> None:
        self.doing = (text, fraction)
