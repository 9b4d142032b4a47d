import re

import numpy as np
import pypdfium2
import pytest
from examples import PLAN, SAMPLE, TOPIC
from homes import ask, pdf_text, stock
from scripted import ScriptedModel

from assistant.export.files import export
from assistant.export.record import record_of
from assistant.report import belonging, writing
from assistant.report.abbreviations import abbreviations
from assistant.report.concluding import claims_in
from assistant.report.drafts import editable_text
from assistant.report.gists import GISTS
from assistant.report.grouping import grouped
from assistant.report.planning import covering
from assistant.report.review import Review
from assistant.report.scope import whole_setting
from assistant.report.writing import attributed
from assistant.run import events as ev
from assistant.run.state import Finding, RunState
from assistant.run.types import Claim, Options, Quote, Source
from assistant.search.rating import Rater
from assistant.service import jobs
from assistant.settings import load_settings
from assistant.steps import comparing
from assistant.steps.dynamic_retrieval import REVISE
from assistant.steps.prose import (
    can_stand_alone,
    in_third_person,
    is_prose,
    leans_on_the_unnamed,
    tells_of_inquiry,
    without_last_clause,
    without_pointers,
)
from assistant.steps.write_examples import REPORTING
from assistant.trust.fidelity import (
    adds_a_cause,
    drops_a_count,
    drops_a_standard,
    drops_its_place,
    drops_its_year,
    invents_a_long_form,
    keeps_a_concession,
    splits_a_figure,
    widens_its_subject,
)
from assistant.trust.numbers import changes_a_bound
from benchmarks.loopback import Page

UNKNOWN = "Which barrage frescoes were painted by Zorvan?"


def test_a_deep_report_has_its_parts_and_a_typeset_pdf(open_home):
    workspace = open_home(plan=PLAN[:1])
    session = jobs.ask(workspace, TOPIC, Options(depth="deep", review_plan=True, **SAMPLE))
    session.work()
    session.approve([*PLAN[:2], UNKNOWN, "What is a second battery at the barrage expected to do?"])
    record = record_of(session.work())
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
    assert UNKNOWN in text.partition("Open questions")[2]
    assert f"The sources do not answer: {UNKNOWN}" in text.partition("## 1.")[0]
    assert "Whales" not in text  # The model's guess, and what it offered for every conclusion.
    assert {claim.verdict for claim in workspace.run(record["id"]).revised.values()} == {"unsupported"}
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
    session.approve(["", "How has the price of electricity changed?", PLAN[1]])
    session.listener = lambda event: isinstance(event, ev.Read) and session.hurry.set()
    state = session.work()
    assert state.status == "done"
    assert [each.query for each in state.rounds if each.purpose != "overview"] == [
        "How has the price of electricity changed?"
    ]
    assert state.written()


def test_each_sentence_goes_to_one_section_and_a_conclusion_must_follow_from_it(open_home):
    true, false = "The herring have been harmed by people.", "The herring have been harmed by seals."
    plan = ["What has harmed the herring?", "What has happened to the terns?"]
    workspace = open_home(plan=plan, sums={"Warmer": [false, true]}, beside=["rough"])
    documents = {
        "Silt": "Silt that people dumped has harmed the herring, whose gravel it buried.",
        "Boats": "Overfishing by trawlermen has harmed the herring since 1970.",
        "Heat": "Warmer water has harmed the eggs of the herring.",
        "Aside": "The figures on what has harmed the herring should be taken as rough.",
        "Nests": "The terns lost their nests when the sandbank was flooded.",
        "Counts": "Counts show what has happened to the terns: they fell to 40 pairs.",
    }
    stock(workspace, documents)
    record = ask(workspace, "the herring and the terns", depth="standard", sources=["library"])
    state = workspace.run(record["id"])
    titles = [{state.sources[n].title for claim in claims_in(each) for n in claim.sources} for each in state.sections]
    assert titles == [{"Silt", "Boats", "Heat"}, {"Nests", "Counts"}]
    [drawn] = [claim for claim in state.written() if claim.text in (true, false)]
    assert (drawn.text, drawn.verdict, state.sections[1].closing) == (true, "inference", None)
    assert {state.sources[n].title for n in drawn.sources} == {"Silt", "Boats"}
    assert "Sources: 2; independent of each other: 2." in record["markdown"]


def test_sources_that_agree_are_cited_together_and_one_that_differs_follows(serve, open_home):
    said = "Lake Vey is {} m deep at its deepest point."
    serve(
        Page("http://agency.example.gov/a", "Lake Vey", said.format(410)),
        Page("http://survey.example.gov/b", "Lakes", "At its deepest point, Lake Vey has a depth of 410 m."),
        Page("http://lakes.example/c", "My lakes", said.format(900)),
    )
    text = ask(open_home(plan=["How deep is Lake Vey?"]), "the depth of Lake Vey", depth="standard")["markdown"]
    assert re.search(r"410 m.* \[1\]\[2\] Against this: .*900 m.* \[3\] _\(contradicted\)_", text), text
    assert "They disagree in part." in text


def test_a_sentence_that_wins_a_dispute_is_not_said_again(serve, open_home, monkeypatch):
    pages = [
        Page(
            "http://agency.example.gov/a", "Silt", "Silt from the dam has harmed the herring, whose gravel it buried."
        ),
        Page("http://notes.example/b", "Ferry", "Noise from the new ferry has harmed the herring at their spawning."),
    ]
    serve(*pages)
    monkeypatch.setattr(comparing, "_on_the_point", rivals)
    monkeypatch.setattr(comparing, "_stance", lambda *_: "opposing")
    workspace = open_home(plan=[question := "What has harmed the herring?"])
    state = workspace.run(ask(workspace, question, depth="standard")["id"])
    assert any(finding.withdrawn and "Noise" in finding.claim.text for finding in state.findings)
    assert [finding.claim.text[:4] for finding in state.findings if not finding.withdrawn] == ["Silt"]


def rivals(research, finding):
    others = [quote for each in research.state.findings for quote in each.claim.quotes]
    return [quote for quote in others if "Noise" in finding.claim.text and "Silt" in quote.text][:1]


