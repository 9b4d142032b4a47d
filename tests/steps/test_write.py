"""What is let stand of a model that errs, through whole runs."""

import pytest
from examples import DOCUMENTS, MANUAL
from homes import ask, cited, stock

WHY = "why was the arlo dam built"

REASON = "The Arlo Dam was built in 1931 to store water for the orchards."


def told(record):
    return list(dict.fromkeys([record["answer"], *(claim["text"] for claim in record["claims"])]))


def test_half_an_answer_is_given_and_the_other_half_is_named(open_home):
    parts = {"Who designed the Arlo Dam?": "value", "What did the Arlo Dam cost?": "value"}
    stock(
        workspace := open_home(parts=parts, answer="Nessa Quill", answered=lambda seen: "cost" not in seen), DOCUMENTS
    )
    record = ask(workspace, "who designed the arlo dam and what did it cost")
    assert record["answer"] == "The Arlo Dam was designed by Nessa Quill."
    assert record["unanswered"] == ["What did the Arlo Dam cost?"]
    assert "What did the Arlo Dam cost?" in record["markdown"]


def test_each_account_in_an_answer_stands_under_its_own_question(open_home):
    piles = "The Arlo Dam was raised on oak piles, which were driven in winter."
    says = {
        "Why was the Arlo Dam built?": [REASON, "The Arlo Dam was also built to hold back spring floods."],
        "How was the Arlo Dam raised?": [piles, "The Arlo Dam was raised with granite that came by rail."],
    }
    workspace = open_home(parts=dict.fromkeys(says, "explanation"), says=says)
    stock(workspace, {title: " ".join(lines) for title, lines in zip(["Aims", "Works"], says.values(), strict=True)})
    text = ask(workspace, "why and how was the arlo dam built", sources=["library"])["markdown"]
    assert [line[3:] for line in text.splitlines() if line.startswith("## ")] == [*says, "References"]


def test_findings_that_are_only_on_the_subject_are_no_answer(open_home):
    stock(workspace := open_home(answer="88 metres", answered=False), DOCUMENTS)
    record = ask(workspace, "How wide is the Arlo Dam?")
    assert (record["answer"], record["unanswered"]) == ("", ["How wide is the Arlo Dam?"])


def test_a_false_premise_is_said_to_be_false(open_home):
    assumed = "Nessa Quill was born in Oxbury."
    stock(workspace := open_home(form="explanation", assumed=assumed), DOCUMENTS)
    record = ask(workspace, "Why was Nessa Quill born in Oxbury?")
    assert record["answer"] == f"The question assumes something that the sources contradict: “{assumed}”"
    assert "Dunwick" in record["markdown"]


@pytest.mark.parametrize(("guess", "added"), [("tsdumper --all", [" tsdump"]), ("qqq", [" qqq", ""])])
def test_steps_give_the_manuals_own_command_as_code(open_home, tmp_path, guess, added):
    question = "how do i back up one projet to a file"
    lines = ["`tsdump --all project \\ > archive.tsa`", "`tsdrop project`"]
    workspace = open_home(form="steps", named=f"Use `{guess}`.", says={question: lines})
    (tmp_path / "manual.md").write_text(MANUAL)
    workspace.add([str(tmp_path / "manual.md")], "manuals")
    workspace.index()
    record = ask(workspace, question)
    assert "```\ntsdump --all project \\\n    > archive.tsa\n```" in record["markdown"]
    assert [round_["query"] for round_ in record["rounds"]] == [question + words for words in ["", *added]]
    assert "tsdrop" not in record["markdown"]
    assert cited(record) == ["Tessaly manual"]


