"""A finding in short, with its figures: for a table's cell, the summary, and compared things side by side."""

from collections.abc import Sequence

from assistant.language.terms import words
from assistant.language.text import is_whole_sentence
from assistant.models.bounded import as_text
from assistant.models.prompts import Task, in_language
from assistant.report.grounds import as_a_sentence, follows, inference, is_its_own
from assistant.report.things import loses_its_things
from assistant.run.types import Claim
from assistant.steps.prose import is_of_one_study
from assistant.steps.research import Research, Step

BRIEFER = 0.85  # Of a finding's length, at most, for its gist.
SHORT = 140  # Characters. A longer finding is never said again whole.
KNOWN = "We know that"  # After these words the model writes a clause, and not a headline.
_RUST = (
    "- One study reports a 70% cut in the corrosion of test piles with a zinc wax.\n"
    "- Epoxy paint lasts about 15 years in sea water, but cracks in frost.\n"
    "- A pile can also be protected by sacrificial anodes, usually of aluminium, that corrode in its place."
)
_FREIGHT = (
    "- Barges burn 11 g of fuel for each tonne-kilometre, against 16 g for grain trains.\n"
    "- Low water halted barges for 40 days in 2018."
)
GISTS = Task(
    "Shorten each finding to its main point: one short, grammatical sentence, with its articles, its subject, "
    "its hedge, and where or when it holds.",
    (
        (
            _RUST,
            f"- {KNOWN} a zinc wax cut corrosion by 70% in one study.\n"
            f"- {KNOWN} epoxy paint lasts about 15 years in sea water.\n"
            f"- {KNOWN} sacrificial anodes can protect a pile.",
        ),
        (
            _FREIGHT,
            f"- {KNOWN} barges burn less fuel than grain trains.\n"
            f"- {KNOWN} low water halted barges for 40 days in 2018.",
        ),
    ),
    in_chinese=(
        "- 1968年建成的水坝带来泥沙，掩埋了鲱鱼产卵的大部分砾石。\n- 一项研究发现，泥沙上的鱼卵孵化率只有一半。",
        "- 水坝的泥沙掩埋了鲱鱼的产卵场。\n- 泥沙上的鱼卵孵化率减半。",
    ),
)


def in_short(research: Research, findings: Sequence[Claim]) -> Step[list[Claim]]:
    """The gist of each, or else itself."""
    said = list[Claim]()
    for finding in findings:
        short = yield from gists(research, [finding], 1, shown_as="answer", may_copy=True)
        said += short or [finding.model_copy(update={"text": f"“{finding.text}”"}) if finding.verbatim else finding]
    return said


def gists(
    research: Research,
    premises: Sequence[Claim],
    most: int,
    said: Sequence[str] = (),
    shown_as: str = "sentence",
    may_copy: bool = False,
) -> Step[list[Claim]]:
    """A short sentence for each of the first premises that yield one, checked against that premise. If a premise may
    be copied, a general one stands where the model's gist fails."""
    written = list[Claim]()
    opening = f"- {KNOWN}" if research.state.language == "en" else "-"
    for premise in premises:
        if len(written) == most:
            break
        prompt = GISTS.prompt(f"- {as_text(premise.text)}{in_language(research.state.language)}", opening)
        gist = yield from research.model.fill(prompt, research.budget.query, shown_as, one_sentence=False)
        gist = as_a_sentence(research, gist, [premise])
        is_short = may_copy and len(premise.text) <= SHORT
        is_brief = is_short or len(gist) < BRIEFER * len(premise.text)
        is_apt = is_brief and len(words(gist)) > 2 and not loses_its_things(research, gist, premise.text)
        if not (is_apt and is_whole_sentence(gist) and follows(research, gist, premise)):
            is_plain = is_short and not (premise.verbatim or is_of_one_study(premise.quotes[:1]))
            gist = premise.text if is_plain else ""
        if gist and is_its_own(research, gist, [*said, *(claim.text for claim in written)], may_copy):
            written.append(inference(gist, [premise]))
    return written