def test_a_plan_that_leaves_out_what_was_asked_gets_the_question_itself():
    question, topics = "tidal power: its cost, noise and silting", ["What does tidal power cost?"]
    assert covering(question, topics) == [question, *topics]
    topics += ["How much noise does it make?", "Does it cause silting?"]
    assert covering(question, topics) == topics
    sections = ["What is known of ferries?", "What is known of tunnels?"]
    assert (
        covering("ferries and tunnels as cheap ways across the sound", sections, "cheap ways across the sound")
        == sections
    )
    reordered = ["澄湾为什么会淤积？", "淤积带来了哪些影响？"]
    assert covering("澄湾为什么淤积，有什么影响？", reordered) == reordered


def test_any_sentences_are_grouped_once_each_and_none_stays_alone():
    chance = np.random.default_rng(3)
    for count in range(1, 15):
        groups = grouped(chance.normal(size=(count, 8)), 4)
        assert sorted(n for group in groups for n in group) == list(range(count))
        assert min(map(len, groups)) >= min(2, count)
    assert list(map(sorted, grouped(np.array([[1, 0], [0, 1], [1, 0.1], [0.1, 1]]), 2))) == [[0, 2], [1, 3]]


@pytest.mark.parametrize(
    ("authors", "text", "expected"),
    [
        (("Maud Tessaly", "Ivo Renk"), "One study found silt.", "A study by Tessaly et al. found silt."),
        (("Renk IA",), "The authors found silt.", "In a study by Renk, the authors found silt."),
        ((), "By diving, the authors found silt.", "By diving, the authors of the study “Silt” found silt."),
        ((), "The probe finds silt.", "In the study “Silt”, the probe finds silt."),
        ((), "A study dives for eggs.", "The study “Silt” dives for eggs."),
        ((), "The Silt probe finds eggs.", "The Silt probe finds eggs."),
        ((), "Silt buries eggs.", "Silt buries eggs."),
    ],
)
def test_code_says_whose_finding_it_is(authors, text, expected):
    state = RunState("", sources={1: Source(title="Silt", url="", authors=authors)})
    claim = Claim(text=text, verdict="supported", quotes=[Quote(source=1, text="We found silt.")])
    assert attributed(claim, state, 0).text == expected


@pytest.mark.parametrize(("text", "is_credited"), [("The probe finds silt.", True), ("A bay holds silt.", False)])
def test_what_a_paper_says_of_things_in_general_is_not_called_its_finding(monkeypatch, text, is_credited):
    monkeypatch.setattr(writing, "speaks_of_its_work", lambda *_: True)
    state = RunState("", sources={1: Source(title="Eggs", url="")})
    claim = Claim(text=text, verdict="supported", quotes=[Quote(source=1, text=text)])
    assert ("the study" in attributed(claim, state, 0).text) == is_credited


@pytest.mark.parametrize("study", ["One study", "A study"])
def test_a_source_that_reports_a_study_is_not_named_as_that_study(study):
    state, text = RunState("", sources={1: Source(title="Silt", url="")}), f"{study} found silt."
    claim = Claim(text=text, verdict="supported", quotes=[Quote(source=1, text=f"Silt was found in {study.lower()}.")])
    assert attributed(claim, state, 0).text == text


@pytest.mark.parametrize(("point", "named"), [(0, "Another study"), (1, "One study")])
def test_another_study_follows_one_in_its_own_paragraph(point, named):
    earlier = Claim(text="One study found oil.", verdict="supported", quotes=[Quote(source=2, text="We found oil.")])
    state = RunState("", sources={1: Source(title="12", url="")}, findings=[Finding(0, 0, earlier, point=0)])
    claim = Claim(text="One study found silt.", verdict="supported", quotes=[Quote(source=1, text="We found silt.")])
    assert attributed(claim, state, point).text == f"{named} found silt."


def test_among_many_sources_a_paper_gives_three_findings_at_most_and_no_step(open_home):
    workspace = open_home(plan=["What harms the herring?"])
    harms = ["silt", "seals", "nets", "sewage", "noise", "heat", "oil", "gulls", "dredging", "frost", "lice", "algae"]
    paper = [
        "We netted the bay each week to count the herring there.",
        "We show that street lamps on the quay harm the herring, which shun light.",
        "We observed that salmon farms harm the herring through the drugs in their feed.",
        "We conclude that drought harms the herring when the estuary turns too salty.",
        "We demonstrate that plastic harms the herring, whose gills it clogs.",
        "We found that turbine blades strike one herring in twenty.",
    ]
    notes = {harm: f"Fishers say that the herring suffer from {harm}." for harm in harms}
    stock(workspace, {"Turbines harm the herring": " ".join(paper), **notes})
    state = workspace.run(ask(workspace, "What harms the herring?", depth="deep", sources=["library"])["id"])
    placed = [each.quotes[-1].text for point in state.points for each in point.excerpts]
    given = [text for text in placed if text in paper]
    assert (len(given), paper[0] in given) == (3, False)


PAPER = {
    "background": "Rust costs ports a great deal each year.",
    "opening": "Here we introduce ZinWax, a zinc wax for steel piers.",
    "step": "Each pile was then numbered and photographed at low tide.",
    "result": "In trials, ZinWax cut corrosion by 70%.",
}


def placed_in(state, topic):
    return [each.quotes[-1].text for point in state.points if point.topic == topic for each in point.excerpts]


def stock_papers(workspace, **others):
    coats = ["tar", "epoxy", "lead", "vinyl", "enamel", "resin", "bitumen", "alkyd", "latex", "oil", "glass", "cement"]
    papers = {f"A {coat} coat for steel piers": f"We propose a coat of {coat} for steel piers." for coat in coats}
    flaw = "A serious problem is that the coats on steel piers crack in frost."
    stock(
        workspace, {"ZinWax: a zinc wax for steel piers": " ".join(PAPER.values()), "Frost": flaw, **papers, **others}
    )
    return flaw


