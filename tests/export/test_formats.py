import io
import random
import re
import subprocess
import sys

import docx
import pypdfium2
import pytest
from homes import pdf_text
from lxml import html

from assistant.export.files import FORMATS, export, file_name
from assistant.export.html import body_html
from assistant.export.pdf import to_pdf
from assistant.language.text import tidy
from assistant.report.document import Bullets, Heading, Paragraph, Report, Span, Table
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.types import Claim, Credibility, Factor, Quote, Source
from assistant.settings import load_settings


def test_any_text_stays_text_through_markdown():
    chance = random.Random(5)
    pieces = [
        *"*_`[]()<>#|\\&!~=-+.:1 a汉",
        "<script>",
        "&amp;",
        "1. ",
        "![x](http://a.example/x)",
        "<img src=x>",
        "---",
        "[1]: /x",
    ]
    for _ in range(300):
        text = tidy("".join(chance.choices(pieces, k=chance.randrange(1, 8)))) or "x"
        spans = [Span(text)]
        claimed = Paragraph([Span(text, Claim(text=text, verdict="unchecked"))])
        blocks = [Heading(text), Paragraph(spans), claimed, Bullets([spans]), Table([spans * 2, spans])]
        tree = html.fromstring(f"<div>{body_html(Report('', '', 'en', None, blocks, ''))}</div>")
        assert [node.text_content() for node in tree.xpath("//h2|//p|//li|//th|//td")] == [text] * 7 + [""]


@pytest.fixture
def awkward():
    """A run with hostile text, five scripts, a ragged table and a very long address."""
    text = "Heat <img src='http://127.0.0.1:1/x'> 热量 ねつ 열기 тепло حرارة {100%} is **rising**."
    source = Source(n=1, title=text, url="https://site.example/" + "x" * 300)
    factor = Factor(value=None, reason="")
    rating = Credibility(score=0.5, authority=factor, recency=factor, consistency=factor, rigour=factor)
    claim = Claim(text=text, verdict="contradicted", quotes=[Quote(source=1, text=text)])
    state = RunState("id", text, text, status="done", answer=claim, sources={1: source}, credibility={1: rating})
    state.apply(ev.Tabled(columns=["a", "b", "c" * 200], rows=[("short", [claim]), ("y" * 200, [None, claim, claim])]))
    return state


def test_awkward_content_stays_text_and_on_the_page_in_every_format(awkward):
    files = {ending: export(awkward, ending, load_settings({"appendix": True})) for ending in FORMATS}
    assert files["pdf"].warnings == []
    for page in pypdfium2.PdfDocument(files["pdf"].data):
        layer = page.get_textpage()
        assert max(layer.get_rect(n)[2] for n in range(layer.count_rects())) < page.get_width() - 50
    shown = {
        "pdf": "".join(pdf_text(files["pdf"].data)),
        "html": html.fromstring(files["html"].data.decode()).text_content(),
        "docx": "".join(paragraph.text for paragraph in docx.Document(io.BytesIO(files["docx"].data)).paragraphs),
    }
    assert all(part in text for text in shown.values() for part in ("<img", "**rising**", "тепло", "contradicted"))
    assert not re.search(rb"<(img|script|link)", files["html"].data + files["md"].data)
    assert rb"\textbraceleft{}100\%\textbraceright{}" in files["bib"].data


def test_a_missing_font_is_a_warning_that_names_a_package():
    [warning] = to_pdf("<p>\u0378</p>")[1]
    assert "noto" in warning.lower()


def test_the_pdf_fetches_nothing(serve):
    web = serve()
    assert to_pdf(f"<img src='{web.address}/a'><link rel=stylesheet href='{web.address}/b'>")[0].startswith(b"%PDF")
    assert web.requests == []


def test_without_pango_the_other_formats_work(brief, tmp_path):
    program = "import sys; sys.modules['weasyprint'] = None; from ui.cli import main; main()"
    command = [sys.executable, "-c", program, "export", brief[1].id, "-o"]
    assert "needs Pango" in subprocess.run([*command, tmp_path / "a.pdf"], capture_output=True, text=True).stderr
    assert subprocess.run([*command, tmp_path / "a.html"]).returncode == 0


@pytest.mark.parametrize(
    ("question", "name"), [("../a/b: c?", "a-b-c"), ("???", "report"), ("NUL", "report"), ("潮" * 99, "潮" * 40)]
)
def test_any_question_makes_a_file_name(question, name):
    assert file_name(question, "pdf") == f"{name}.pdf"
