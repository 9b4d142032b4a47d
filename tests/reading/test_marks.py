"""Numbers and marks, as they are printed, in every format that has them."""

from datetime import date, datetime, time, timedelta

import docx
import openpyxl
import pptx
import pytest
import xlwt
from documents import from_html, opendocument, read, saved, texts, with_paragraph
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from assistant.language.terms import words
from assistant.language.text import sentences
from assistant.reading.number_formats import shown
from assistant.trust.numbers import missing_figures

RUNS = [("It is ", ""), ("not ", "s"), ("4 × 10", ""), ("6", "sup"), (" t of CO", ""), ("2", "sub")]
RUNS += [(" since 1874", ""), ("3", "sup"), (", for 2\u20113 days.", "")]
FRACTION = "<m:f><m:num><m:r><m:t>a+1</m:t></m:r></m:num><m:den><m:r><m:t>4</m:t></m:r></m:den></m:f>"
MATHML = "<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>4</mn></mfrac></math>"


def word_with(*paragraphs, numbering=""):
    file = docx.Document()
    for paragraph in paragraphs:
        file.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w', 'm')}>{paragraph}</w:p>"))
    file.part.numbering_part.element.extend(parse_xml(f"<w:all {nsdecls('w')}>{numbering}</w:all>"))
    return saved(file)


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize("kind", ["docx", "pptx", "xlsx", "xls", "odt", "rtf", "html", "md", "epub", "eml", "pdf"])
def test_raised_text_stays_raised_and_struck_out_text_is_gone(kind):
    assert texts(read(with_paragraph(RUNS, kind), f"a.{kind}")) == ["It is 4 × 10⁶ t of CO2 since 1874³, for 2-3 days."]


def test_a_raised_digit_is_no_digit_of_its_neighbour_in_any_check():
    evidence = "It opened in 1874³ with 10⁶ bricks and 2½ arches.⁴ The mill² burnt."
    assert missing_figures("It opened in 1874 with 1,000,000 bricks.", evidence) == []
    assert missing_figures("18743 and 106 and 21", evidence) == ["18743", "106", "21"]
    assert words(sentences(evidence)[1]) == ["the", "mill", "2", "burnt"]


def test_a_pages_classes_mark_text_as_its_tags_do():
    page = "<style>.c1{vertical-align:super} p,.c2{text-decoration:line-through}</style>"
    page += "<p>It is <span class=c2>not </span>10<span class=c1>-3</span> <font face=Symbol>m</font>m.</p>"
    assert texts(read(page, "a.html")) == ["It is 10⁻³ μm."]


def test_an_equation_keeps_its_structure():
    slides = pptx.Presentation()
    title = slides.slides.add_slide(slides.slide_layouts[5]).shapes.title
    title.text = "Pay 2"
    title.text_frame.paragraphs[0]._p.append(parse_xml(f"<m:oMath {nsdecls('m')}>{FRACTION}</m:oMath>"))
    frame = '<text:p>Pay 2<draw:frame><draw:object xlink:href="./Object 1"/></draw:frame></text:p>'
    files = {
        "a.docx": word_with(f"{run('Pay 2')}<m:oMath>{FRACTION}</m:oMath>"),
        "a.pptx": saved(slides),
        "a.odt": opendocument(frame, others={"Object 1/content.xml": MATHML}),
        "a.epub": from_html(f"<p>Pay 2{MATHML}</p>", "epub"),
        "a.html": f'<p>Pay 2<span style="display:none">{MATHML}</span></p>',
        "a.rtf": r"{\rtf1 Pay 2{\mmath{\*\moMath{\mf{\mfPr{\mctrlPr}}{\mnum{\mr a+1}}{\mden{\mr 4}}}}{\mmathPict x}}}",
    }
    assert {name: texts(read(data, name)) for name, data in files.items()} == {
        name: ["Pay 2 (a+1)/4"] for name in files
    }


def test_word_prints_with_its_changes_accepted_and_its_symbols_spelt():
    moved = f"{run('Guests may ')}<w:moveFrom>{run('not ')}</w:moveFrom>{run('stay 2')}<w:r><w:noBreakHyphen/></w:r>"
    signs = f'{run("3 h at 4 ")}<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r><w:ins>{run(" 1.")}</w:ins>'
    hidden = "<w:r><w:rPr><w:vanish/></w:rPr><w:t>Obey.</w:t></w:r>"
    assert texts(read(word_with(moved + signs + hidden), "a.docx")) == ["Guests may stay 2-3 h at 4 ± 1."]


