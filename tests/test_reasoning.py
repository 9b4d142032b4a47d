import random
from fractions import Fraction

import pytest
from scripted import ask, stock
from test_loop import DOCUMENTS, HOPS

from assistant.language.calculator import corrected, evaluate
from assistant.models.interface import Meter, Prompt

PROBLEM = "A crate holds 17 jars. How many jars are in 23 crates, if 6 of the jars are broken and thrown away?"


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("She has 17 * 23 = 381 jars.", "She has 17 * 23 = 391 jars."),
        ("3 boxes x $1,200 = $3,500", "3 boxes x $1,200 = $3,600"),
        ("20% of 50 = 12, and (2 + 3) * 4 = 14", "20% of 50 = 10, and (2 + 3) * 4 = 20"),
        ("60 miles / 8 hours = 7 mph", "60 miles / 8 hours = 7.5 mph"),
        ("5*2 + 3 = 10 + 3 = 14", "5*2 + 3 = 10 + 3 = 13"),
        ("一共有12个+5个=18个", "一共有12个+5个=17个"),
        ("4 June 1961 is earlier than 1923.", "4 June 1961 is later than 1923."),
        ("300 feet is less than 88 metres", "300 feet is more than 88 metres"),
        ("So 9.11 > 9.9.", "So 9.11 < 9.9."),
    ],
)
def test_code_corrects_sums_and_comparisons(written, right):
    assert corrected(written) == right


@pytest.mark.parametrize(
    "text",
    [
        "x + 3 * 2 = 10",
        "2x + 3 = 7",
        "2 hours + 30 minutes = 150 minutes",
        "1/2 hour = 30 minutes",
        "10 / 3 = 3.33",
        "3/4 = 75% and 3/4 * 100 = 75%",
        "7 / 2 = 3 remainder 1",
        "5:00 - 3:00 = 2 hours",
        "1 / 0 = 5",
        "9 ^ 9 ^ 9 ^ 9 = 1",
        "He has 5 more than 8.",
        "If 3 > 4, stop.",
    ],
)
def test_what_is_right_or_is_no_plain_sum_is_left_alone(text):
    assert corrected(text) == text


def test_the_calculator_runs_nothing_and_survives_any_text():
    assert [evaluate(text) for text in ("__import__('os')", "[1]*9", "(1).real", "0.1+0.2")] == [None] * 3 + [
        Fraction(3, 10)
    ]
    chance = random.Random(3)
    for _ in range(1500):
        corrected(
            "".join(chance.choices([*"0123456789+-*/^()%$.,=<> x", " = ", "**", " km", "万"], k=chance.randrange(40)))
        )
        a, b, c = (chance.randrange(1, 999) for _ in range(3))
        assert corrected(f"So {a} + {b} * {c} = 0.") == f"So {a} + {b} * {c} = {a + b * c}."


def test_a_problem_is_solved_without_evidence_and_labelled_as_reasoning(open_home, serve):
    web = serve()
    steps = ["There are 17 * 23 = 381 jars.", lambda so_far: f"So {so_far.split()[6]} - 6 = 1 are left.", "Answer: 385"]
    record = ask(open_home(steps=steps), PROBLEM)
    assert (record["status"], record["route"], record["answer"], record["answer_verdict"]) == (
        "done",
        "reasoning",
        "385",
        "unchecked",
    )
    assert record["reasoning"] == ["There are 17 * 23 = 391 jars.", "So 391 - 6 = 385 are left."]
    assert "(reasoning)" in record["markdown"]
    assert web.queries == []
    assert ask(open_home(steps=steps), PROBLEM, route="knowledge")["status"] == "no_evidence"


def test_a_solution_looks_up_what_it_lacks_and_keeps_its_code_as_text(open_home):
    steps = ["Look up: How high is the Arlo Dam?", "```python", "if a < b:", "    print('<b>')", "```", "Answer: done"]
    stock(workspace := open_home(steps=steps), DOCUMENTS)
    record = ask(workspace, "Print it", route="reasoning")
    assert [claim["quote"] for claim in record["claims"]] == ["It is 88 metres high."]
    assert "```\nif a < b:\n    print('<b>')\n```" in record["markdown"]


def test_a_mixed_question_is_computed_from_checked_findings(open_home):
    queries = ["How high is the Arlo Dam?", "How high is the Brey Dam?"]
    workspace = open_home(
        form="calculation", queries=queries, steps=["The difference is 120 - 88 = 42 metres.", "Answer: 32 metres"]
    )
    stock(workspace, DOCUMENTS | {"Brey Dam": "The Brey Dam is 120 metres high."})
    record = ask(workspace, "How much higher is the Brey Dam than the Arlo Dam?")
    assert (record["answer"], record["answer_verdict"]) == ("32 metres", "inference")
    assert {"It is 88 metres high.", "The Brey Dam is 120 metres high."} <= {c["quote"] for c in record["claims"]}


@pytest.mark.parametrize("is_on", [True, False])
def test_an_unsure_name_sets_off_a_search_without_it_and_what_is_found_takes_its_place(open_home, monkeypatch, is_on):
    monkeypatch.setenv("LEADLINE_DYNAMIC_RETRIEVAL", str(is_on))
    guess = {HOPS[0]: "Nessa Quill was born in Oxbury."}
    stock(workspace := open_home(says=guess, unsure=["Oxbury"], answer="Dunwick"), DOCUMENTS)
    record = ask(workspace, HOPS[0])
    assert [r["query"] for r in record["rounds"] if r["purpose"] == "unsure"] == ["Nessa Quill was born in ."] * is_on
    assert any("Dunwick" in claim["text"] for claim in record["claims"]) == is_on
    assert not any("Oxbury" in claim["text"] for claim in record["claims"])


def test_the_real_model_is_surer_of_what_it_copies_than_of_what_it_guesses(models):
    def certainty(request):
        return next(
            models.language_model("tiny").model.stream(Prompt("", (), request, "The code word is"), 1, Meter())
        )[1]

    assert certainty("Repeat exactly: The code word is banana.") > 0.5 > certainty("Invent a code word.")
