import pytest

from assistant.run.types import Quote, Source
from assistant.trust import exact, fidelity
from assistant.trust.checking import Checker


def test_only_untitled_evidence_may_leave_its_subject_to_the_claim():
    claim, evidence = "Ada Voss taught.", "She taught at the village school."
    assert (exact.missing_names(claim, evidence, False), exact.missing_names(claim, evidence, True)) == (
        [],
        ["Ada Voss"],
    )
    assert exact.missing_names(claim, "Otto Marsh said that he taught.", False) == ["Ada Voss"]


def test_a_restatement_must_keep_bounds_and_doubts():
    assert fidelity.drops_a_hedge("It cools by 2 °C.", "It cools by up to 2 °C.")
    assert fidelity.drops_a_hedge("Silt harms eggs.", "Silt may harm eggs.")
    assert fidelity.drops_a_hedge("Arlo bought the mill.", "Arlo agreed to buy the mill.")
    assert fidelity.adds_an_aside("The firm, founded in 1995, set up a fund.", "The firm founded a fund in 1995.")
    assert not fidelity.drops_a_hedge("It could cool by as much as 2 °C.", "It may cool by up to 2 °C.")


@pytest.mark.parametrize(
    ("claim", "passes"),
    [
        ("Nessa Quill designed the dam.", True),
        ("The dam serves 320 million people.", True),
        ("这座大坝为3.2亿人供水。", True),
        ("这座大坝为3200万人供水。", False),
        ("Otto Marsh designed the dam.", False),
        ("The dam was not designed by Nessa Quill.", False),
        ("The dam is made of earth.", False),
    ],
)
def test_the_checker(models, claim, passes):
    evidence = "The dam, designed by Nessa Quill, supplies water to 320 million people."
    assert (Checker(models.entailer(), 0.5).judge(claim, evidence).verdict == "supported") == passes


def test_a_title_lends_a_subject_but_no_fact(models):
    checker, sources = Checker(models.entailer(), 0.5, titled=True), {1: Source(title="Sea level rise", url="")}
    melting = Quote(
        source=1, text="Under the influence of global warming, melt at the base of the ice sheet increases."
    )
    assert not checker.check(
        "Global warming melts the base of the ice sheet, leading to sea level rise.", [melting], sources
    ).holds
    sources[1] = Source(title="Nessa Quill", url="")
    assert checker.check("Nessa Quill studied law.", [Quote(source=1, text="She went on to study law.")], sources).holds


def test_a_restatement_may_not_move_a_year_or_lose_who_acts():
    quotation = "Ferries lose trade as lorries use the bridge, which took 40% of freight in 2010."
    assert fidelity.repeats_a_figure("Opened in 2010, the bridge took 40% of freight in 2010.", quotation)
    assert fidelity.loses_its_agent("Ferries lose trade as the bridge is used.", quotation)
    assert fidelity.dates_it_from_today("The bridge currently takes 40% of freight.", quotation)
    assert fidelity.moves_a_figure("40% of the freight is grain.", "The freight, which is 40% of all trade, is grain.")
    assert fidelity.drops_a_hedge("The effects are floods.", "Potential effects are floods.")
    assert fidelity.drops_a_qualifier("Coal is the largest source.", "Coal for home heating is the largest source.")
    assert fidelity.fulfils_an_aim("The toll reduced traffic.", "A toll was brought in to reduce traffic.")
    assert not fidelity.fulfils_an_aim("To reduce traffic, tolls rose.", "Tolls rose to reduce traffic.")
    assert fidelity.adds_a_cause("The toll caused a fall in trade.", "Trade has fallen since the toll.")
    assert not fidelity.adds_a_cause("The toll caused a fall in trade.", "Trade fell because of the toll.")
    assert fidelity.turns_a_comparison("Pay is more than the rent of $9.", "Rent is $9, which is more than the pay.")
    faithful = "In 2010 the bridge, which is used by lorries, took 40% of freight."
    assert not fidelity.repeats_a_figure(faithful, quotation) and not fidelity.loses_its_agent(faithful, quotation)


def test_a_miscopied_name_is_missing_but_an_adjective_is_not():
    evidence = "In Italy, Skarrow Light was built by Brandvold."
    assert exact.missing_names("So Skarp Light was built.", evidence, True) == ["Skarp Light"]
    assert exact.missing_names("The Italian tower is by Ilse Brandvold.", evidence, True) == []
