"""Topic sentences, and the conclusions that are drawn from them."""

import random
from types import SimpleNamespace

import pytest
from homes import ask, stock

from assistant.language.joining import joined, listed
from assistant.language.terms import terms
from assistant.language.text import is_forecast
from assistant.report.abbreviations import abbreviations, spelt_out
from assistant.report.concluding import claims_in
from assistant.report.layout import gaps
from assistant.report.stems import without_echoes
from assistant.run.events import Compared, Planned
from assistant.run.state import RunState, WrittenSection
from assistant.run.types import Claim, Quote, Source
from assistant.steps.comparing import _differ
from assistant.steps.prose import in_third_person, is_a_paper, without_pointers
from assistant.steps.write import _without_preamble
from assistant.steps.write_examples import REPORTING
from assistant.trust.checking import Checker
from assistant.trust.hedges import hardens
from assistant.trust.modifiers import with_its_modifiers
from benchmarks.loopback import Page

QUESTION = "What has harmed the herring?"
SILT = {
    "Dam": "Silt from the 1968 dam has harmed the herring by burying the gravel on which they spawn each spring.",
    "Divers": "Divers report that fine silt has harmed the herring, half of whose eggs now suffocate before hatching.",
    "Boats": "Trawlers have harmed the herring by landing far more than their quota since 1970.",
}


def written(workspace, question, depth="standard"):
    return workspace.run(ask(workspace, question, depth=depth, sources=["library"])["id"])


def titles(state, claim):
    return {state.sources[n].title for n in claim.sources}


def test_a_guess_that_sources_bear_out_opens_their_paragraph_and_no_other_is_shown(open_home):
    guesses = ["Seals have harmed the herring.", "Silt has harmed the herring."]
    written_out = [guesses[0], "Silt has harmed the herring, ruining the town."]
    stock(workspace := open_home(plan=[QUESTION], expects={"herring": written_out}), SILT)
    state = written(workspace, QUESTION)
    first, *support = state.sections[0].paragraphs[0]
    assert (first.text, titles(state, first)) == (guesses[1], {"Dam", "Divers"})
    assert {claim.sources[0] for claim in support[:2]} == set(first.sources)
    assert [each.query for each in state.rounds if each.purpose == "belief"] == guesses
    assert not any("Seals" in claim.text for claim in state.said())


@pytest.mark.parametrize(
    "said",
    [
        "Silt from the new dam upstream may have harmed the herring, according to a survey of the bay.",
        "If silt from the new dam upstream has harmed the herring, the bay will need costly dredging.",
    ],
)
def test_what_a_source_only_supposes_bears_out_no_guess(open_home, said):
    guess = "Silt has harmed the herring."
    stock(workspace := open_home(plan=[QUESTION], expects={"herring": [guess]}), {"Dam": said, "Boats": SILT["Boats"]})
    state = written(workspace, QUESTION)
    assert guess in [each.query for each in state.rounds]
    assert guess not in [claim.text for claim in state.said()]


def test_a_paragraph_opens_with_what_its_findings_share(open_home):
    fishing, pollution = "Fishing has reduced the herring stock.", "Pollution has killed some eggs of the herring."
    workspace = open_home(plan=[QUESTION], sums={"Question: What": [fishing, pollution]})
    documents = {
        "Boats": "Fishing by trawlers has reduced the herring stock by half.",
        "Nets": "The herring stock was reduced when fishing with finer nets began to take the young.",
        "Town": "Pollution by sewage has killed many eggs of the herring.",
        "Spill": "In 1990, oil pollution from a wreck killed the herring's eggs on the north shore.",
    }
    stock(workspace, documents)
    [section] = (state := written(workspace, "the herring")).sections
    first = section.paragraphs[0][0]
    assert (first.text, titles(state, first)) in [(fishing, {"Boats", "Nets"}), (pollution, {"Town", "Spill"})]
    assert titles(state, section.closing) == set(documents)
    assert all(each[1:-1] in section.closing.text for each in (fishing, pollution))


def test_a_section_that_gives_no_answer_to_its_stem_is_summed_up_without_it(open_home):
    stock(workspace := open_home(plan=[QUESTION], stem="The herring have been harmed by", shows={"": "seals."}), SILT)
    closing = written(workspace, QUESTION).sections[0].closing
    assert "seals" not in closing.text
    assert len(closing.sources) > 1


