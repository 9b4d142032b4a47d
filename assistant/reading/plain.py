"""Text, Markdown and JSON Lines."""

import json
import re
from typing import Any

import yaml
from markdown_it import MarkdownIt

from assistant.language.text import is_whole_sentence, join_lines, shorten, tidy
from assistant.reading.dates import opening_date, parse_date, stated_date
from assistant.reading.document import Block, Document, Unreadable, fenced
from assistant.reading.markup import html_blocks
from assistant.reading.webpage import parse_html

FRONT_MATTER = re.compile(r"(?s)---[ \t]*\n(?=\n*+(?:#[^\n]*\n++)*+[^\n:]{1,80}:\s)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)")
LONGEST_FRONT_MATTER = 20_000  # Characters. The YAML reader is slow.
STATED = ("title", "author", "authors", "published", "date")
OPENING_FENCE = re.compile(r"(`{3,}) ?[\w+#-]*")
LIST_ITEM = re.compile(r"\s*([-*•]|\d+[.)])\s")


def paragraphs(text: str) -> list[Block]:
    """The prose of a plain text."""
    return [block for block in text_blocks(text) if block.code is None]


def text_blocks(text: str) -> list[Block]:
    """Paragraphs, and code that is fenced as in Markdown. Indentation alone means too many things in plain text."""
    lines = text.split("\n")
    blocks: list[Block] = []
    start, opening, fence = 0, 0, ""
    for n, line in enumerate(lines):
        if not fence and (match := OPENING_FENCE.fullmatch(line.strip())):
            opening, fence = n, match[1]
        elif fence and line.strip() == fence:
            margin = lines[opening].partition("`")[0]
            code = "\n".join(line.removeprefix(margin) for line in lines[opening + 1 : n])
            blocks += [*_unwrapped("\n".join(lines[start:opening])), Block(fenced(code))]
            start, fence = n + 1, ""
    return [block for block in blocks + _unwrapped("\n".join(lines[start:])) if block.text]


def _unwrapped(text: str) -> list[Block]:
    """Joins lines that were wrapped to a width; a short line or a list item stays apart."""
    blocks = []
    for chunk in re.split(r"\n\s*\n", text):
        lines = chunk.strip().split("\n")
        width = max(map(len, lines))
        joined: list[str] = []
        for line, following in zip(lines, [*lines[1:], ""], strict=True):
            joined.append(line)
            wrapped = following.lstrip()[:1].islower() or (
                30 <= width <= 120 and len(line) > 0.75 * width and not is_whole_sentence(line.rstrip())
            )
            if not following or not wrapped or LIST_ITEM.match(following):
                blocks.append(Block(join_lines(joined)))
                joined = []
    return blocks


def read_text(text: str) -> Document:
    return Document(text_blocks(text), published=stated_date(text.strip().split("\n", 8)[:8]))


def read_markdown(text: str) -> Document:
    stated: dict[str, str] = {}
    notes = []
    text = text.lstrip("\n")
    if match := FRONT_MATTER.match(text[:LONGEST_FRONT_MATTER]):
        try:
            stated, text = _front_matter(match[1]), text[match.end() :]
        except (yaml.YAMLError, RecursionError):
            notes = [
                "has front matter that is not valid YAML, and was read as text; quote any value that holds a colon"
            ]
    rendered = MarkdownIt().enable("table").render(text)
    tree = parse_html(f"<body>{rendered}</body>")
    heading = tree.find(".//h1")
    title = stated.get("title") or ("" if heading is None else tidy(heading.text_content()))
    document = Document(
        html_blocks(tree.body), title, author=stated.get("author") or stated.get("authors"), notes=notes
    )
    if spelling := stated.get("published") or stated.get("date"):
        _set_date(document, spelling, "")
    else:
        document.published = opening_date(document.blocks)
    return document


def _front_matter(text: str) -> dict[str, str]:
    stated = yaml.load(text, yaml.BaseLoader)  # Which leaves dates, numbers and "no" as they were written.
    if not isinstance(stated, dict):
        raise yaml.YAMLError
    return {key.lower(): _names(value) for key, value in stated.items() if key.lower() in STATED}


def _names(value: object) -> str:
    """A text, or a list of texts or of records with a name, as one line."""
    items = (
        item.get("name") if isinstance(item, dict) else item for item in (value if isinstance(value, list) else [value])
    )
    return "; ".join(dict.fromkeys(filter(None, (tidy(item[:1000]) for item in items if isinstance(item, str)))))


def read_jsonl(text: str) -> list[Document]:
    """One document a line. A bad line becomes a note on an empty document, so that the others still go in."""
    documents = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                documents.append(_jsonl_document(json_record(line), number))
            except ValueError as error:
                documents.append(Document([], notes=[f"has a line that was skipped: line {number} {error}"]))
    if documents and not any(document.blocks for document in documents):
        raise Unreadable(documents[0].notes[0].replace("a line that was skipped", "no usable line"))
    return documents


def json_record(line: str) -> dict[str, Any]:
    """A JSON object with its keys in lower case. Raises ValueError with words that follow "line N"."""
    try:
        record = json.loads(line.removeprefix("\ufeff"), strict=False)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError("is not valid JSON") from error
    if not isinstance(record, dict):
        raise ValueError("is not a JSON object")
    return {key.strip().lower(): value for key, value in record.items()}


def text_field(record: dict[str, Any], key: str) -> str:
    value = record.get(key)
    if not isinstance(value, str) or not tidy(value):
        raise ValueError(f'has no "{key}" with text in it')
    return value


def _jsonl_document(record: dict[str, Any], number: int) -> Document:
    blocks = text_blocks(text_field(record, "text").replace("\r\n", "\n"))
    document = Document(blocks, tidy(str(record.get("title") or "")), tidy(str(record.get("url") or "")))
    document.author = _names(record.get("author") or record.get("authors")) or None
    if spelling := str(record.get("published") or "").strip():
        _set_date(document, spelling, f" on line {number}")
    return document


def _set_date(document: Document, spelling: str, where: str) -> None:
    try:
        document.published = parse_date(spelling)
    except ValueError as error:
        document.notes.append(
            f"has a date{where} that was left out: in “{shorten(tidy(spelling), 80)}”, {error}; write it as YYYY-MM-DD"
        )
