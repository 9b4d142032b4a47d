"""Bytes to text."""

import chardet

from assistant.reading.document import Unreadable


def decode(data: bytes) -> str:
    """Text with Unix line ends."""
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if not encoding:
        raise Unreadable("is neither a known format nor text in a known encoding; if it is text, save it as UTF-8")
    return data.decode(encoding, errors="replace").replace("\r\n", "\n").replace("\r", "\n")
