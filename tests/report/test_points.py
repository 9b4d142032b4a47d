"""Topic sentences, and the conclusions that are drawn from them."""

import pytest
from homes import ask, stock

from assistant.language.joining import joined
from assistant.trust.hedges import hardens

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
    closing, topic = "Fishing has reduced the herring stock.", "Pollution has killed some eggs of the herring."
    workspace = open_home(plan=[QUESTION], sums={"Question: What": [closing, topic]})
    documents = {
        "Boats": "Fishing by trawlers has reduced the herring stock by half.",
        "Nets": "The herring stock was reduced when fishing with finer nets began to take the young.",
        "Town": "Pollution by sewage has killed many eggs of the herring.",
        "Spill": "In 1990, oil pollution from a wreck killed the herring's eggs on the north shore.",
    }
    stock(workspace, documents)
    [section] = (state := written(workspace, "the herring")).sections
    first = section.paragraphs[0][0]
    assert {claim.text: titles(state, claim) for claim in (first, section.closing)} == {
        closing: {"Boats", "Nets"},
        topic: {"Town", "Spill"},
    }


def test_a_comparison_concludes_what_its_things_share_and_where_they_part(open_home):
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
        "Barges carry grain, and the same holds of trains.": {"Loads", "Wagons"},
        "As for fuel, barges burn diesel as their fuel, while trains burn coal as their fuel.": {"Engines", "Steam"},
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
        ("Silt buried the gravel.", "Silt buried the gravel, which may kill eggs.", False),
    ],
)
def test_what_is_hedged_stays_so(claim, quotation, is_hardened):
    assert hardens(claim, quotation) == is_hardened