def test_a_takeaway_takes_no_words_from_another_finding(open_home):
    mixed = "Warm water may have harmed the herring in shallow northern bays."
    workspace = open_home(plan=[QUESTION], sums={"Question": [mixed]})
    documents = {
        "Heat": "Warm water may have harmed the herring in many places along the coast.",
        "Nets": "Trawlers have harmed the herring in shallow northern bays.",
    }
    stock(workspace, documents)
    assert not any(mixed[1:-1] in claim.text for claim in written(workspace, QUESTION).said())


def test_like_papers_share_a_paragraph_and_their_answers_are_listed_once(open_home):
    shows = {"zinc": "zinc wax.", "anodes": "aluminium anodes.", "tar": "tar that lasts for ever."}
    stem, question = "Steel piers can be protected with", "How are steel piers protected?"
    workspace = open_home(plan=[question], stem=stem, shows=shows)
    documents = {
        "A zinc wax for steel piers": "Here we introduce a zinc wax that divers brush on to steel piers. "
        "We find that zinc wax can stop rust for thirty years, even in the warm lagoons of the south.",
        "Anodes protect steel piers": "We bolt cheap aluminium anodes to steel piers in a busy ferry port. "
        "We show that aluminium anodes can stop rust, as they corrode in place of the pile.",
        "Tar on steel piers": "We revive the old craft of boiling tar for steel piers. "
        "We observe that the tar peeled from half of the protected piles in a single winter.",
        "Hot tar for steel piers": "We try the old craft of boiling tar on steel piers by the estuary. "
        "We found that tar blistered on a third of the protected piles in one summer.",
    }
    stock(workspace, documents)
    state = written(workspace, question, "deep")
    [section] = [each for each in state.sections if each.closing]
    ways = section.closing.text.removeprefix(f"In sum, s{stem[1:]} ")
    assert ways in ("zinc wax and aluminium anodes.", "aluminium anodes and zinc wax.")
    cited = [{claim.sources[0] for claim in claims} for claims in section.paragraphs[:-1]]
    assert set(section.closing.sources) in cited
    assert [claim.text for claim in claims_in(section) if ways in claim.text] == [section.closing.text]
    assert not any("for ever" in claim.text for claim in state.said())


@pytest.mark.parametrize(
    ("question", "stem", "denied", "is_kept"),
    [
        ("How are steel piers protected?", "Steel piers can be protected with", [], True),
        ("How are steel piers protected?", "Steel piers can be protected with", ["Source: Zinc wax"], False),
        ("What weakens steel piers?", "Steel piers are weakened by", [], False),
    ],
)
def test_an_answer_that_is_bent_to_fit_its_question_is_denied(open_home, question, stem, denied, is_kept):
    workspace = open_home(plan=[question], stem=stem, shows={"zinc": "zinc wax."}, minor=denied)
    text = "Here we brush zinc wax on to steel piers under water. We find that the wax stops rust for thirty years."
    stock(workspace, {"Zinc wax for steel piers": text})
    state = written(workspace, question)
    assert state.findings
    assert (f"{stem} zinc wax." in [claim.text for claim in state.said()]) == is_kept


@pytest.mark.parametrize(
    ("endings", "expected"),
    [
        (["silt."], "Eggs die of silt."),
        (["silt.", "heat.", "oil."], "Eggs die of silt, heat and oil."),
        (["silt and sand.", "heat."], "Eggs die of silt and sand; and heat."),
    ],
)
def test_answers_are_listed_behind_their_stem(endings, expected):
    assert listed("Eggs die of", endings) == expected


def test_a_stem_is_not_said_twice_in_the_same_words():
    stems = {f"Eggs are killed by {each}.": "Eggs are killed by" for each in ("silt", "heat", "oil")}
    stems |= {"In frost, barges sink.": "In frost, barges", "In frost, trains stop.": "In frost, trains"}
    stems |= {"Herring eat krill.": "Herring eat", "Herring eat larvae.": "Herring eat"}
    claims = [Claim(text=text, verdict="inference", quotes=[Quote(source=1, text="")]) for text in stems]
    research = SimpleNamespace(stems=stems, state=SimpleNamespace(topics=["What do herring eat?"]))
    assert [claim.text for claim in without_echoes(research, [claims])[0]] == [
        "Eggs are killed by silt.",
        "Eggs are also killed by heat.",
        "Another source points to oil.",
        "In frost, barges sink.",
        "Trains stop.",
        "Herring eat krill.",
        "Another source points to larvae.",
    ]


