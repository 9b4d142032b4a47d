"""PDF through WeasyPrint, which is allowed to fetch nothing."""

import contextlib
import io
import logging
import re
import threading
from types import ModuleType

import regex

from assistant.errors import LeadlineError
from assistant.system import install_line, reveal_pango

CJK = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\u3000-\u303f\uff00-\uffef]")
_RENDERING = threading.Lock()  # Missing glyphs are reported through a logger that all threads share.


class _MissingGlyphs(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.characters: dict[str, None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if ".notdef" in (message := record.getMessage()):
            self.characters |= dict.fromkeys(chr(int(code, 16)) for code in re.findall(r"U\+([0-9A-F]+)", message))


def load_weasyprint() -> ModuleType:
    reveal_pango()
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # It prints a banner when Pango is missing.
            import weasyprint
    except (OSError, ImportError) as error:
        raise LeadlineError(
            f"PDF export needs Pango, which is missing; the other formats work without it. Run: {install_line('pango')}"
        ) from error
    return weasyprint


def to_pdf(html: str) -> tuple[bytes, list[str]]:
    """The file, and a warning for each font that it lacks."""
    weasyprint = load_weasyprint()
    missing, logger = _MissingGlyphs(), logging.getLogger("weasyprint")
    with _RENDERING:
        logger.addHandler(missing)
        try:
            fetch_nothing = weasyprint.urls.URLFetcher(allowed_protocols=set())
            data = weasyprint.HTML(string=html, url_fetcher=fetch_nothing).write_pdf()
        finally:
            logger.removeHandler(missing)
    by_font: dict[str, str] = {}
    for character in missing.characters:
        font = "cjk-font" if CJK.match(character) else "emoji-font" if ord(character) > 0x1F000 else "fonts"
        by_font[font] = by_font.get(font, "") + character
    return data, [
        f"The PDF shows boxes for characters such as {characters[:3]}: no font has them. Run: {install_line(font)}"
        for font, characters in by_font.items()
    ]
