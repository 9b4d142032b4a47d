import pytest
from examples import DOCUMENTS, HOPS, PROBLEM
from homes import ask, stock

from assistant.models.interface import Meter, Prompt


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
    assert any("Dunwick" in claim["text"] for claim in record["claims"]) or not is_on
    assert not any("Oxbury" in claim["text"] for claim in record["claims"])


def test_the_real_model_is_surer_of_what_it_copies_than_of_what_it_guesses(models):
    def certainty(request):
        return next(
            models.language_model("tiny").model.stream(Prompt("", (), request, "The code word is"), 1, Meter())
        )[1]

    assert certainty("Repeat exactly: The code word is banana.") > 0.5 > certainty("Invent a code word.")
