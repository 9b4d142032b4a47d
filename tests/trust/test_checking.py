import random

import pytest

from assistant.run.types import Quote, Source
from assistant.settings import load_settings
from assistant.trust import fidelity
from assistant.trust.checking import Checker
from assistant.trust.names import confused_names, missing_names
from assistant.trust.windows import digest, windows

DAM = "The dam, designed by Nessa Quill, supplies water to 320 million people."
ARMS = "Fever returned in 12% of those given willow tea and in 19% of those given water."
ROWS = "Port: Orlen; Exports: 420; Imports: 455\nPort: Calder; Exports: 280; Imports: 310"
FILLER = " ".join(f"Entry {n} of the log notes calm water and light wind." for n in range(60))


@pytest.fixture
def checker(models):
    return Checker(models.entailer(), load_settings({}).claim_threshold)


@pytest.mark.parametrize(
    ("evidence", "true", "false"),
    [
        (DAM, "Nessa Quill designed the dam.", "Otto Marsh designed the dam."),
        (DAM, "这座大坝为3.2亿人供水。", "这座大坝为3200万人供水。"),
        (DAM, "The dam serves more than 300 million people.", "The dam serves 300 million people."),
        (ARMS, "Fever returned in 12% of the willow tea group.", "Fever returned in 19% of the willow tea group."),
        (ROWS, "Calder had imports of 310.", "Calder had imports of 455."),
        ("Orlen and Calder have 9 and 14 piers, respectively.", "Calder has 14 piers.", "Calder has 9 piers."),
        ("Norvane was bought by Quillon.", "Quillon acquired Norvane.", "Norvane acquired Quillon."),
        ("澄湾公司收购了栖鹭公司。", "栖鹭公司被澄湾公司收购。", "栖鹭公司收购了澄湾公司。"),
        ("Tolls rose from 4% to 7%.", "Tolls rose by 3 percentage points.", "Tolls fell by 3 percentage points."),
        ("Of 80 boats, 40 sank.", "Half of the boats sank.", "A quarter of the boats sank."),
        ("Anglers allege that the mill fouled the river.", "Anglers accuse the mill.", "The mill fouled the river."),
        ("Silt may harm herring eggs.", "Silt might harm the eggs of herring.", "Silt harms herring eggs."),
        ("Nessa Quill is a Dutch engineer.", "Nessa Quill is from the Netherlands.", "Nessa Quill is from Denmark."),
        (f"{FILLER} {DAM} {FILLER}", "Nessa Quill designed the dam.", "Nessa Quill kept the log."),
        (f"{FILLER} {DAM}", "这座大坝为3.2亿人供水。", "这座大坝为3.2万人供水。"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_claim_passes_and_its_near_twin_does_not(checker, evidence, true, false):
    assert [checker.judge(claim, evidence).verdict == "supported" for claim in (true, false)] == [True, False]


@pytest.mark.parametrize(
    ("name", "stated", "is_confused"),
    [
        ("John Smith", "Mary Smith", True),
        ("North Korea", "South Korea", True),
        ("Nigeria", "Niger", True),
        ("Niger", "Nigeria", True),
        ("EBIT", "EBITDAR", True),
        ("Skarp Light", "Skarrow Light", True),
        ("John Smith", "Smith", False),
        ("John Smith", "J. Smith", False),
        ("John Smith", "John Paul Smith", False),
        ("Italian towns", "Italy", False),
        ("WHO", "World Health Organization", False),
    ],
)
def test_a_look_alike_is_not_the_name(name, stated, is_confused):
    claim, evidence = f"Aid went to {name}.", f"Aid went to {stated}."
    assert bool(confused_names(claim, evidence)) == bool(missing_names(claim, evidence)) == is_confused


def test_only_a_pronoun_leaves_its_subject_to_the_claim(checker):
    claim = "Ada Voss taught at the village school."
    subjects = ["She", "Otto Marsh said that he", "The vicar"]
    verdicts = [checker.judge_pair(claim, f"{subject} taught at the village school.").verdict for subject in subjects]
    assert [verdict == "supported" for verdict in verdicts] == [True, False, False]


def test_a_title_lends_a_subject_but_no_fact(checker):
    sources = {1: Source(title="Sea level rise", url="")}
    melting = Quote(
        source=1, text="Under the influence of global warming, melt at the base of the ice sheet increases."
    )
    assert not checker.check(
        "Global warming melts the base of the ice sheet, leading to sea level rise.", [melting], sources
    ).holds
    sources[1] = Source(title="Nessa Quill", url="")
    assert checker.check("Nessa Quill studied law.", [Quote(source=1, text="She went on to study law.")], sources).holds


def test_each_clause_needs_a_source_on_its_own_subject(checker):
    texts = ["The Arlo Dam opened in 1931.", "The Arlo Dam is 88 metres high.", "The Brey Dam is 120 metres high."]
    quotes = [Quote(source=n, text=text) for n, text in enumerate(texts)]
    sources = {n: Source(title="Notes", url="") for n in range(3)}
    assert checker.check("The Arlo Dam opened in 1931, and is 88 metres high.", quotes, sources).sources == [0, 1]
    assert not checker.check("The Arlo Dam opened in 1931, and is 120 metres high.", quotes, sources).holds


def test_a_copy_that_flattens_a_power_is_no_copy(checker):
    quote, sources = Quote(source=1, text="Each dose held 10⁶ cells."), {1: Source(title="Trial", url="")}
    assert not checker.check("Each dose held 106 cells.", [quote], sources).holds


@pytest.mark.parametrize(
    ("restated", "quotation"),
    [("Arlo bought the mill.", "Arlo agreed to buy the mill."), ("It cools by 2 °C.", "It cools by up to 2 °C.")],
)
def test_the_writers_own_sentence_keeps_its_hedges(checker, restated, quotation):
    sources = {1: Source(title="Notes", url="")}
    assert not checker.check(restated, [Quote(source=1, text=quotation)], sources, is_own=True).holds


@pytest.mark.parametrize(
    ("quotation", "faithful", "bent"),
    [
        ("The firm founded a fund in 1995.", "In 1995 the firm set up a fund.", "The firm, founded in 1995, has one."),
        ("Ferries lose as lorries use the bridge.", "As lorries use it, ferries lose.", "Ferries lose as it is used."),
        ("The freight, which is 40% of trade, is grain.", "The freight is grain.", "40% of the freight is grain."),
        ("Coal for home heating is the largest source.", "Coal for heating leads.", "Coal is the largest source."),
        ("Tolls rose to reduce traffic.", "To reduce traffic, tolls rose.", "The toll reduced traffic."),
    ],
)
def test_restatements_that_entailment_lets_pass(quotation, faithful, bent):
    assert [fidelity.is_distorted(claim, quotation) for claim in (faithful, bent)] == [False, True]


def test_windows_fit_and_leave_nothing_out():
    chance = random.Random(3)
    for _ in range(200):
        pieces = [
            f"Word{n}" + chance.choice([" ", ". ", "。", "雾" * 40, "\n"]) for n in range(chance.randrange(1, 60))
        ]
        evidence, room = "".join(pieces), chance.randrange(80, 400)
        shown = windows(evidence, room)
        assert set("".join(shown).replace(" ", "")) >= set("".join(evidence.split()))
        assert all(len(each.replace(" ", "").encode()) <= room for each in [*shown, digest("Word3", evidence, room)])


def test_a_summing_up_may_neither_cut_a_condition_nor_add_a_comparison():
    said = "Turbines have no emissions during operation, and they are quiet."
    assert fidelity.cuts_a_qualifier("Turbines have no emissions.", said)
    assert not fidelity.cuts_a_qualifier("Turbines are quiet.", said)
    assert not fidelity.cuts_a_qualifier("Turbines have no emissions in operation.", said)
    assert fidelity.adds_a_comparison("Turbines are quieter than mills.", said)
