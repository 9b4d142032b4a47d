import io
import random
import re
import subprocess
import sys

import docx
import pypdfium2
import pytest
from lxml import html
from scripted import ask, stock

from assistant.export.files import FORMATS, export, file_name
from assistant.export.html import body_html
from assistant.export.pdf import to_pdf
from assistant.export.record import record_of
from assistant.language.text import tidy
from assistant.report.document import Bullets, Heading, Paragraph, Report, Span, Table
from assistant.report.drafts import editable_text
from assistant.run import events as ev
from assistant.run.state import RunState
from assistant.run.types import Claim, Credibility, Factor, Options, Quote, Source
from assistant.service import jobs
from assistant.settings import load_settings

PLAN = ["Why was the tidal barrage built?", "How has the barrage affected birds?", "Who painted the Zorvan frescoes?"]
TOPIC = "What has the tidal barrage changed on Vellmoor?"
SAMPLE = {"sources": ["library"], "collections": ["sample"]}


def pdf_text(data):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]


@pytest.fixture
def brief(open_home):
    workspace = open_home(plan=PLAN[:2])
    return workspace, workspace.run(ask(workspace, TOPIC, depth="standard", **SAMPLE)["id"])


def test_a_deep_report_has_its_parts_and_a_typeset_pdf(open_home):
    workspace = open_home(plan=[*PLAN, "What is a second battery expected to do?"])
    record = ask(workspace, TOPIC, depth="deep", **SAMPLE)
    text, held = record["markdown"], [claim for claim in record["claims"] if claim["verdict"] == "supported"]
    assert [heading[:4] for heading in re.findall(r"^## (.*)", text, re.M)] == [
        "Summ",
        "1. B",
        "2. W",
        "3. M",
        "4. A",
        "5. C",
        "6. R",
    ]
    assert len({claim["text"] for claim in held}) == len(held) > 8
    assert all(round_["query"] in text for round_ in record["rounds"])
    assert PLAN[2] in text.partition("Open questions")[2]
    assert {claim["verdict"] for claim in record["claims"] if "Whales" in claim["text"]} == {"unsupported"}
    assert "(forecast)" in text
    cited = [source["n"] for source in record["sources"] if source["cited"]]
    assert list(dict.fromkeys(map(int, re.findall(r"\[(\d+)\]", text)))) == cited

    data = export(workspace.run(record["id"]), "pdf", load_settings({"paper": "letter", "appendix": True})).data
    file, pages = pypdfium2.PdfDocument(data), pdf_text(data)
    marks = {mark.get_title(): mark.get_dest().get_index() + 1 for mark in file.get_toc()}
    assert re.search(rf"6\. References[ .]+{marks['6. References']}\b", pages[0])
    assert "Appendix: quotations" in marks
    assert f"2 / {len(pages)}" in pages[1]
    assert file[0].get_size() == (612, 792)


def test_the_plan_waits_for_the_user_and_write_it_now_skips_the_rest(open_home):
    session = jobs.ask(open_home(plan=PLAN), TOPIC, Options(depth="deep", review_plan=True, **SAMPLE))

    assert session.work().awaits_review
    assert session.state.seconds_left is not None
    session.approve(["", "What does power cost now?", PLAN[1]])
    session.listener = lambda event: isinstance(event, ev.Read) and session.hurry.set()
    state = session.work()
    assert state.status == "done"
    assert [round_.query for round_ in state.rounds] == [TOPIC, "What does power cost now? Vellmoor"]
    assert state.written()


def test_a_section_on_the_point_goes_whole_to_its_own_sub_question(open_home):
    workspace = open_home(plan=["How has the barrage affected fishing?", PLAN[1]])
    state = workspace.run(ask(workspace, TOPIC, depth="standard", **SAMPLE)["id"])
    places = [{claim.quotes[0].place for claim in section.paragraphs[0]} for section in state.sections[1:]]
    assert (places[0] - {"Fish"}, places[1]) == ({"Fishing"}, {"Birds"})
    assert "The sources cover: " in workspace.models.model.prompts[0].request


def test_a_plan_that_will_go_to_the_web_is_made_without_private_text(open_home, serve):
    serve()
    stock(
        workspace := open_home(plan=["Who leads the merger?"]),
        {"Merger": "The merger is led by the treasurer because of a secret debt."},
    )
    for sources, is_shown in ((["web", "library"], False), (["library"], True)):
        workspace.models.model.prompts.clear()
        ask(workspace, "Who leads the merger, and why?", depth="standard", sources=sources)
        assert ("secret debt" in workspace.models.model.prompts[0].request) == is_shown


def test_a_comparison_gets_a_table_of_cited_cells(open_home):
    table = ["Arlo Tower; Brey Tower", "height; cost", "41 metres", "28 metres"]
    workspace = open_home(plan=["How tall is Arlo Tower?"], table=table)
    stock(
        workspace,
        {"Arlo Tower": "Arlo Tower has a height of 41 metres.", "Brey Tower": "Brey Tower has a height of 28 metres."},
    )
    text = ask(workspace, "Compare Arlo Tower and Brey Tower", depth="standard")["markdown"]
    assert "| height | 41 metres [1] | 28 metres [2] |" in text
    assert "| cost" not in text


def test_excluding_a_source_writes_a_copy_without_it(brief):
    workspace, original = brief
    n = original.written()[0].sources[0]
    revised = jobs.without_source(workspace, workspace.events(original.id), n).work()
    assert revised.status == "done"
    assert all(n not in claim.sources for claim in [revised.answer, *revised.written()])
    assert record_of(workspace.run(original.id)) == record_of(original)


def test_edits_are_checked_again_and_the_rest_keeps_its_verdicts(brief):
    workspace, original = brief
    text = (
        editable_text(original) + "\n\n## Mine\n\nSkarrow Light was first lit in 1887. The barrage is made of cheese."
    )
    edited = jobs.with_edits(workspace, workspace.events(original.id), text).work()
    *kept, true, false = edited.written()
    assert (kept, edited.answer) == (original.written(), original.answer)
    assert (true.verdict, false.holds) == ("supported", False)
    assert "Edited by the user" in record_of(edited)["markdown"]


def test_a_follow_up_is_restated_and_reuses_the_evidence(open_home):
    restated = "How high is the Arlo Dam?"
    stock(
        workspace := open_home(queries=[restated], answer="88 metres", restated=restated),
        {"Arlo Dam": "The Arlo Dam is 88 metres high."},
    )
    first = workspace.run(ask(workspace, "Which dam is 88 metres high?")["id"])
    workspace.library.delete(collection=workspace.library.catalogue.collection("documents"))
    state = jobs.ask(workspace, "And how high is it?", Options(follows=first.id), [first]).work()
    assert (state.question, state.answer.verdict) == (restated, "supported")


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
    state.table = ev.Tabled(columns=["a", "b", "c" * 200], rows=[("short", [claim]), ("y" * 200, [None, claim, claim])])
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