def test_a_papers_result_follows_what_it_did_and_a_review_has_limitations(open_home):
    workspace = open_home(plan=[" What {} are known?"], minor=["Here we introduce", "ZinWax, a zinc"])
    flaw, question = stock_papers(workspace), "How are steel piers protected?"
    state = workspace.run(ask(workspace, question, depth="deep", sources=["library"])["id"])
    assert state.topics == (question, "What limitations do the sources report?")
    answer = placed_in(state, 0)
    assert answer[answer.index(PAPER["opening"]) + 1] == PAPER["result"]
    assert {PAPER["step"], PAPER["background"]}.isdisjoint(answer)
    assert placed_in(state, 1) == [flaw]


def test_a_problem_that_the_model_finds_no_drawback_is_no_limitation(open_home, monkeypatch):
    monkeypatch.setattr(belonging, "granted", lambda *_: -3)
    flaw = stock_papers(workspace := open_home(plan=[" What {} are known?"]))
    state = workspace.run(ask(workspace, "How are steel piers protected?", depth="deep", sources=["library"])["id"])
    assert flaw not in placed_in(state, 1)


def test_write_it_now_still_finds_a_reviews_limitations(open_home):
    flaw = stock_papers(workspace := open_home(plan=[" What {} are known?"]))
    session = jobs.ask(workspace, "How are steel piers protected?", Options(depth="deep", sources=("library",)))
    session.listener = lambda event: isinstance(event, ev.Planned) and session.hurry.set()
    assert placed_in(session.work(), 1) == [flaw]


def test_the_model_is_shown_in_full_what_the_user_spelt_out(open_home):
    workspace = open_home(plan=[question := "What does cathodic protection do for steel piers?"], minor=["CP "])
    documents = {
        "Anodes": "Cathodic protection (CP) is used on steel piers, as is a zinc wax (ZW).",
        "Trials": "On steel piers, CP halves corrosion for 30 years, and ZW for ten.",
    }
    stock(workspace, documents)
    state = workspace.run(ask(workspace, question, depth="standard", sources=["library"])["id"])
    assert (abbreviations(state), documents["Trials"] in placed_in(state, 0)) == ({"CP": "cathodic protection"}, True)


def test_a_survey_gives_what_it_knows_and_not_what_it_discusses(open_home):
    known = ["Wax protects steel piers in warm lagoons.", "Anodes protect steel piers for a decade in cold seas."]
    text = " ".join([*known, "This review discusses how steel piers are protected.", "We hope that our review helps."])
    stock_papers(workspace := open_home(plan=[" What {} are known?"]), **{"How steel piers are protected": text})
    state = workspace.run(ask(workspace, "How are steel piers protected?", depth="deep", sources=["library"])["id"])
    placed = placed_in(state, 0)
    assert set(known) <= set(placed) and not any("discusses" in each for each in placed)


def test_a_review_chooses_papers_by_their_titles_and_needs_no_we_of_them(open_home):
    workspace = open_home(plan=[" What {} are known?"], minor=["Paper: A fender"], stem="Steel piers are protected by")
    others = {
        "A fender for steel piers": "We propose a rubber fender that protects steel piers.",
        "What is on my pier?": "We find that half of all steel piers are protected by paint alone. Our survey is open.",
    }
    stock_papers(workspace, **others)
    state = workspace.run(ask(workspace, "How are steel piers protected?", depth="deep", sources=["library"])["id"])
    placed = " ".join(placed_in(state, 0))
    assert ("a coat of" in placed, "paint alone" in placed, "fender" in placed) == (True, True, False)


def test_of_papers_that_are_rated_alike_a_review_keeps_the_one_like_its_best(open_home, monkeypatch):
    monkeypatch.setattr(Review, "_fit", lambda *_: 0)
    monkeypatch.setattr(Review, "_answers", lambda *_: (yield from ()))
    monkeypatch.setattr(Review, "_by_title", lambda _, passage: 9 if "wax" in passage.quotes[0].text.lower() else -2)
    waxes = {
        "Beeswax": "We find that a film of beeswax seals steel piers against the tide.",
        "Paraffin wax": "We propose hot paraffin wax, sprayed on steel piers at low water, to seal them.",
    }
    others = {
        "Paraffin grease": "We show that paraffin grease, sprayed as a film, seals and protects steel piers.",
        "Guards": "We report that night guards and cameras protect steel piers from thieves.",
    }
    stock_papers(workspace := open_home(plan=["?"]), **waxes, **others)
    state = workspace.run(ask(workspace, "How are steel piers protected?", depth="deep", sources=["library"])["id"])
    placed = " ".join(placed_in(state, 0))
    assert ("grease" in placed, "thieves" in placed) == (True, False)


@pytest.mark.parametrize(("ending", "is_kept"), [("a rubber fender.", True), ("a coat of gold.", False)])
def test_a_doubtful_paper_is_reviewed_only_if_it_gives_an_answer(open_home, monkeypatch, ending, is_kept):
    monkeypatch.setattr(Review, "_fit", lambda *_: 0)
    monkeypatch.setattr(Review, "_likeness", lambda *_: 0)
    monkeypatch.setattr(Review, "_by_title", lambda _, passage: -4 * ("fender" in passage.quotes[0].text))
    workspace = open_home(plan=["?"], stem="Steel piers can be protected with", shows={"fender": ending})
    stock_papers(workspace, **{"A fender for steel piers": "We propose a rubber fender that protects steel piers."})
    state = workspace.run(ask(workspace, "How are steel piers protected?", depth="deep", sources=["library"])["id"])
    assert ("fender" in " ".join(placed_in(state, 0))) == is_kept


@pytest.mark.parametrize(
    ("text", "stands"),
    [
        ("Here we show that silt kills the eggs of herring.", True),
        ("In this work we show that silt kills the eggs of herring.", True),
        ("Taken together, these results strongly suggest that silt kills eggs.", True),
        ("These results are in line with those for silt.", False),
        ("Here the silt kills the eggs of the herring.", False),
    ],
)
def test_what_a_paper_says_that_it_showed_stands_alone(text, stands):
    assert can_stand_alone(Quote(source=1, text=text)) == stands


