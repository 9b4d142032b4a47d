"""Tells a format by its content, helped by its name, and hands it to its reader."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from zipfile import BadZipFile, ZipFile

from lxml import etree

from assistant.errors import LeadlineError
from assistant.language.translation import Message
from assistant.reading import plain, tables, webpage
from assistant.reading.decoding import decode
from assistant.reading.document import MAX_BYTES, MAX_CHARACTERS, MAX_UNPACKED_BYTES, Document, Unreadable

PICTURE_ENDINGS = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp"}
PACKED_ENDINGS = {".pdf", ".docx", ".pptx", ".xlsx", ".epub"}
TEXT_ENDINGS = {
    ".txt",
    ".text",
    ".rst",
    ".md",
    ".markdown",
    ".csv",
    ".tsv",
    ".jsonl",
    ".ndjson",
    ".html",
    ".htm",
    ".xhtml",
}
OLD_OFFICE_ENDINGS = {".doc", ".xls", ".ppt"}  # Refused with advice, not passed over in silence.
ENDINGS = PICTURE_ENDINGS | PACKED_ENDINGS | TEXT_ENDINGS

PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|II\*\x00|MM\x00\*|RIFF....WEBP", re.S)
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
HTML = re.compile(r"(?is)\s*(<\?xml[^>]*>\s*|<!--.{0,500}?-->\s*){0,5}<(!doctype html|html|head|body)\b")
TEXT_KEY = re.compile(r'(?i)"text"\s*:')


def is_worth_reading(path: Path) -> bool:
    """Whether a file met in a folder is a document: by its ending, or a PDF that lost its own."""
    if path.suffix.lower() in ENDINGS | OLD_OFFICE_ENDINGS or not path.is_file():
        return path.is_file()
    try:
        with path.open("rb") as file:
            return file.read(5) == b"%PDF-"
    except OSError:
        return True  # Reading it will say what is wrong.


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Makes a whole sentence of why a file cannot be read."""
    try:
        yield
    except Unreadable as error:
        raise LeadlineError(Message("{} {}.", path.name, error)) from error


def file_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise Unreadable("is not a file" if path.exists() else Message("does not exist"))
        if (size := path.stat().st_size) > MAX_BYTES:
            raise Unreadable(f"is {size / 1e6:,.0f} MB, over the limit of {MAX_BYTES / 1e6:,.0f} MB; split it")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be opened ({error.strerror})") from error


def read(data: bytes, name: str, url: str = "", use_ocr: bool = True) -> list[Document]:
    """The documents in a file or a download. Raises Unreadable if there is no text to be had."""
    ending = PurePath(name).suffix.lower()
    if not data.strip():
        raise Unreadable(Message("is empty"))
    if data.startswith(b"%PDF-") or (ending not in TEXT_ENDINGS and b"%PDF-" in data[:1024]):
        from assistant.reading.pdf import read_pdf

        documents = [read_pdf(data, use_ocr)]
    elif data.startswith(b"PK\x03\x04"):
        documents = [_read_archive(data)]
    elif data.startswith(OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Unreadable(Message("is locked with a password; save an unlocked copy and add that"))
        raise Unreadable(Message("is in the old Office format; save it as DOCX, XLSX or PPTX"))
    elif PICTURE.match(data):
        from assistant.reading.ocr import read_picture

        if not use_ocr:
            raise Unreadable("is a picture")
        documents = [read_picture(data)]
    else:
        documents = _read_decoded(decode(data), ending, url)
    lengths = [len(block.text.strip()) for document in documents for block in document.blocks]
    if not any(lengths):
        raise Unreadable(Message("holds no text"))
    if max(sum(len(block.text) for block in document.blocks) for document in documents) > MAX_CHARACTERS:
        raise Unreadable(f"holds more than {MAX_CHARACTERS:,} characters; split it")
    return documents


def _read_decoded(text: str, ending: str, url: str) -> list[Document]:
    if ending in (".html", ".htm", ".xhtml") or HTML.match(text):
        return [webpage.read_html(text, url)]
    if ending in (".jsonl", ".ndjson") or _opens_with_a_record(text):
        return plain.read_jsonl(text)
    if ending in (".csv", ".tsv"):
        return [tables.read_csv(text)]
    if ending in (".md", ".markdown"):
        return [plain.read_markdown(text)]
    document = plain.read_text(text)
    if ending in PACKED_ENDINGS | PICTURE_ENDINGS and len(text) < 200:
        raise Unreadable(f"is damaged: its content is not {ending[1:].upper()}")
    return [document]


def _opens_with_a_record(text: str) -> bool:
    line = text.lstrip().partition("\n")[0].rstrip()
    return line.startswith("{") and line.endswith("}") and bool(TEXT_KEY.search(line))


def _read_archive(data: bytes) -> Document:
    from docx.opc.exceptions import OpcError
    from pptx.exc import PythonPptxError

    from assistant.reading import epub, office

    damage = (
        BadZipFile,
        zlib.error,
        EOFError,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
        OSError,
        SyntaxError,
    )
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Unreadable(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:,.0f} MB")
            if any(entry.flag_bits & 1 for entry in archive.infolist()):
                raise Unreadable(Message("is locked with a password; save an unlocked copy and add that"))
            folders = {name.partition("/")[0] for name in archive.namelist()}
            for folder, reader in {"word": office.read_docx, "ppt": office.read_pptx, "xl": office.read_xlsx}.items():
                if folder in folders:
                    return reader(data)
            if "META-INF/container.xml" in archive.namelist():
                return epub.read_epub(archive)
    except (*damage, NotImplementedError, etree.Error, OpcError, PythonPptxError) as error:
        raise Unreadable(Message("is damaged; download or export it again")) from error
    raise Unreadable("is a zip archive, but not DOCX, PPTX, XLSX or EPUB; unpack it and add the folder")


def json_lines(file: Path) -> list[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    with naming(file):
        text = decode(file_bytes(file))
    if not text.strip():
        raise LeadlineError(f"{file.name} is empty. Put one JSON object on each line.")
    return [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
