from homes import ask, stock

from assistant.export.record import record_of
from assistant.report.drafts import editable_text
from assistant.run.types import Options
from assistant.service import jobs


def test_a_draft_is_checked_sentence_by_sentence(open_home):
    stock(
        workspace := open_home(), {"Arlo Dam": "The Arlo Dam was designed by Nessa Quill. The dam is 88 metres high."}
    )
    draft = (
        "# Dams\n\nNessa Quill designed the Arlo Dam [7]. The Arlo Dam is 95 metres high.\n\nOtters nest there. Why?"
    )
    record = record_of(jobs.check_draft(workspace, "draft", draft, Options()).work())
    assert [claim["verdict"] for claim in record["claims"]] == ["supported", "contradicted", "unsupported", "unchecked"]
    assert record["claims"][1]["quote"] == "The dam is 88 metres high."
    assert record["usage"]["model"] == ""


def checked(workspace, draft):
    return record_of(jobs.check_draft(workspace, "draft", draft, Options()).work())


def test_sources_that_disagree_are_shown_and_a_clearly_better_one_decides(open_home):
    stock(workspace := open_home(says={}), {"Register": "The Arlo Dam was designed by Nessa Quill."}, "one")
    stock(workspace, {"Guide": "The Arlo Dam was designed by Piet Harlow.", "Brey": "The Brey Dam is by Ida Moss."})
    draft = "Nessa Quill designed the Arlo Dam. Piet Harlow designed the Arlo Dam. The Brey Dam is by Ida Moss."
    record = checked(workspace, draft)
    assert ([claim["verdict"] for claim in record["claims"][:3]], len(record["conflicts"])) == (["supported"] * 3, 1)
    assert record["markdown"].count("_(disputed)_") == 2, record["markdown"]
    workspace.describe_collection("documents", authority=0.5)
    record = checked(workspace, draft)
    assert [claim["verdict"] for claim in record["claims"][:3]] == ["supported", "contradicted", "supported"]
    assert (len(record["conflicts"]), workspace.models.model.prompts) == (1, [])


def test_another_year_is_no_disagreement_and_a_second_source_confirms(open_home):
    documents = {"A": "The port handled 480 ships in 2019.", "B": "The port handled 900 ships in 2021."}
    stock(workspace := open_home(), documents | {"C": "In 2019, a total of 480 ships were handled by the port."})
    record = checked(workspace, "The port handled 480 ships in 2019.")
    assert (record["claims"][0]["verdict"], record["conflicts"]) == ("supported", [])
    assert record["sources"][0]["credibility"]["consistency"] > 0.5


def test_edits_are_kept_as_typed_also_when_a_source_is_excluded(open_home):
    documents = {"Arlo Dam": "The Arlo Dam was designed by Nessa Quill.", "Height": "The Arlo Dam is 88 metres high."}
    stock(workspace := open_home(answer="Nessa Quill"), documents)
    run_id = ask(workspace, "Who designed the Arlo Dam?")["id"]
    typed = [
        "## My notes",
        "1. The Arlo Dam is 88 metres high.",
        "2. Nessa Quill designed the Arlo Dam.",
        "- Its level is in array[3], or m[1][2].",
        "3、取值范围是 [0, 1]。",
        "```\n# no heading\n  level[3] = 1\n```",
    ]
    text = "\n\n".join([editable_text(workspace.run(run_id)), *typed])
    edited = jobs.with_edits(workspace, workspace.events(run_id), text.replace("high.", "high [7].")).work()
    assert editable_text(edited) == text
    assert [warning.text for warning in edited.warnings] == ["Citations come from the check, so [7] was left out."]
    assert "1\\. The Arlo Dam is 88 metres high. [2]" in record_of(edited)["markdown"]
    [height], [designer] = (claim.sources for [claim] in edited.sections[-1].paragraphs[:2])
    again = jobs.without_source(workspace, workspace.events(edited.id), height).work()
    assert editable_text(again) == text
    assert [claim.sources for [claim] in again.sections[-1].paragraphs[:2]] == [[], [designer]]
