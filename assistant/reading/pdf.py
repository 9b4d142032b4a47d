"""PDF files, by their text layer or, where a page has none, by OCR."""

import ctypes
import re
import threading
import unicodedata
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from assistant.language.text import tidy
from assistant.language.translation import Message
from assistant.reading import ocr
from assistant.reading.dates import stated_date
from assistant.reading.document import MAX_PAGES, Document, Unreadable
from assistant.reading.layout import Box, Line, merged, page_blocks

PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe.
LINE_END_HYPHENS = "\x02\ufffe"  # How PDFium reports them, with no line break after.
NO_REAL_TITLE = re.compile(r"(?i)untitled.*|microsoft \w+ - .*|.*\.(docx?|dvi|pdf|tex|indd|qxd)|\W*")
LIGATURES = re.compile("[\ufb00-\ufdff\ufe70-\ufefe\u2f00-\u2fdf]+")  # With Arabic forms and Kangxi radicals.


def read_pdf(data: bytes, use_ocr: bool) -> Document:
    with PDFIUM_LOCK:
        try:
            with closing(pdfium.PdfDocument(data)) as file:
                if len(file) > MAX_PAGES:
                    raise Unreadable(f"has {len(file):,} pages, over the limit of {MAX_PAGES:,}; split it")
                about = file.get_metadata_dict()
                read = [_read_page(page, use_ocr and ocr.is_installed()) for page in file]
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise Unreadable(Message("is locked with a password; save an unlocked copy and add that")) from error
            raise Unreadable("is a damaged PDF; download or export it again") from error
    scans = [number for number, lines in enumerate(read, 1) if lines is None]
    pages = [lines or [] for lines in read]
    if scans and not any(pages):
        raise Unreadable(f"is a scan; {ocr.HOW_TO_INSTALL}" if use_ocr else "is a scan")
    opening = [merged(line) for line in pages[0][:15]] if pages else []
    title = tidy(about.get("Title", ""))
    return Document(
        page_blocks(pages),
        _largest_text(opening) if NO_REAL_TITLE.fullmatch(title) else title,
        author=tidy(about.get("Author", "")) or None,
        published=stated_date(box.text for box in opening),  # The file's own dates say only when it was saved.
        notes=[f"has {len(scans)} scanned page(s) left unread, the first p. {scans[0]}; {ocr.HOW_TO_INSTALL}"]
        if scans
        else [],
    )


def _read_page(page: pdfium.PdfPage, use_ocr: bool) -> list[Line] | None:
    """None for a scan that could not be read."""
    with closing(page):
        lines = _text_lines(page)
        if sum(len(word.text) for line in lines for word in line) > 40 or not _is_mostly_picture(page):
            return lines
        return ocr.read_lines(page.render(scale=1800 / max(page.get_size())).to_pil()) if use_ocr else None


def _is_mostly_picture(page: pdfium.PdfPage) -> bool:
    bounds = (picture.get_bounds() for picture in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]))
    return sum((right - left) * (top - bottom) for left, bottom, right, top in bounds) > (
        0.3 * page.get_width() * page.get_height()
    )


def _text_lines(page: pdfium.PdfPage) -> list[Line]:
    width, height = page.get_size()
    lines: list[Line] = [[]]
    with closing(page.get_textpage()) as layer:
        codes = (raw.FPDFText_GetUnicode(layer.raw, index) for index in range(layer.count_chars()))
        text = "".join(chr(code) if code <= 0x10FFFF else " " for code in codes)
        first, last = raw.FS_RECTF(), raw.FS_RECTF()
        for match in re.finditer(f"\n|[^\\s{LINE_END_HYPHENS}]+[{LINE_END_HYPHENS}]?", text):
            if word := _spelling(match[0]):
                raw.FPDFText_GetLooseCharBox(layer.raw, match.start(), ctypes.byref(first))
                raw.FPDFText_GetLooseCharBox(layer.raw, match.end() - 1, ctypes.byref(last))
                edges = (min(first.left, last.left), max(first.right, last.right), height - first.top)
                lines[-1].append(Box(word, *(edge / width for edge in (*edges, first.top - first.bottom))))
            if match[0][-1] in "\n" + LINE_END_HYPHENS:
                lines.append([])
    return [line for line in lines if line]


def _spelling(word: str) -> str:
    if word.isascii() and word.isprintable():
        return word
    word = word.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    word = re.sub(f"[{LINE_END_HYPHENS}\u2010]|\u00ad$", "-", word)
    return tidy(LIGATURES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), word))


def _largest_text(opening: list[Box]) -> str:
    """A title is set clearly larger than what follows it."""
    sizes = sorted(box.height for box in opening)
    if not sizes or sizes[-1] < 1.2 * sizes[len(sizes) // 3]:
        return ""
    return " ".join(box.text for box in opening if box.height > 0.97 * sizes[-1])