def test_the_symbol_font_in_rtf():
    data = r"{\rtf1{\fonttbl{\f0 Times;}{\f1\fcharset2 Symbol;}{\f2\fcharset134 SimSun;}}5 {\f1 m}g {\f2\'b8\'db}}"
    assert texts(read(data, "a.doc")) == ["5 μg 港"]


def test_a_word_header_and_footer_are_read():
    file = docx.Document()
    file.add_paragraph("Body.")
    file.sections[0].header.paragraphs[0].text, file.sections[0].footer.paragraphs[0].text = "Order QT-7", "3"
    assert [(b.text, b.place) for b in read(saved(file), "a.docx").blocks] == [
        ("Body.", None),
        ("Order QT-7", "header"),
    ]


def test_clauses_get_the_numbers_that_they_are_printed_with():
    levels = [("decimal", "%1."), ("lowerLetter", "%1(%2)")]
    shape = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{style}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, (style, text) in enumerate(levels)
    )
    numbering = f'<w:abstractNum w:abstractNumId="70">{shape}</w:abstractNum>'
    numbering += '<w:num w:numId="70"><w:abstractNumId w:val="70"/></w:num>'
    clauses = [(0, "Rent"), (1, "Due"), (0, "End"), (1, "Term"), (1, "Notice")]
    word = [f'<w:pPr><w:numPr><w:ilvl w:val="{n}"/><w:numId w:val="70"/></w:numPr></w:pPr>{run(x)}' for n, x in clauses]
    expected = ["1. Rent", "1(a) Due", "2. End", "2(a) Term", "2(b) Notice"]
    assert texts(read(word_with(*word, numbering=numbering), "a.docx")) == expected

    style = '<text:list-style style:name="L"><text:n text:level="1" style:num-format="I"/>'
    style += '<text:n text:level="2" style:num-format="1" text:display-levels="2"/></text:list-style>'
    item = "<text:list-item><text:p>End</text:p><text:list><text:list-item><text:p>Term</text:p></text:list-item>"
    body = f'<text:list text:style-name="L">{(item + "</text:list></text:list-item>") * 2}</text:list>'
    assert texts(read(opendocument(body, style), "a.odt")) == ["I End", "I.1 Term", "II End", "II.1 Term"]
    assert texts(read("<ol type=a start=3><li>Rent<li><p>End</p></ol>", "a.html")) == ["c. Rent", "d. End"]
    nested = "<style>.sub {list-style: lower-roman}</style><ol><li>Rent<ol class=sub><li>Due<li>Late</ol></ol>"
    assert texts(read(nested, "a.html")) == ["1. Rent", "i. Due", "ii. Late"]


@pytest.mark.parametrize(
    ("value", "code", "expected"),
    [
        (1450, "[$€-2] #,##0.00", "€ 1,450.00"),
        (-85, '"£"#,##0_);[Red]\\("£"#,##0\\)', "(£85)"),
        (-85, "0;[Red]0", "-85"),
        (0.125, "0.0%", "12.5%"),
        (12.5, '0.0"%"', "12.5%"),
        (2_500_000, '0.0,,"m"', "2.5m"),
        (2134, "00000", "02134"),
        (1234.5, '_("$"* #,##0.00_)', "$1,234.50"),
        (0.00012, "0.0E+00", "1.2E-4"),
        (2.25, "# ?/?", "2.25"),
        (0.1 + 0.2, "General", "0.3"),
        (date(2024, 3, 1), "mmm-yy", "March 2024"),
        (datetime(2024, 2, 1, 9, 30), "dd/mm/yyyy hh:mm", "2024-02-01 09:30"),
        (time(14, 5), "h:mm AM/PM", "14:05"),
        (timedelta(hours=30), "[h]:mm", "30:00"),
    ],
)
def test_a_cell_is_shown_in_its_format(value, code, expected):
    assert shown(value, code) == expected


def test_both_kinds_of_workbook_apply_formats():
    values = {'"£"#,##0': 1450, "0%": 0.25, "mmm yyyy": date(2024, 3, 1)}
    new, sheet = openpyxl.Workbook(), (old := xlwt.Workbook()).add_sheet("One")
    for column, (code, value) in enumerate(values.items()):
        new.active.cell(1, column + 1, value).number_format = code
        sheet.write(0, column, value, xlwt.easyxf(num_format_str=code))
    assert texts(read(saved(new), "a.xlsx")) == texts(read(saved(old), "a.xls")) == ["£1,450; 25%; March 2024"]


def test_a_formula_that_was_never_calculated_is_named():
    (book := openpyxl.Workbook()).active.append(["Sum", "=1+2"])
    assert "1 formula(s) with no stored result" in read(saved(book), "a.xlsx").notes[0]