@pytest.mark.parametrize(
    ("edit", "is_taken"),
    [
        ("Silt from the dam has buried most of the gravel on which herring spawn.", True),
        ("Silt from the dam has buried none of the gravel on which herring spawn.", False),
    ],
)
def test_a_sentence_that_has_drifted_gives_way_to_a_closer_one_that_holds(open_home, monkeypatch, edit, is_taken):
    loose = "Most of the herring spawning gravel is buried beneath silt from the dam."
    said = "Silt from the dam, built amid some protest, has buried most of the gravel on which herring spawn."
    stock(workspace := open_home(plan=[QUESTION], edits={"Silt": edit}), {"Dam": said})
    model, reply = workspace.models.model, workspace.models.model._reply
    monkeypatch.setattr(model, "_reply", lambda prompt: f" {loose}" if prompt.system == REPORTING else reply(prompt))
    [finding] = written(workspace, QUESTION).findings
    assert finding.claim.text == (edit if is_taken else loose)


@pytest.mark.parametrize(
    ("url", "is_one"),
    [("https://arxiv.org/abs/1", True), ("https://en.wikipedia.org/wiki/Pier", False), ("file:///pier.pdf", None)],
)
def test_an_address_may_tell_whose_we_it_is(url, is_one):
    assert is_a_paper(Source(title="Pier", url=url)) is is_one


@pytest.mark.parametrize(
    ("text", "is_one"),
    [
        ("The agency projects that the bay will warm.", True),
        ("The bay could warm by the end of the century.", True),
        ("The fund pays for projects that cut emissions.", False),
        ("The bay is warmer than it would be; and it has warmed in this century.", False),
        ("Silt may explain why the catch fell over the past century.", False),
    ],
)
def test_a_forecast_looks_ahead_within_its_own_clause(text, is_one):
    assert is_forecast(text) == is_one


FREIGHT = {
    "Engines": "Barges burn 11 g of diesel fuel for each tonne that they carry a kilometre.",
    "Steam": "Trains still burn coal as their fuel on the northern lines.",
    "Wrecks": "Barges collided in twelve accidents last year, in which two sailors drowned.",
    "Rails": "Trains derailed in four accidents last year, which injured thirty passengers.",
}


def test_on_the_web_a_respect_that_the_model_added_takes_what_is_nearest(open_home, serve):
    serve(*(Page(f"http://{title.lower()}.example.gov/a", title, text) for title, text in FREIGHT.items()))
    workspace = open_home(plan=["?"], form="comparison", compares=["barges; trains", "none", "fuel; accidents"])
    state = workspace.run(ask(workspace, "Compare barges and trains", depth="deep", sources=["web"])["id"])
    cited = {
        state.topics[section.topic].split()[-1]: {t for claims in section.paragraphs for t in titles(state, claims[0])}
        for section in state.sections
        if section.part == "analysis" and section.paragraphs
    }
    assert cited == {"fuel?": {"Engines", "Steam"}, "accidents?": {"Wrecks", "Rails"}}


def test_in_a_library_a_respect_that_the_model_added_is_only_a_column(open_home):
    workspace = open_home(plan=["?"], form="comparison", compares=["barges; trains", "none", "fuel; music; accidents"])
    stock(workspace, FREIGHT)
    state = written(workspace, "Compare barges and trains", "deep")
    assert state.topics == ("What is known of barges?", "What is known of trains?")
    assert state.table.columns == ("fuel", "accidents")
    cells = [titles(state, state.table.cells[row, column]) for column in (0, 1) for row in (0, 1)]
    assert cells == [{title} for title in FREIGHT]


def test_a_comparison_leads_with_an_answer_on_each_thing(open_home):
    shows = {"Barges": "are halted during frosts, which is costly.", "Trains": "are delayed during frosts."}
    compares = ["barges; trains", "none", ""]
    workspace = open_home(plan=["?"], form="comparison", compares=compares, setting="during frosts", shows=shows)
    documents = {
        "Canals": "Barges are halted during frosts, when the locks freeze.",
        "Points": "Trains are delayed during frosts, since their points stick.",
    }
    stock(workspace, documents)
    state = written(workspace, "Compare barges and trains during frosts", "deep")
    assert state.answer.text == "Barges are halted during frosts. Trains are delayed during frosts."


