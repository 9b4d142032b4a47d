import random

import pypdfium2
import pytest
from documents import pdf, read, saved, texts

from assistant.reading.document import table_in
from assistant.reading.layout.boxes import Box, Page
from assistant.reading.layout.pages import page_blocks

SENTENCES = [
    f"The survey of berth {n} found that the northern footing had shifted a little since then." for n in range(24)
]
PROSE = " ".join(SENTENCES)
SMALL_PAGE = "@page { size: 15cm 9cm; margin: 1cm }"


def drawn(content, annotations=""):
    """A page from its operators, for what no layout engine makes."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[{'5 0 R' * bool(annotations)}]>>>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources{font}/Contents 4 0 R/Annots[5 0 R]>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        f"<</Type/Annot{annotations}>>",
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>".encode()


def at(x, y, text):
    return f"BT /F 10 Tf {x} {y} Td ({text}) Tj ET\n"


def wrapped(text, length):
    words = text.split()
    return [" ".join(words[n : n + length]) for n in range(0, len(words), length)]


def test_three_columns_that_were_drawn_line_by_line():
    lines = wrapped(" ".join(SENTENCES[:9]), 6)
    third = -(-len(lines) // 3)
    places = sorted((n % third, n // third, line) for n, line in enumerate(lines))
    data = drawn("".join(at(30 + 185 * column, 780 - 12 * row, line) for row, column, line in places))
    assert " ".join(texts(read(data, "a.pdf"))) == " ".join(SENTENCES[:9])


@pytest.mark.parametrize("turn", ["0 1 -1 0 595 0", "0 -1 1 0 0 842", "-1 0 0 -1 595 842"])
@pytest.mark.parametrize("shown_at", [0, 90])
def test_a_rotated_page(turn, shown_at):
    lines = "".join(at(50, 500 - 12 * n, line) for n, line in enumerate(wrapped(PROSE, 14)))
    file = pypdfium2.PdfDocument(drawn(f"{turn} cm\n{lines}"))
    file[0].set_rotation(shown_at)
    assert texts(read(saved(file), "a.pdf")) == [PROSE]


@pytest.mark.parametrize(("x", "every"), [(30, 1), (550, 1), (30, 5)])
def test_line_numbers_are_no_part_of_the_text(x, every):
    lines = enumerate(wrapped(PROSE, 14), 1)
    content = "".join(at(x, 780 - 20 * n, n) * (n % every == 0) + at(70, 780 - 20 * n, line) for n, line in lines)
    assert " ".join(texts(read(drawn(content), "a.pdf"))) == PROSE


def test_a_sentence_goes_on_past_a_footnote():
    note = "<span style='float: footnote; font-size: 7pt'>See the minutes</span>"
    document = read(pdf(f"<p>Divers came.{note} {PROSE}</p>", SMALL_PAGE), "a.pdf")
    body = [block for block in document.blocks if "minutes" not in block.text]
    assert all(any(sentence in block.text for block in body) for sentence in SENTENCES)
    assert [block.page for block in document.blocks if "minutes" in block.text] == [1]


def test_a_filled_form_and_a_word_struck_out_by_a_reviewer():
    field = "/Subtype/Widget/FT/Tx/T(sum)/V(4,750)/Rect[150 695 300 712]"
    assert texts(read(drawn(at(50, 700, "Amount requested:"), field), "a.pdf")) == ["Amount requested: 4,750"]
    stroke = "/Subtype/StrikeOut/Rect[68 698 83 708]"
    assert texts(read(drawn(at(50, 700, "It is not refundable."), stroke), "a.pdf")) == ["It is refundable."]


@pytest.mark.parametrize(
    ("recorded", "title"), [("Slide deck v2", "Pear Harvest"), ("The pear harvest", "The pear harvest")]
)
def test_a_printed_title_outranks_one_that_is_not_on_the_page(recorded, title):
    assert read(pdf(f"<title>{recorded}</title><h1>Pear Harvest</h1><p>{PROSE}"), "a.pdf").title == title


@pytest.mark.parametrize("group", ["thead", "tbody"])
@pytest.mark.parametrize("css", ["", "table { border-collapse: collapse } td, th { border: 0.5pt solid }"])
def test_a_table_across_pages_keeps_its_headings_its_title_and_its_scale(group, css):
    rows = "".join(f"<tr><td>Berth {chr(65 + n)}<td>{100 + n}<td>{'' if n % 5 == 2 else 200 + n}" for n in range(24))
    html = f"<h3>Dredging costs (in millions)</h3><table><{group}><tr><th><th>2023<th>2024</{group}>{rows}</table>"
    passages = [passage for passage in read(pdf(html, SMALL_PAGE + css), "a.pdf").passages() if table_in(passage.text)]
    assert {table_in(passage.text)[0] for passage in passages} == {"Dredging costs (in millions)"}
    assert passages[-1].page > 1
    assert [row for passage in passages for row in table_in(passage.text)[1]] == [
        f"Berth {chr(65 + n)}; 2023: {100 + n}" + f"; 2024: {200 + n}" * (n % 5 != 2) for n in range(24)
    ]


def test_a_table_of_words_with_wrapped_cells():
    rows = [("Risk", "Owner", "Action"), ("Flood", "Harbour board", "Raise the quay wall and move the stores uphill")]
    rows += [("Fire", "Town", "Fit alarms"), ("Theft", "Police", "Lock the gates")]
    html = "".join("<tr>" + "".join(f"<{'td' if n else 'th'}>{cell}" for cell in row) for n, row in enumerate(rows))
    css = "table { width: 11cm } td { padding: 4pt 9pt; vertical-align: top }"
    css += "th { text-align: left } td + td + td { width: 4cm }"
    expected = ["Risk: {}; Owner: {}; Action: {}".format(*row) for row in rows[1:]]
    assert texts(read(pdf(f"<table>{html}</table>", css), "a.pdf")) == expected


def test_lists_and_justified_prose_are_no_tables():
    html = "<ol>" + "".join(f"<li>{sentence}" for sentence in SENTENCES[:4]) + f"</ol><p>{PROSE}</p>"
    html += "".join(f"<div><span style='margin-right: 1cm'>2.{n}</span>Rent falls due.</div>" for n in range(1, 5))
    document = read(pdf(html, "p { text-align: justify; width: 5cm }"), "a.pdf")
    assert {block.table for block in document.blocks} == {None}


def test_any_aligned_table_keeps_each_figure_under_its_own_heading():
    chance = random.Random(9)
    for _ in range(150):
        years, flush = [str(2024 - n) for n in range(chance.randint(2, 6))], chance.choice([0, 0.5, 1])
        rows = [
            [f"{chance.randrange(10 ** chance.randint(1, 6)):,}" for _ in years] for _ in range(chance.randint(3, 8))
        ]
        for row in rows[1:]:
            row[chance.randrange(len(years))] = chance.choice(["", "—", "(7)"])
        lines, pitch = [], chance.uniform(0.018, 0.04)
        for n, row in enumerate([years, *rows]):
            cells = [(text, 0.35 + 0.1 * k - flush * 0.008 * len(text)) for k, text in enumerate(row) if text]
            placed = [(f"Item{chr(65 + n)}", 0.1)] * bool(n) + cells
            lines.append([Box(text, left, left + 0.008 * len(text), 0.3 + n * pitch, 0.016) for text, left in placed])
        assert [block.text for block in page_blocks([Page(lines)])] == [
            "; ".join(
                [f"Item{chr(66 + n)}", *(f"{year}: {text}" for year, text in zip(years, row, strict=True) if text)]
            )
            for n, row in enumerate(rows)
        ]


def captions_in(html):
    tables = filter(None, (table_in(passage.text) for passage in read(pdf(html), "a.pdf").passages()))
    return [caption for caption, _ in tables]


def two_years(sign="$"):
    rows = "".join(f"<tr><td>Berth {name}<td>{sign}{n}10<td>{sign}{n}20" for n, name in enumerate("ABC", 1))
    return f"<table width=400><tr><th><th>2023<th>2024{rows}</table>"


def test_a_table_in_the_same_columns_under_a_new_title_is_a_new_table():
    html = f"<h3>Dredging (in millions)</h3>{two_years()}<p>{SENTENCES[0]}<h3>Fees</h3>{two_years()}"
    assert [caption.partition(" ")[0] for caption in captions_in(html)] == ["Dredging", "Fees"]


def test_a_scale_that_heads_a_section_goes_to_its_tables_of_money_and_no_further():
    html = f"""<h2>Notes (amounts in millions)</h2><p>{PROSE}<p>Stocks were as follows:{two_years()}
        <p>{SENTENCES[1]}<p>Staff were as follows:{two_years("")}
        <h2>Appendix B</h2><p>{SENTENCES[2]}<p>Fares were as follows:{two_years()}"""
    assert captions_in(html) == [
        "Stocks were as follows: · (amounts in millions)",
        "Staff were as follows:",
        "Fares were as follows:",
    ]


def test_a_table_that_gives_only_its_scale_is_named_by_the_sentence_before():
    html = f"<p>{SENTENCES[0]} Stocks were as follows:<p>(in thousands){two_years()}"
    assert captions_in(html) == ["Stocks were as follows: · (in thousands)"]