def test_a_comparison_searches_each_side_and_names_one_that_is_not_found(open_home):
    sides = ["How high is the Arlo Dam?", "How high is the Brey Dam?", "Who painted the Zorvan frescoes?"]
    stock(workspace := open_home(form="comparison", sides=sides), DOCUMENTS)
    record = ask(workspace, "compare the arlo dam, the brey dam and the zorvan frescoes")
    assert [round_["query"] for round_ in record["rounds"]][1:] == sides
    assert {"Arlo Dam", "Brey Dam"} <= set(cited(record))
    assert record["unanswered"] == sides[2:]


@pytest.mark.parametrize(
    ("reason", "verdict"),
    [("The Brey Dam is 300 feet high.", "inference"), ("The Brey Dam is 950 feet high.", "unsupported")],
)
def test_a_yes_stands_only_if_its_reason_keeps_to_the_findings(open_home, reason, verdict):
    stock(workspace := open_home(form="yes-no", reason=reason, answer="yes"), DOCUMENTS)
    record = ask(workspace, "Is the Brey Dam high?")
    assert (record["answer"], record["answer_verdict"]) == ("yes", verdict)


def test_a_sum_that_states_its_figures_is_worked_out_without_a_source(open_home):
    workspace = open_home(form="calculation", steps=["212 - 35 = 177", "Answer: 177"])
    record = ask(workspace, "35 of 212 cars have left. how many wait", sources=["library"])
    assert (record["route"], record["answer"], record["answer_verdict"]) == ("mixed", "177", "unchecked")
    assert ask(workspace, "how many more cars left in 2021 than in 2019", sources=["library"])["answer"] == ""


def test_a_question_that_the_library_answers_is_no_puzzle(open_home):
    stock(workspace := open_home(steps=["Answer: from memory"], answer="Nessa Quill"), DOCUMENTS)
    record = ask(workspace, "Who designed the Arlo Dam?")
    assert (record["route"], record["answer"]) == ("knowledge", "Nessa Quill")


@pytest.mark.parametrize(
    "line",
    [
        "That is a detailed explanation of why the Arlo Dam was built.",
        "According to the information, the Arlo Dam was built in 1931 to store water for the orchards.",
        "The Arlo Dam was built in 1913 to store water for the orchards.",
        "store water for the",
        "skip",
    ],
)
def test_the_writer_keeps_only_a_whole_sentence_with_a_true_point(open_home, line):
    stock(workspace := open_home(form="explanation", says={WHY: [line, line]}), {"Arlo Dam": REASON})
    assert told(ask(workspace, WHY)) == [REASON]


@pytest.mark.parametrize(
    "sentence",
    [
        "The study found that the Arlo Dam leaks in winter.",
        "The Arlo Dam holds 1,000,000,000 litres.",
        "The Arlo Dam shelters a rare trout (S. Vey form) in its pool.",
    ],
)
def test_a_true_sentence_is_kept_whole(open_home, sentence):
    question = "what is known about the arlo dam"
    stock(workspace := open_home(form="explanation", says={question: sentence}), {"Arlo Dam": sentence})
    record = ask(workspace, question)
    assert (told(record), record["withdrawn"]) == ([sentence], [])


def test_a_sentence_cites_each_passage_that_agrees(open_home):
    agreeing = {
        "Arlo Dam": REASON,
        "Orchards": "To store water for the orchards, engineers built the Arlo Dam in 1931.",
    }
    stock(workspace := open_home(form="explanation", says={WHY: f"[1][2] {REASON}"}), agreeing)
    assert sorted(cited(ask(workspace, WHY))) == sorted(agreeing)


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        (f"{REASON[:-1]}, which made the valley rich.", REASON),
        ("However, we measured a leak in the Arlo Dam.", "The authors measured a leak in the Arlo Dam."),
    ],
)
def test_an_added_clause_and_a_papers_own_voice_are_taken_out(open_home, line, kept):
    source = {"Arlo Dam": f"{REASON} However, we measured a leak in the Arlo Dam."}
    stock(workspace := open_home(form="explanation", says={WHY: line}), source)
    assert told(ask(workspace, WHY))[0] == kept