@pytest.mark.parametrize(
    ("ending", "lead"),
    [
        ("are halted by ice during frosts.", "Barges are halted by ice."),
        ("are halted by ice because of frosts.", ""),
        ("would be halted by ice.", ""),
    ],
)
def test_an_answer_neither_adds_the_setting_nor_loses_a_condition(open_home, ending, lead):
    shows, compares = {"Barges": ending, "Trains": "are delayed during frosts."}, ["barges; trains", "none", ""]
    workspace = open_home(plan=["?"], form="comparison", compares=compares, setting="during frosts", shows=shows)
    documents = {
        "Canals": "Barges are halted by ice, and their crews are then sent home without pay.",
        "Points": "Trains are delayed during frosts, since their points stick.",
    }
    stock(workspace, documents)
    state = written(workspace, "Compare barges and trains during frosts", "deep")
    assert state.answer.text.startswith(lead or "Barges are halted by ice, and")
    assert not any(ending[:-1] in claim.text for claim in state.said())


def test_a_comparisons_conclusions_open_with_how_a_source_ranks_its_things(open_home):
    compares = ["Orlen Canal; Calder Canal", "none", ""]
    documents = {
        "Orlen": "The Orlen Canal carries 60% of the country's grain from the inland farms to the ports.",
        "Calder": "The Calder Canal was dug in 1820 to bring coal down from the northern mines.",
        "Both": "The Orlen is two metres deeper than the Calder along its whole length.",
    }
    stock(workspace := open_home(plan=["?"], form="comparison", compares=compares), documents)
    state = written(workspace, "Compare the Orlen and the Calder Canal", "deep")
    [conclusions] = [section for section in state.sections if section.part == "conclusions"]
    assert state.compared.things == ("the Orlen Canal", "the Calder Canal")
    assert conclusions.paragraphs[0][0].text == documents["Both"]


def test_the_finding_that_plainly_answers_leads_before_any_paragraphs_point(open_home):
    question, aside = "How are steel piers protected from rust?", "Anodes on steel piers must be replaced at times."
    workspace = open_home(plan=[question], sums={"Question": [aside]})
    documents = {
        "Care": "Steel piers are protected from rust by paint and by zinc anodes.",
        "Divers": "Divers must replace the worn anodes on steel piers every ten years.",
        "Costs": "The anodes on steel piers must be replaced when half of their metal is gone, at great cost.",
    }
    stock(workspace, documents)
    assert written(workspace, question).answer.text.startswith(documents["Care"])


def test_what_someone_claims_comes_with_its_rebuttal_and_is_not_concluded(open_home):
    claimed = "Some fishers argue that seals have harmed the herring by eating their young."
    denied = "Seals have not harmed the herring, and never eat their young."
    workspace = open_home(plan=[QUESTION], minor=["have not"])
    stock(workspace, {"Seals": f"{claimed} {denied}", **SILT})
    state = written(workspace, QUESTION)
    assert {claimed, denied} <= {each.quotes[-1].text for point in state.points for each in point.excerpts}
    assert not any("argue" in claim.text for claim in state.said() if claim.verdict == "inference")


@pytest.mark.parametrize(
    ("one", "other", "do_differ"),
    [
        ("We find that silt kills the eggs of herring.", "We find that silt does not kill the eggs of herring.", True),
        ("We demonstrate full control of one large barge.", "We demonstrate control of a pair of small barges.", False),
        ("Barges carry grain down to the ports.", "Barges carry grain down, but also bring coal up.", False),
    ],
)
def test_only_sentences_that_deny_each_other_differ(open_home, one, other, do_differ):
    checker = Checker(open_home().models.entailer(), 0.5)
    assert (
        _differ(SimpleNamespace(checker=checker), Quote(source=1, text=one), Quote(source=2, text=other)) == do_differ
    )