def test_a_papers_next_sentence_is_not_called_another_study():
    earlier = Claim(text="One study found oil.", verdict="supported", quotes=[Quote(source=1, text="We found oil.")])
    state = RunState("", sources={1: Source(title="12", url="")}, findings=[Finding(0, 0, earlier, point=0)])
    claim = Claim(text="One study found silt.", verdict="supported", quotes=[Quote(source=1, text="We found silt.")])
    assert attributed(claim, state, 0).text == "The same study found silt."


def test_a_papers_own_pointers_are_left_behind():
    assert without_pointers("Silt killed eggs (see reference 16).") == "Silt killed eggs."
    assert without_pointers("Silt killed eggs [ 4 , 40].") == "Silt killed eggs."
    assert without_pointers("Silt (Sec. VIII) killed eggs (see Methods).") == "Silt killed eggs."
    text = "Silt (up to 3 cm) killed eggs [19] (Fig. 1b; see Supplementary Information)."
    assert without_pointers(text) == "Silt (up to 3 cm) killed eggs."
    text = "Silt (since June 2019) killed eggs (Voss et al. 2021; Quill and Fenn 2020) and fry (Orlen, 2018)."
    assert without_pointers(text) == "Silt (since June 2019) killed eggs and fry (Orlen, 2018)."
    text = "[citation needed] Some[who?] say that silt [from the dam] killed eggs.[note 2]"
    assert without_pointers(text) == "Some say that silt [from the dam] killed eggs."


@pytest.mark.parametrize(("opening", "is_whole"), [("'s index", False), ("“Silt index”", True), ("The index", True)])
def test_what_is_left_of_a_broken_sentence_is_no_prose(opening, is_whole):
    assert is_prose(f"{opening} is the name for the depth of silt.") == is_whole


def test_a_plan_that_will_go_to_the_web_is_made_without_private_text(open_home, serve):
    serve()
    workspace = open_home(plan=["Who leads the merger?"], form="comparison", compares=["", "", ""])
    stock(workspace, {"Merger": "The merger is led by the treasurer because of a secret debt."})
    for sources, is_shown in ((["web", "library"], False), (["library"], True)):
        workspace.models.model.prompts.clear()
        jobs.ask(
            workspace, "Who leads the merger?", Options(depth="standard", sources=sources, review_plan=True)
        ).work()
        assert any("secret debt" in prompt.request for prompt in workspace.models.model.prompts) == is_shown


HARMS = {
    "silt": ["Silt has buried the gravel on which the herring spawn.", "Herring eggs suffocate under fine silt."],
    "nets": ["Trawl nets take half of the herring each year.", "Finer nets now catch even the young herring."],
    "heat": ["Summer heat has killed many herring larvae."],
}


def stock_harms(workspace):
    stock(workspace, {f"Report {side} {n}": text for side in HARMS for n, text in enumerate(HARMS[side])})


def test_a_plan_keeps_the_themes_that_the_library_has_evidence_for_and_a_last_section_takes_the_rest(open_home):
    workspace = open_home(plan=[" What harm to the herring comes of {}?"], themes=" frescoes; silt; operas; nets; heat")
    stock_harms(workspace)
    state = workspace.run(ask(workspace, "harm to the herring", depth="deep", sources=["library"])["id"])
    placed = {
        state.topics[point.topic].split()[-1].lower(): {each.quotes[-1].text for each in point.excerpts}
        for point in state.points
        if point.topic is not None
    }
    assert placed == {"silt?": set(HARMS["silt"]), "nets?": set(HARMS["nets"]), "report?": set(HARMS["heat"])}


def test_a_sentence_that_does_not_matter_is_left_out_though_there_is_room(open_home):
    workspace = open_home(plan=[question := "What has harmed the herring?"], minor=["Finer"])
    stock_harms(workspace)
    text = ask(workspace, question, depth="standard", sources=["library"])["markdown"]
    assert ("Trawl nets" in text, "Finer nets" in text) == (True, False)


@pytest.mark.parametrize(
    ("said", "is_kept"), [("carry some of the country's grain", True), ("are halted by ice", False)]
)
def test_what_is_concluded_of_all_compared_things_must_hold_of_each(open_home, said, is_kept):
    both = f"Barges and trains {said}."
    compares = ["barges; trains", "none", ""]
    workspace = open_home(plan=["?"], form="comparison", compares=compares, sums={"Question: Compare": [both]})
    documents = {
        "Canals": "Barges are halted by ice in a hard winter.",
        "Loads": "Barges carry 60% of the country's grain.",
        "Wagons": "Trains carry 25% of the country's grain.",
    }
    stock(workspace, documents)
    text = ask(workspace, "Compare barges and trains", depth="deep", sources=["library"])["markdown"]
    assert (f"{both} [1][2]" in text.partition("## 5.")[2], both in text) == (is_kept, is_kept)


def test_a_takeaway_names_the_subject_that_the_model_calls_it(open_home):
    lines = ["Silt is a danger to seals and whales.", "It is suffocating the eggs of herring."]
    workspace = open_home(plan=[question := "What is silt doing to the herring?"], sums={"herring": lines})
    stock_harms(workspace)
    text = ask(workspace, question, depth="standard", sources=["library"])["markdown"]
    assert "silt is suffocating the eggs of herring" in text.lower()


def test_a_comparison_sets_findings_of_the_same_measure_side_by_side(open_home):
    workspace = open_home(plan=["?"], form="comparison", compares=["barges; trains", "none", ""])
    documents = {
        "Canals": "Barges are often halted for weeks by low water on the canals, or by ice in a hard winter.",
        "Loads": "Barges carry 60% of the country's grain.",
        "Rails": "Trains need costly tracks, bridges and signals, which must be renewed in every generation.",
        "Wagons": "Trains carry 25% of the country's grain.",
    }
    stock(workspace, documents)
    record = ask(workspace, "Compare barges and trains", depth="deep", sources=["library"])
    assert record["answer"] == f"{documents['Loads']} {documents['Wagons']}"
    assert "does not rank them" in record["markdown"]


