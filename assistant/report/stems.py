"""A stem is the first words of any answer to a question. Answers that share one can be listed behind it."""

from collections import Counter
from collections.abc import Sequence

import regex

from assistant.language.terms import coverage, terms
from assistant.language.text import capitalised
from assistant.models.prompts import Task
from assistant.report.sections import limitations
from assistant.run.types import Claim
from assistant.steps.research import Research, Step

STEM = Task(
    "Turn the question into the first words of its answer, up to where the answer itself would come.",
    (
        ("How can steel piers be protected from rust?", "Steel piers can be protected from rust by …"),
        ("Why are the herring declining?", "The herring are declining because of …"),
        ("Which side effects have been seen with salt baths?", "The side effects seen with salt baths include …"),
        ("What limits the life of a coating?", "The life of a coating is limited by …"),
        ("What has the dam changed in the bay?", "In the bay, the dam has …"),
        ("What is known of Brill syndrome?", "Brill syndrome …"),
        ("Which revolts did the Corvane dynasty face?", "The revolts that the Corvane dynasty faced include …"),
        ("Do salt baths shorten Brill fever?", "Salt baths …"),
    ),
)
LIMITED = "The reported limitations include"
LINKS = frozenset(["by", "through", "with", "of", "from", "include", "includes", "including"])  # A name follows.
FOR_AN_OBJECT = regex.compile(r"What (?:do|does|did) ")
BEFORE_ALSO = regex.compile(r"(?<= (?:can|is|are|was|were|has|have))(?= )|(?= includes?\b)")


def stem_for(research: Research, question: str, thing: str = "") -> Step[str]:
    """Only in English, as the checker of other languages grants too much."""
    state, stem = research.state, ""
    if state.language != "en" or research.tuning.is_weak:
        return ""
    if question.endswith(limitations(state)):
        stem = LIMITED
    elif thing:  # The checker misses the setting in most sentences that are within it.
        stem = thing
    else:
        line = yield from research.model.fill(STEM.prompt(research.transcript.clipped(question)), research.budget.query)
        stem, gap, _ = (each.strip() for each in line.replace("...", "…").partition("…"))
        stem += " of" * stem.endswith(" because")  # Then each answer is a name, and can be listed.
        if question.lower().startswith("how ") and stem.endswith(" by"):  # A source gives one way, and not the rule.
            stem = regex.sub(r" (?:is|are) ", " can be ", stem, count=1)
        # The model may go on to an answer of its own.
        stem = stem if gap and terms(stem) and coverage(stem, question) >= research.tuning.overlap.related else ""
    return capitalised(stem)


def stem_of(research: Research, claim: Claim) -> str:
    """Empty unless it is an answer."""
    return research.stems.get(claim.text, "") if claim.verdict == "inference" else ""


def ending_of(research: Research, claim: Claim) -> str:
    """All of a sentence that is no answer."""
    return claim.text.removeprefix(stem_of(research, claim)).lstrip()


def takes_names(research: Research, stem: str) -> bool:
    """As it does behind the verb of a question that asks for its object."""
    asking = (each for each in research.state.topics if FOR_AN_OBJECT.match(each))
    verbs = {verb for each in asking for verb in terms(each.split()[-1])}
    return any(last in LINKS or verbs.intersection(terms(last)) for last in stem.split()[-1:])


def without_echoes(research: Research, paragraphs: Sequence[Sequence[Claim]]) -> list[list[Claim]]:
    """A stem that was heard gets an “also”, and next time gives way. Its opening phrase is said once."""
    heard = Counter[str]()

    def reworded(claim: Claim) -> Claim:
        stem, text = stem_of(research, claim), claim.text
        opening = stem if takes_names(research, stem) else stem.rpartition(", ")[0]
        times, rest = heard[opening], text.removeprefix(opening).lstrip(", ")
        heard.update(filter(None, [opening]))
        if times and not takes_names(research, stem):
            text = capitalised(rest)
        elif times % 2 and BEFORE_ALSO.search(stem):
            text = BEFORE_ALSO.sub(" also", text, count=1)
        elif times:
            text = f"{'Other sources point' if len(claim.sources) > 1 else 'Another source points'} to {rest}"
        return claim.model_copy(update={"text": text})

    return [list(map(reworded, claims)) for claims in paragraphs]
