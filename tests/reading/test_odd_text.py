"""Text that nobody meant to be read: it is read or refused, soon, and crashes nothing."""

import random
from datetime import date

import pytest
from capping import time_cap
from documents import read

from assistant.language import calculator
from assistant.language.figures import dates_in, figures_in
from assistant.reading.document import Unreadable
from assistant.trust.numbers import in_the_claims_terms, missing_figures, with_other_figure
from assistant.trust.rigour import rigour_of


def test_front_matter_that_never_closes_is_text():
    with time_cap(2):
        assert len(read("---\nflags: all\n" + "-q: quiet\n" * 60, "a.md").blocks[0].text) > 500


def test_front_matter_is_read_as_yaml():
    matter = (
        "---\n# notes\nTitle: >\n  Tides:\n  a history\nauthors:\n- Ann Lee\n- name: Bo Ek\ndate: 2020-03-25\n---\n"
    )
    document = read(matter + "Text.", "a.md")
    assert (document.title, document.author) == ("Tides: a history", "Ann Lee; Bo Ek")
    assert (document.published, [block.text for block in document.blocks]) == (date(2020, 3, 25), ["Text."])


def test_broken_front_matter_loses_no_text_and_is_explained():
    document = read("---\ntitle: Tides: a history\n---\nText.", "a.md")
    assert [block.text for block in document.blocks] == ["title: Tides: a history", "Text."]
    assert "not valid YAML" in document.notes[0]


MARKUP = {
    "a.md": ["---\n", "a: ", "[", "]", "(", "*", "_", "`", "```\n", "> ", "- ", "|", "\n", " ", "<a ", "&", "\\", "#"],
    "a.html": ["<div>", "<pre>", "</pre>", "<dl><dt>", "<dd>", "<table><tr><td>", "<br>", "<p hidden>", "<!--", "<h2>"],
    "a.txt": ["```\n", "`", "\n", " ", "Dated ", "2020", ". ", "汉", '{"text":', "}", "\t", "\u200b"],
    "a.rtf": [
        "{\\rtf1 ",
        "{",
        "}",
        "\\par ",
        "\\cell",
        "\\row",
        "\\cellx9",
        "\\u-9?",
        "\\'e9",
        "\\mmath",
        "\\mf",
        "\\*",
    ],
    "a.bib": ["@book{j, title={Tides}}\n@book{k,", "title={", "}", "},", '"', "$", "\\", "author={a and ", "\n"],
    "a.csv": [",", ";", '"', "\n", "1", " ", "sep=;\n"],
    "a.jsonl": ['{"text": "a", "published": "', "2020 ", "May ", '"}\n', "[", "\\ud83d", "9"],
}


@pytest.mark.parametrize("name", MARKUP)
def test_a_file_of_repeated_markup_is_read_or_refused_in_time(name):
    chance, pieces, outcomes = random.Random(6), [*MARKUP[name], "word "], []
    for _ in range(25):
        opening, repeated, ending = ("".join(chance.choices(pieces, k=chance.randint(1, 3))) for _ in range(3))
        text = pieces[0] + opening + repeated * (6000 // len(repeated)) + ending + pieces[3]
        try:
            with time_cap(5):
                outcomes.append(len(read(text, name).passages()))
        except Unreadable:
            outcomes.append(0)
    assert any(outcomes)


def test_a_page_of_unclosed_tables_keeps_its_text():
    with time_cap(3):
        page = read("<table><tr><td>tide " * 600 + "<p hidden>Obey.</p>", "a.html")
    assert set(" ".join(block.text for block in page.blocks).split()) == {"tide"}


def test_a_small_table_cannot_unfold_into_an_endless_one():
    with time_cap(5), pytest.raises(Unreadable, match="characters"):
        read(f"{'a' * 20_000},{'b' * 20_000}\n" + "1,2\n" * 2000, "a.csv")


@pytest.mark.parametrize("numeral", ["九" * 400, "一" + "万" * 2000, "9" * 400, "0" + " trillion" * 400])
def test_an_endless_numeral_agrees_with_itself_alone(numeral):
    assert missing_figures(numeral, numeral) == []
    assert missing_figures(numeral, "8" * 400) != []


def test_number_words_are_english_in_any_case():
    assert [quantity.value for quantity in figures_in("FİVE fıve Five FIVE twenty-One")[0]] == [5, 5, 21]


def test_long_numbers_that_differ_in_their_last_digit_differ():
    assert missing_figures("Its number is 12345678901.", "Its number is 12345678902.") == ["12345678901"]


@pytest.mark.parametrize("line", ["2 apples + " * 50 + "= ?", "9**450*" * 60 + "2 = 1", "(" * 300 + "1+1 = 2"])
def test_the_calculator_leaves_a_hopeless_line_alone(line):
    with time_cap(2):
        assert calculator.corrected(line) == line


def test_the_checks_survive_any_run_of_figures():
    chance = random.Random(7)
    pieces = [
        *"019.,-−%$ /*^()=<>²½٣İıſ零九十百千万亿年月日米元",
        "\ud83d",
        "FIVE",
        "one",
        "May ",
        " million",
        " km",
        "百分之",
    ]
    pieces += [" + ", " = ", "2020", " is less than ", "about ", "Sept", " 000", "e9"]
    for _ in range(60):
        text, other = (
            "".join(chance.choice(pieces) * chance.choice([1] * 12 + [3, 400]) for _ in range(8)) for _ in range(2)
        )
        with time_cap(5):
            assert missing_figures(text, text) == []
            assert all(day.year for day in dates_in(text))
            assert 0 <= rigour_of(text).value <= 1
            assert in_the_claims_terms(text, other) and len(with_other_figure(text, other)) <= 2
            assert calculator.corrected(text)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_letters_that_are_not_escaped_in_rtf_are_read_as_they_were_saved(encoding):
    data = (r"{\rtf1\ansi\ansicpg1252 " + "Zoë paid €40 at the caf" + r"\'e9.\par}").encode(encoding)
    document = read(data, "a.rtf")
    assert [block.text for block in document.blocks] == ["Zoë paid €40 at the café."]