@pytest.mark.parametrize(("word", "is_kept"), [("overnight", False), ("一夜之间", True)])
def test_a_chinese_report_leaves_no_word_untranslated(open_home, monkeypatch, word, is_kept):
    workspace, written = open_home(plan=["淤泥对鲱鱼卵有什么影响？"]), f"淤泥{word}掩埋了鲱鱼卵。"
    stock(workspace, {"Silt": "Silt buried the eggs of the herring overnight."})
    model, reply = workspace.models.model, workspace.models.model._reply
    monkeypatch.setattr(model, "_reply", lambda prompt: f" {written}" if prompt.system == REPORTING else reply(prompt))
    text = ask(workspace, "淤泥对鲱鱼卵有什么影响？", depth="standard", sources=["library"])["markdown"]
    assert (written in text) == is_kept


def test_a_model_that_leans_to_the_first_section_is_asked_from_both_ends(open_home, monkeypatch):
    chosen = set()
    monkeypatch.setattr(ScriptedModel, "_section", lambda _, request, headings: chosen.add(headings[0]) or headings[0])
    plan = [f"How has the dam changed the bay’s {each}?" for each in ("wildlife", "climate", "economy")]
    wages = "Since the dam was built, wages on the bay have fallen by a tenth."
    stock(workspace := open_home(plan=plan), {"Terns": "The dam drove the terns from the bay.", "Work": wages})
    state = workspace.run(ask(workspace, "the dam on the bay", depth="deep", sources=["library"])["id"])
    assert chosen == {"Wildlife", "Economy"}
    assert placed_in(state, state.topics.index(plan[2])) == [wages]


def test_a_thin_section_takes_what_is_about_its_heading_from_a_full_one(open_home):
    plan = ["How are steel piers painted with tar, zinc, epoxy, wax and vinyl?", "What are the dangers?"]
    workspace = open_home(plan=plan)
    notes = {
        "Tar": "Tar is brushed on to steel piers each spring, at low tide.",
        "Zinc": "Steel piers are painted with zinc in a hot bath ashore.",
        "Epoxy": "Divers can spread epoxy on a steel pier without draining the dock.",
    }
    danger = "Painting steel piers with vinyl is hazardous, as its fumes poison workers."
    stock(workspace, {**notes, "Fumes": danger})
    state = workspace.run(ask(workspace, "painting steel piers", depth="standard", sources=["library"])["id"])
    placed = [point.topic for point in state.points for each in point.excerpts if each.quotes[-1].text == danger]
    assert placed == [1]


@pytest.mark.parametrize(
    ("bends", "text", "quotation", "is_bent"),
    [
        (drops_its_year, "Barges carry 60% of grain.", "In 1990, barges carried 60% of grain.", True),
        (drops_its_year, "Barges carried 60% of grain in 1990.", "In 1990, barges carried 60% of grain.", False),
        (drops_its_year, "Barges have carried grain.", "In 1990, barges carried 60% of grain.", False),
        (drops_its_place, "Barges carry less grain.", "In northern Orlen, barges carry less grain.", True),
        (drops_its_place, "Orlen's barges carry less.", "In northern Orlen, barges carry less grain.", False),
        (drops_its_place, "Barges were halted.", "Barges were halted in March 1990.", False),
        (invents_a_long_form, "Direct current (DC) protects piers.", "We find that DC protects piers.", True),
        (invents_a_long_form, "Dip coating (DC) protects piers.", "Dip coatings, or DC, protect piers.", False),
        (invents_a_long_form, "Piers absorb carbon dioxide (CO2).", "Piers absorb CO2.", False),
        (invents_a_long_form, "北方渔业协会认为捕捞量下降了。", "The NFRB found that catches fell.", True),
        (invents_a_long_form, "NFRB认为鲱鱼的捕捞量下降了。", "The NFRB found that catches fell.", False),
        (splits_a_figure, "Of 154 barges, 9 sank.", "Of 3, 154 barges, 9 sank.", True),
        (splits_a_figure, "Of 3,154 barges, 9 sank.", "Of 3, 154 barges, 9 sank.", False),
        (splits_a_figure, "154 barges sank.", "In 1990, 154 barges sank.", False),
        (keeps_a_concession, "The bay was cold in 2011.", "The bay was cold in 2011, but has warmed overall.", True),
        (keeps_a_concession, "The bay has warmed.", "The bay was cold in 2011, but the bay has warmed.", False),
        (keeps_a_concession, "Barges are cheap.", "Although barges are cheap, drought often halts them.", True),
        (keeps_a_concession, "Drought halts barges.", "Although barges are cheap, drought halts barges.", False),
        (drops_a_count, "Locks will close by 2040.", "Orlen's 9 small locks will close by 2040.", True),
        (drops_a_count, "Locks leak.", "Some of the locks leak.", True),
        (drops_a_count, "Some locks leak.", "Some of the locks leak.", False),
        (drops_a_count, "Locks have leaked.", "For 30 years locks have leaked.", False),
        (drops_a_count, "Locks have leaked.", "Since 1990 locks have leaked.", False),
        (widens_its_subject, "Barges carry 60% of grain.", "Diesel barges carry 60% of grain.", True),
        (widens_its_subject, "Diesel barges carry 60%.", "Diesel barges carry 60% of grain.", False),
        (widens_its_subject, "Barges carry 60% of grain.", "Despite locks, barges carry 60% of grain.", False),
        (widens_its_subject, "Barges are dearer than trains.", "Diesel barges are dearer than trains.", True),
        (widens_its_subject, "Barges carry grain.", "Diesel barges carry 60% of grain.", False),
    ],
)
def test_a_figure_keeps_its_year_its_place_and_its_subject(bends, text, quotation, is_bent):
    assert bends(text, quotation) == is_bent


@pytest.mark.parametrize(
    ("text", "stands"),
    [("For the same reason, it needs no anodes at all.", False), ("For steel piers, zinc is the usual coat.", True)],
)
def test_a_pronoun_leans_behind_an_opening_phrase_too(text, stands):
    assert can_stand_alone(Quote(source=1, text=text)) == stands