@pytest.mark.parametrize(
    ("text", "source", "expected"),
    [
        ("If barges leak, they sink.", "If old barges leak they will sink.", "If old barges leak, they sink."),
        ("Barges can leak.", "In frost, the wooden barges may leak.", "Wooden barges can leak."),
        ("The “barges” leak.", "The old barges leak.", "The old “barges” leak."),
        ("The barges leak.", "The old “barges” leak.", "The old barges leak."),
        ("A barge sank.", "In 1990, an unladen barge sank.", "An unladen barge sank."),
        ("Dams have a warming effect.", "Dams bring some local warming.", "Dams have a local warming effect."),
        ("Barges leak if old.", "Old barges leak.", "Barges leak if old."),
        ("It says that silt kills.", "It says that because silt kills, eggs are few.", "It says that silt kills."),
        ("Barges can have leaks.", "We have found leaks in barges.", "Barges can have leaks."),
        ("Wax can enhance grip.", "Wax can cause large enhancement.", "Wax can enhance grip."),
        ("The barges sank.", "The old barges and the new barges sank.", "The barges sank."),
        ("淤泥掩埋了鱼卵。", "Fine silt buried the eggs.", "淤泥掩埋了鱼卵。"),
    ],
)
def test_a_modifier_that_was_left_out_is_put_back(text, source, expected):
    assert with_its_modifiers(text, source) == expected


def test_putting_modifiers_back_only_adds_the_sources_words():
    pick, vocabulary = random.Random(0), "the a an if old local barges leak, silt have eggs (eggs) 40 é of".split()  # noqa: SIM905
    for _ in range(2000):
        text, source = (" ".join(pick.choices(vocabulary, k=pick.randrange(8))) for _ in range(2))
        restored = terms(with_its_modifiers(text, source))
        assert [term for term in restored if term in terms(text)] == terms(text)
        assert set(restored) <= set(terms(f"{text} {source}"))


def test_a_comparison_concludes_how_its_things_stand_in_each_respect(open_home):
    expects = {
        "barges\nOnly on its: fuel": ["Barges burn diesel as their fuel."],
        "trains\nOnly on its: fuel": ["Trains burn coal as their fuel."],
        "Subject: barges": ["Barges burn diesel as their fuel.", "Barges carry grain."],
    }
    compares = ["barges; trains", "fuel", ""]
    workspace = open_home(plan=["?"], form="comparison", compares=compares, expects=expects)
    documents = {
        "Engines": "Since 1950, all barges on the Orlen canal have burned diesel as their only fuel, at 11 g a tonne.",
        "Steam": "On the northern lines, trains still burn coal as their fuel, which is mined near Calder.",
        "Loads": "Barges carry 60% of the country's grain from the inland farms to the ports.",
        "Wagons": "Trains carry 25% of the country's grain, mostly in winter.",
    }
    stock(workspace, documents)
    state = written(workspace, "Compare barges and trains in fuel", "deep")
    [conclusions] = [section for section in state.sections if section.part == "conclusions"]
    assert {claim.text: titles(state, claim) for claim in conclusions.paragraphs[0]} == {
        "In terms of fuel, barges burn diesel as their fuel, and trains burn coal as their fuel.": {"Engines", "Steam"},
    }


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        (["Silt has harmed eggs.", "Nets have harmed eggs."], "Silt and nets have harmed eggs."),
        (["Eggs are killed by silt.", "Eggs are killed by heat."], "Eggs are killed by silt and by heat."),
        (["Silt kills.", "Orlen has a dam.", "Nets tear."], "Silt kills, Orlen has a dam, and nets tear."),
        (["Silt is deadly.", "Silt can be dredged."], "Silt is deadly and can be dredged."),
        (["Silt is not deadly.", "Nets are not deadly."], "Silt is not deadly, and nets are not deadly."),
        (["Silt kills eggs.", "Silt levels rise."], "Silt kills eggs, and silt levels rise."),
        (["Nets tear.", "Silt Watch counts eggs."], "Nets tear, and Silt Watch counts eggs."),
        (["Silt kills, it seems.", "Nets tear."], "Silt kills, it seems; and nets tear."),
        (["Silt is fine.", "Orlen has a dam.", "Nets are fine."], "Silt and nets are fine, and Orlen has a dam."),
    ],
)
def test_joined_sentences_say_once_what_they_share(sentences, expected):
    assert joined(sentences, {"silt", "nets", "eggs"}) == expected


