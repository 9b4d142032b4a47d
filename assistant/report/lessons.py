"""What one paper shows, in a general statement. Shown several papers, the model gives one the other's result, and shown
a question, it bends the result to answer that."""

from collections.abc import Sequence

from assistant.language.terms import terms, words
from assistant.language.text import is_whole_sentence
from assistant.models.bounded import as_text
from assistant.models.prompts import Task
from assistant.report.gists import KNOWN
from assistant.report.grounds import as_a_sentence, follows, grounds_for, inference, is_its_own, makes_a_point
from assistant.run.state import RunState
from assistant.run.types import Claim
from assistant.steps.prose import is_a_study
from assistant.steps.research import Research, Step

POSSIBLE = "it is possible to"  # What a paper did is true in general after these words.
OF_THE_PAPER = frozenset(terms("study authors researchers"))  # Such a statement is not general.
LONGEST = 24  # Words.
LESSON = Task(
    "State what the findings show, in one plain statement of 8 to 18 words that stands alone. Use the "
    "findings' own words, with their hedge, and leave out figures and the names of methods.",
    (
        (
            "- In one study, the authors made ZinWax, a zinc wax that is brushed on under water.\n"
            "- On 40 steel piles, ZinWax cut corrosion by 70% against tar.",
            f"{KNOWN} a zinc wax can cut the corrosion of steel piles.",
        ),
        (
            "- In another study, the authors present HerBase, a survey of 900 spawning grounds.\n"
            "- The authors found that herring eggs hatch half as often when they are laid on silt.",
            f"{KNOWN} herring eggs hatch less often on silt.",
        ),
        (
            "- The authors steer a loaded barge through three locks by radio, using a new kind of rudder.",
            f"{KNOWN} {POSSIBLE} steer a loaded barge by radio.",
        ),
    ),
)


def is_a_papers(state: RunState, claim: Claim) -> bool:
    """Only in English, as the checker of other languages grants a general statement too readily."""
    return state.language == "en" and is_a_study(state, claim.sources[0])


def lesson(research: Research, findings: Sequence[Claim], said: Sequence[str]) -> Step[Claim | None]:
    """From that paper's findings. It also cites any other that it follows from."""
    state, request = research.state, "\n".join(f"- {as_text(claim.text)}" for claim in findings)
    for opening in ("", f" {POSSIBLE}"):
        prompt = LESSON.prompt(request, KNOWN)
        line = yield from research.model.fill(prompt, research.budget.query, "sentence", opening, one_sentence=False)
        text = as_a_sentence(research, line, findings)
        is_general = is_whole_sentence(text) and len(words(text)) <= LONGEST and OF_THE_PAPER.isdisjoint(terms(text))
        is_apt = is_general and makes_a_point(text, state.question) and is_its_own(research, text, said)
        if is_apt and (own := grounds_for(research, text, findings)):
            others = [f.claim for f in state.standing_findings() if f.claim.sources[0] != findings[0].sources[0]]
            return inference(text, own + [claim for claim in others if follows(research, text, claim)])
    return None