@pytest.mark.parametrize(
    ("text", "before", "leans"),
    [
        ("The proposal would have set a toll of $4 a tonne.", "", True),
        ("The proposal would have set a toll of $4 a tonne.", "Orlen made a proposal in 1990.", False),
        ("However, the toll rises each year until 2012.", "", True),
        ("More silt now settles on the spawning beds in these regions.", "", True),
        ("Barges are slow, but few of these barges sink.", "", False),
        ("The cost of barges has halved since 1990.", "", False),
        ("The Orlen toll is $4 a tonne.", "", False),
        ("The wading birds left when the dam drowned their mudflats.", "", False),
        ("Silt halves hatching, as we show in this paper.", "", False),
    ],
)
def test_a_sentence_leans_on_what_nothing_names(text, before, leans):
    assert leans_on_the_unnamed(text, RunState("", question="What has the dam changed?"), before) == leans


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Cores show that floods reach the old harbour, which silted up, each century.", ""),
        ("Floods reach the old harbour every few years, bringing silt, sand, and weed.", "years."),
    ],
)
def test_a_sentence_is_not_cut_back_before_its_main_clause_ends(text, rest):
    assert without_last_clause(text).rpartition(" ")[2] == rest


def test_a_summing_up_makes_no_cause_of_what_is_only_said_together(open_home):
    linked = "The water is clearer, leading to larger eelgrass beds."
    workspace = open_home(plan=["What has changed in the bay?"], sums={"Question": [linked]})
    documents = {"Water": "The water of the bay is clearer.", "Weed": "The eelgrass beds of the bay are larger."}
    stock(workspace, documents)
    assert "leading" not in ask(workspace, "the bay", depth="standard", sources=["library"])["markdown"]
    assert adds_a_cause(linked, " ".join(documents.values()))
    assert not adds_a_cause(linked, "Eelgrass has spread because the water is clearer.")


def test_a_comparison_gets_a_table_of_cited_cells(open_home):
    compares, table = ["Arlo Tower; Brey Tower", "height; cost", ""], {"height": ["41 metres", "28 metres"]}
    workspace = open_home(plan=["?"], form="comparison", compares=compares, table=table)
    stock(
        workspace,
        {"Arlo Tower": "Arlo Tower has a height of 41 metres.", "Brey Tower": "Brey Tower has a height of 28 metres."},
    )
    text = ask(workspace, "Compare Arlo Tower and Brey Tower in height and cost", depth="standard")["markdown"]
    assert "| Arlo Tower | 41 metres [1] |\n| Brey Tower | 28 metres [2] |" in text
    assert re.search(r"\*\*Arlo Tower .*41 metres.* Brey Tower .*28 metres", text)
    assert "compare in cost?" in text.partition("Open questions")[2]


def test_each_compared_thing_has_a_section_for_what_no_respect_takes(open_home):
    workspace = open_home(plan=["?"], form="comparison", compares=["sea ice; glaciers", "none", ""])
    said = {
        "Arctic": "Arctic sea ice has thinned by half since 1980.",
        "Alps": "Alpine glaciers lost a tenth of their ice in two summers, and raised the sea.",
    }
    stock(workspace, said)
    state = workspace.run(ask(workspace, "Compare sea ice and glaciers", depth="deep")["id"])
    cited = {
        state.topics[point.topic]: [each.quotes[-1].text for each in point.excerpts]
        for point in state.points
        if point.topic is not None
    }
    assert cited == {"What is known of sea ice?": [said["Arctic"]], "What is known of glaciers?": [said["Alps"]]}


@pytest.mark.parametrize(("written", "is_kept"), [("Glaciers shrank by a tenth.", True), ("Rivers ran high.", False)])
def test_a_comparison_keeps_no_clause_that_is_on_none_of_its_things(open_home, monkeypatch, written, is_kept):
    workspace = open_home(plan=["?"], form="comparison", compares=["sea ice; glaciers", "none", ""])
    stock(workspace, {"Alps": "Glaciers lost a tenth of their ice in two summers, and the rivers ran high."})
    model, reply = workspace.models.model, workspace.models.model._reply
    monkeypatch.setattr(model, "_reply", lambda prompt: f" {written}" if prompt.system == REPORTING else reply(prompt))
    assert (written in ask(workspace, "Compare sea ice and glaciers", depth="deep")["markdown"]) == is_kept


def test_a_comparisons_gist_stays_on_its_things(open_home, monkeypatch):
    workspace = open_home(plan=["?"], form="comparison", compares=["sea ice; glaciers", "none", ""])
    said = {
        "Arctic": "Arctic sea ice has thinned by half since 1980.",
        "Alps": "Glaciers lost a tenth of their ice in two summers, and the rivers ran high.",
    }
    stock(workspace, said)
    model, reply = workspace.models.model, workspace.models.model._reply
    gist = " the rivers ran high."
    monkeypatch.setattr(model, "_reply", lambda prompt: gist if prompt.system == GISTS.system else reply(prompt))
    assert "lost a tenth" in ask(workspace, "Compare sea ice and glaciers", depth="deep")["answer"]


def test_a_respect_takes_what_is_about_it_and_a_thing_keeps_to_its_setting(open_home):
    compares, setting = ["coal; peat", "reliability", ""], "as sources of electricity"
    script = {"compares": compares, "setting": setting, "beside": ["outages"], "minor": ["compost"]}
    workspace = open_home(plan=["?"], form="comparison", **script)
    documents = {
        "Outages": "Coal stations are dependable, and seldom have outages.",
        "Stations": "Peat fuels three power stations, which make a tenth of the island's electricity.",
        "Gardens": "Peat is mixed with sand to make compost for seedlings.",
    }
    stock(workspace, documents)
    question = "Compare coal and peat as sources of electricity in reliability"
    text = ask(workspace, question, depth="deep", sources=["library"])["markdown"]
    sections = dict(re.findall(r"(?s)### 4\.\d (.*?)\n(.*?)(?=\n##)", text))
    assert "outages" in sections["How do coal and peat compare in reliability?"]
    assert "stands in the other sections" in sections["What else is known of coal?"]
    assert ("three power stations" in text, "compost" in text) == (True, False)
    assert "known of coal" not in text.partition("Open questions")[2]