@pytest.mark.parametrize(
    ("claim", "quotation", "is_hardened"),
    [
        ("Silt poses a threat to herring eggs.", "Silt may threaten herring eggs.", True),
        ("Silt kills herring eggs.", "Silt could kill herring eggs.", True),
        ("Silt can kill herring eggs.", "Silt could kill herring eggs.", False),
        ("Models predict more silt.", "Models suggest more silt.", False),
        ("Silt buried the gravel.", "Silt buried the gravel, which may kill eggs.", False),
        ("The decline was caused by silt.", "The decline is often attributed to silt.", True),
        ("Silt is the chief cause.", "Silt appears to be the chief cause.", True),
    ],
)
def test_what_is_hedged_stays_so(claim, quotation, is_hardened):
    assert hardens(claim, quotation) == is_hardened


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We show, for the first time, how to steer.", "The authors show, for the first time, how to steer."),
        ("We built a lock, enabling us to sail.", "The authors built a lock, enabling them to sail."),
        ("This review discusses barges.", "The authors discuss barges."),
        ("This study briefly applies radar.", "The authors briefly apply radar."),
        ("This work is hard on barges.", "This work is hard on barges."),
        ("Barges are used on canals20,21,22 and rivers5–7.", "Barges are used on canals and rivers."),
        ("Barges cost about1,500 crowns.", "Barges cost about1,500 crowns."),
        ("Barges are steered by python3 scripts.", "Barges are steered by python3 scripts."),
    ],
)
def test_a_papers_sentence_stays_whole_in_the_reports_voice(text, expected):
    assert in_third_person(_without_preamble(without_pointers(text), "steering barges")) == expected


def test_an_abstract_that_says_this_paper_is_reported_with_its_result(open_home):
    coats = ["tar", "epoxy", "lead", "vinyl", "enamel", "resin", "bitumen", "alkyd", "latex", "oil", "glass", "cement"]
    abstract = ["This paper introduces a zinc wax for steel piers.", "This method stops rust for thirty years."]
    others = {f"A {coat} coat for steel piers": f"We propose a coat of {coat} for steel piers." for coat in coats}
    workspace = open_home(plan=[" What {} are known?"])
    stock(workspace, {"A zinc wax for steel piers": " ".join(abstract), **others})
    state = written(workspace, "How are steel piers protected?", "deep")
    assert abstract in [[quote.text for quote in each.quotes] for point in state.points for each in point.excerpts]


def test_a_guess_needs_more_than_its_things_name_and_common_knowledge(open_home):
    guess = "Ice cores contain layers that represent different time periods."
    compares = ["ice cores; corals", "none", ""]
    workspace = open_home(plan=["?"], form="comparison", compares=compares, expects={"ice cores": [guess]})
    said = "Direct data does not exist for periods earlier than those represented in the record of the ice cores."
    stock(workspace, {"Gas": said, "Reefs": "Corals record the warmth of the sea in which they grew."})
    state = written(workspace, "Compare ice cores and corals", "deep")
    assert guess in [each.query for each in state.rounds]
    assert not any("layers" in claim.text for claim in state.said())


def test_the_initials_of_the_users_phrase_are_spelt_out():
    known = abbreviations(RunState("", question="How is optical coherence tomography improved?"))
    assert spelt_out("OCT beats US and MRI.", known) == "optical coherence tomography beats US and MRI."


def test_a_takeaway_that_adds_only_filler_to_its_question_is_left_out(open_home):
    workspace = open_home(plan=[QUESTION], sums={"Question": ["Something has harmed the herring there."]})
    stock(workspace, SILT)
    assert not any("omething" in claim.text for claim in written(workspace, QUESTION).said())


@pytest.mark.parametrize(("question", "is_a_gap"), [("Compare Arlo and Brey", False), ("Arlo or Brey: floods?", True)])
def test_a_respect_that_nobody_asked_for_is_no_gap_if_other_sections_speak_of_it(question, is_a_gap):
    topics = ("How do Arlo and Brey compare in floods?", "What else is known of Arlo?")
    section = WrittenSection("analysis", 1, "", [[Claim(text="Arlo has had floods.", verdict="supported")]])
    compared = Compared(things=("Arlo", "Brey"), aspects=("floods",))
    state = RunState("", question=question, plan=Planned(topics=topics), compared=compared, sections=[section])
    assert gaps(state) == [topics[0]] * is_a_gap
