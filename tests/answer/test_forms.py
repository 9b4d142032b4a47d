"""Each form of answer from end to end, on what the `medium` model really replied."""

from examples import DOCUMENTS, MANUAL, QUESTION
from homes import ask, cited, stock

TRIAL = (
    "We asked whether willow tea shortens marsh fever. We enrolled 300 adults. Fever lasted 5.2 days with willow tea "
    "and 5.1 days without (p = 0.8)."
)
CAUSES = {
    "Otter survey": "Otters are shy animals. The otters left the River Vey because a new weir cut off their fish.",
    "Vey water report": "Mine water has poisoned the River Vey since 1980, and drove its otters away.",
    "Otter toys": "The museum on the River Vey sells otters made of felt.",
}


def answer(workspace, question, documents=DOCUMENTS, **options):
    stock(workspace, documents)
    record = ask(workspace, question, sources=["library"], **options)
    assert all(claim["verdict"] in ("supported", "inference") for claim in record["claims"])
    return record


def test_a_value_two_hops_away(replayed):
    record = answer(replayed, QUESTION)
    assert ("Dunwick" in record["answer"], sorted(cited(record))) == (True, ["Arlo Dam", "Nessa Quill"])


def test_two_values(replayed):
    record = answer(replayed, "who designed the arlo dam and how long is the brey dam")
    assert "Nessa Quill" in record["answer"] and "1,200 metres" in record["answer"]


def test_two_values_in_chinese(replayed):
    record = answer(replayed, "雾津灯塔的高度和设计者", {"雾津灯塔": "雾津灯塔高38米。该塔由顾澜声设计。"})
    assert "38米" in record["answer"] and "顾澜声" in record["answer"]


def test_a_value_that_no_source_gives(replayed):
    record = answer(replayed, "What did the Arlo Dam cost?")
    assert (record["answer"], record["unanswered"]) == ("", ["What did the Arlo Dam cost?"])


def test_a_choice(replayed):
    plans = {"Plan Alder": "Plan Alder costs $200 a month.", "Plan Birch": "Plan Birch costs $50 a month."}
    record = answer(replayed, "Which is more affordable, Plan Alder or Plan Birch?", plans)
    assert (record["answer"], record["answer_verdict"]) == ("Plan Birch", "inference")


def test_a_no_with_its_reason(replayed):
    record = answer(replayed, "Does willow tea shorten marsh fever?", {"Willow trial": TRIAL})
    assert record["answer"] == "no"
    assert "5.2 days" in record["claims"][0]["text"]


def test_a_calculation(replayed):
    """The passages tie, and processors differ in which comes first. The recording holds both orders."""
    dams = {"Arlo Dam": "The Arlo Dam is 88 metres high.", "Brey Dam": "The Brey Dam is 120 metres high."}
    record = answer(replayed, "How much higher is the Brey Dam than the Arlo Dam?", dams)
    assert ("32" in record["answer"], record["answer_verdict"], sorted(cited(record))) == (True, "inference", [*dams])


def test_a_list(replayed):
    crops = {"Vey valley": "The valley is narrow. Its farms grow barley, flax, hops and quinces."}
    record = answer(replayed, "what are the main crops of the vey valley", crops)
    assert all(crop in record["answer"].lower() for crop in ("barley", "flax", "hops", "quinces"))


def test_an_explanation_leaves_out_what_is_only_on_the_subject(replayed):
    record = answer(replayed, "Could you explain why the otters left the River Vey?", CAUSES)
    assert sorted(cited(record)) == ["Otter survey", "Vey water report"]


def test_steps(replayed, tmp_path):
    (tmp_path / "manual.md").write_text(MANUAL)
    replayed.add([str(tmp_path / "manual.md")], "manuals")
    record = answer(replayed, "how do i back up one projet to a file", {"Apples": DOCUMENTS["Apples"]})
    assert "```\ntsdump --all project \\\n    > archive.tsa\n```" in record["markdown"]


def test_a_comparison(replayed):
    record = answer(replayed, "compare the arlo dam and the brey dam")
    assert {"Arlo Dam", "Brey Dam"} <= set(cited(record))


def test_a_summary(replayed):
    others = {"Dams": "Nessa Quill is the designer of several dams, as a summary of her life shows."}
    assert cited(answer(replayed, "summarise the nessa quill page", DOCUMENTS | others)) == ["Nessa Quill"]


def test_a_cell_a_change_and_the_highest_of_a_column(replayed):
    for year, costs in {2023: (410, 950, 120), 2024: (380, 1200, 150)}.items():
        rows = "".join(
            f"{port},{cost},{cost - 100}\n" for port, cost in zip(["Arlo", "Brey", "Cale"], costs, strict=True)
        )
        total = f"All ports,{sum(costs)},{sum(costs) - 300}"
        (file := replayed.home.with_name(f"norvane-{year}.csv")).write_text(
            f"Dredging costs ($ millions)\n,{year},{year - 1}\n{rows}{total}"
        )
        replayed.add([str(file)], "documents")
    replayed.index()
    cell, change, highest = (
        ask(replayed, question, sources=["library"], traces=False)
        for question in (
            "What were Norvane's dredging costs at Brey in 2023?",
            "Did Norvane's dredging costs at Cale go up in 2024?",
            "Which port had Norvane's highest dredging costs in 2024?",
        )
    )
    assert "950 million" in cell["answer"] and cell["claims"][0]["quote"] == "Brey; 2023: 950; 2022: 850"
    assert change["answer"] == "yes" and "rose by 200.0%, from 50 million (2023)" in change["markdown"]
    assert "Brey" in highest["answer"] and "1200 million, of the 3" in highest["markdown"]