@pytest.mark.parametrize(
    ("question", "kept", "setting"),
    [
        ("Compare ferries and tunnels as ways to cross the sea", "sea", "as ways to cross the sea"),
        ("Compare ferries and Tunnels in cost, during long storms", "storms", "during long storms"),
        ("Are ferries or tunnels better for moving grain?", "moving grain", "for moving grain"),
        ("Are ferries or tunnels better for moving grain?", "for moving grain", "for moving grain"),
        ("In winter, are ferries or tunnels better?", "winter", "winter"),
        ("Compare ferries and tunnels", "", ""),
    ],
)
def test_a_setting_is_kept_whole(question, kept, setting):
    assert whole_setting(kept, ["ferries", "tunnels", "cost"], question) == setting


def test_a_sentence_is_rated_for_its_thing_in_the_setting_and_a_things_own_source_need_not_name_it(open_home):
    compares, setting = ["coal; peat", "none", ""], "sources of electricity"
    workspace = open_home(plan=["?"], form="comparison", compares=compares, setting=setting)
    documents = {
        "Peat": "Bog-fired power stations are important sources of electricity on the island.",
        "Grid": "Coal power stations are important sources of electricity.",
    }
    stock(workspace, documents)
    model, asked = workspace.models.model, []
    weigh, model.weigh = model.weigh, lambda prompt, *rest: asked.append(prompt.request) or weigh(prompt, *rest)
    record = ask(workspace, "Compare coal and peat as sources of electricity", depth="deep", sources=["library"])
    assert any("Bog-fired" in each and "of peat as sources of electricity?" in each for each in asked)
    assert "fired power" in record["answer"]


def test_among_many_sources_a_sentence_on_another_subject_is_passed_over(open_home):
    workspace = open_home(
        plan=["How are steel piers painted?", "What goes wrong in painting steel piers?"], named="painting"
    )
    coats = ["tar", "zinc", "epoxy", "wax", "lead", "vinyl", "enamel", "resin", "bitumen", "alkyd", "latex", "oil"]
    notes = {coat: f"Steel piers are painted with {coat}." for coat in coats}
    stock(workspace, {"Anglers": "Steel piers are popular with anglers, who fish from them at dawn.", **notes})
    text = ask(workspace, "How are steel piers painted?", depth="deep", sources=["library"])["markdown"]
    assert ("painted with" in text, "anglers" in text) == (True, False)


@pytest.mark.parametrize(
    ("claim", "quotation", "is_dropped"),
    [
        ("Barges have lower costs.", "Barges are cheaper than trains.", True),
        ("Fares have decreased by 30%.", "Fares are 30% down compared with the coast's.", True),
        ("Barges cost less than trains.", "Barges are cheaper than trains.", False),
        ("Barges carry grain.", "Barges, which are cheaper than trains, carry grain.", False),
        ("More grain goes by barge.", "Barges carry more than 60% of the grain, a rising share.", False),
    ],
)
def test_a_comparative_keeps_what_it_is_compared_with(claim, quotation, is_dropped):
    assert drops_a_standard(claim, quotation) == is_dropped


@pytest.mark.parametrize(
    ("claim", "quotation", "is_changed"),
    [
        ("The bay warmed by 1.0 °C.", "The bay warmed by nearly 1.0 °C.", True),
        ("Ice lasts five or more days.", "Ice lasts for more than five days.", True),
        ("海湾升温1.0 °C。", "The bay warmed by nearly 1.0 °C.", True),
        ("海湾升温约1.0 °C。", "The bay warmed by nearly 1.0 °C.", False),
        ("Ice lasts at least five days.", "Ice lasts five days or more.", False),
        ("Fever fell in 12 weeks.", "Fever fell over 12 weeks.", False),
        ("The dam opened in 1968.", "The dam opened around the turn of 1968.", False),
        ("The quota is 40 tonnes.", "Boats landed about 40 tonnes, and the quota is 40 tonnes.", False),
    ],
)
def test_a_figure_keeps_its_bound(claim, quotation, is_changed):
    assert changes_a_bound(claim, quotation) == is_changed


def test_an_estimate_is_not_reported_as_exact(open_home, monkeypatch):
    workspace = open_home(plan=[question := "How many herring spawn in the bay?"])
    stock(workspace, {"Bay": "About 9,000 herring spawn in the bay each spring."})
    model, reply = workspace.models.model, workspace.models.model._reply
    exact = " Each spring 9,000 herring spawn in the bay."
    monkeypatch.setattr(model, "_reply", lambda prompt: exact if prompt.system == REPORTING else reply(prompt))
    text = ask(workspace, question, depth="standard")["markdown"]
    assert text.count("9,000") == text.count("About 9,000") > 0


def test_a_sentence_on_a_method_that_nothing_names_is_left_out(open_home):
    workspace = open_home(plan=["How are herring counted?"])
    said = ["The method counted the herring of the bay in one night.", "The method of echo sounding counts herring."]
    stock(workspace, dict(zip("AB", said, strict=True)))
    text = ask(workspace, "How are herring counted?", depth="standard", sources=["library"])["markdown"]
    assert ("one night" in text, "echo sounding" in text) == (False, True)


@pytest.mark.parametrize("is_on", [True, False])
def test_a_reports_failed_sentence_is_searched_for_and_written_again(open_home, monkeypatch, is_on):
    monkeypatch.setenv("LEADLINE_DYNAMIC_RETRIEVAL", str(is_on))
    workspace = open_home(plan=["How high is the Arlo Dam?"])
    stock(workspace, {"Arlo Dam": "The Arlo Dam rises 88 metres above the river."})
    model, wrong, right = workspace.models.model, "The Arlo Dam is 95 metres high.", "The Arlo Dam is 88 metres high."
    reply, lines = model._reply, {REPORTING: f" {wrong}", REVISE.system: f" {right}"}
    monkeypatch.setattr(model, "_reply", lambda prompt: lines.get(prompt.system) or reply(prompt))
    record = ask(workspace, "How high is the Arlo Dam?", depth="standard")
    assert [each["query"] for each in record["rounds"] if each["purpose"] == "unsure"] == [wrong] * is_on
    assert (right in record["markdown"], "95" in record["markdown"]) == (is_on, False)


