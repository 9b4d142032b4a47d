from homes import stock

from assistant.export.record import record_of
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