def test_a_wrong_first_clause_does_not_pass_on_the_strength_of_the_rest(open_home, monkeypatch):
    workspace = open_home(plan=[question := "When do the turbines stand still?"])
    said = "The turbines stand still for about three hours at each turn of the tide"
    stock(workspace, {"Barrage": f"{said}, when batteries and diesel take over."})
    wrong = (
        " The turbines operate for about three hours at a time, then stand still until the tide changes, at which "
        "point batteries and diesel take over."
    )
    model, reply = workspace.models.model, workspace.models.model._reply
    monkeypatch.setattr(model, "_reply", lambda prompt: wrong if prompt.system == REPORTING else reply(prompt))
    text = ask(workspace, question, depth="standard")["markdown"]
    assert ("operate" in text, "stand still for about three hours" in text) == (False, True)


def test_a_summing_up_gives_no_thing_what_was_found_of_another(open_home):
    true, mixed = (
        "Some regions of Antarctica are now losing ice.",
        "Antarctica's most vulnerable regions are past a tipping point.",
    )
    workspace = open_home(plan=["What is happening to the ice?"], sums={"Question: What is": [mixed, true]})
    documents = {
        "North": "The glaciers of Greenland are melting, and have passed a tipping point.",
        "South": "The most vulnerable regions of Antarctica are now losing their ice.",
        "Seas": "Melting ice is raising the sea level.",
    }
    stock(workspace, documents)
    state = workspace.run(ask(workspace, "the ice", depth="standard", sources=["library"])["id"])
    said = " ".join(claim.text for claim in state.said())
    assert (true[1:-1] in said, mixed[1:-1] in said) == (True, False)


def test_a_summing_up_does_not_state_what_someone_only_claims(open_home):
    stated = ["The glaciers of the north will be gone by 2035."]
    workspace = open_home(plan=["What is happening to the glaciers?"], sums={"Question": stated})
    documents = {
        "Survey": "The glaciers are shrinking on every range that was surveyed.",
        "Magazine": "A magazine printed the claim that the glaciers of the north will be gone by 2035.",
    }
    stock(workspace, documents)
    state = workspace.run(ask(workspace, "the glaciers", depth="standard", sources=["library"])["id"])
    dated = [claim.text for claim in state.said() if "2035" in claim.text]
    assert dated
    assert all("claim" in text for text in dated)


def test_a_summing_up_draws_no_link_between_two_sources(open_home):
    linked = "Task-agnostic pruning methods reduce model calibration damage from instruction tuning."
    workspace = open_home(plan=["What is known of training models?"], sums={"Question": [linked]})
    documents = {
        "Pruning": "Task-agnostic pruning methods first prune the model on pretraining data in training.",
        "Calibration": "In training, instruction tuning significantly damages model calibration.",
    }
    stock(workspace, documents)
    text = ask(workspace, "training models", depth="standard", sources=["library"])["markdown"]
    assert ("reduce model" in text, "prune the model" in text, "damages model" in text) == (False, True, True)


def test_a_respect_keeps_only_what_gives_its_answer(open_home):
    workspace = open_home(plan=["?"], form="comparison", compares=["Arlo Tower; Brey Tower", "height", ""])
    documents = {
        "Arlo Tower": "Arlo Tower rises to a height of 41 metres.",
        "Brey Tower": "Brey Tower rises to a height of 28 metres.",
        "Visitors": "Brey Tower was at the height of its fame in the railway age.",
    }
    stock(workspace, documents)
    text = ask(workspace, "Compare Arlo Tower and Brey Tower in height", depth="standard")["markdown"]
    assert ("41 metres" in text, "28 metres" in text, "fame" in text) == (True, True, False)


@pytest.mark.parametrize(
    ("text", "is_empty"),
    [
        ("We also investigate other causes, such as silt.", True),
        ("The herring have been extensively studied.", True),
        ("We compare 40 sites, and find that silt halves hatching.", False),
        ("Silt halves hatching.", False),
    ],
)
def test_a_sentence_that_only_tells_of_inquiry_is_known(text, is_empty):
    assert tells_of_inquiry(text) == is_empty


def test_a_papers_own_voice_is_turned_once():
    probe = "Our SiltScan finds what we missed."
    assert (
        in_third_person(probe, "With sonar, our SiltScan finds it.") == "The authors' SiltScan finds what they missed."
    )
    assert (
        in_third_person("Our Bay Trust counts herring.", "Our Bay Trust counts them.")
        == "Our Bay Trust counts herring."
    )
    assert in_third_person('So we call it "silt".') == 'So the authors call it "silt".'
    assert in_third_person('Renk said: "We lost our nets."') == 'Renk said: "We lost our nets."'
    assert in_third_person("The silt found in this work is fine.") == "The silt found is fine."
    said = in_third_person("In this work, we apply our probe to silt, and we find it sound.")
    assert said == "The authors apply their probe to silt, and they find it sound."


def test_a_brief_cites_every_sentence_and_says_none_twice(brief):
    _, state = brief
    written = state.written()
    assert len({claim.text for claim in written}) == len(written) > 4
    assert all(claim.holds and claim.quotes for claim in written)
    assert len({section.topic for section in state.sections if section.part == "analysis"}) > 1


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


def test_papers_of_one_archive_are_independent_unless_they_share_their_first_author():
    papers = [("arxiv.org", "Tessaly"), ("arxiv.org", "Renk"), ("nature.com", "Renk")]
    state = RunState("")
    rater = Rater(state, {}, 0)
    for n, (site, author) in enumerate([*papers, ("lakes.example", "Quill"), ("lakes.example", "Morrow")]):
        state.sources[n] = Source(n=n, title=f"Study {n}", url=f"https://{site}/abs/{n}", authors=(author,))
        state.credibility[n] = rater.rate(state.sources[n], "")
    quotes = [Quote(source=n, text=text) for n, text in enumerate(["Silt.", "Heat.", "Nets.", "Seals.", "Noise."])]
    assert {quote.source for quote in rater.independent(quotes)} == {0, 2, 3}
