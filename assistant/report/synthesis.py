"""Sentences that sum up checked ones: topic sentences, conclusions and the summary. Each is checked against them."""

from collections.abc import Sequence

import regex

from assistant.language.identification import language_of
from assistant.language.terms import FUNCTION_WORDS, coverage, words
from assistant.language.text import is_whole_sentence
from assistant.models.bounded import as_text
from assistant.models.interface import Prompt
from assistant.models.prompts import Task, in_language
from assistant.report.grounds import JOINT, follows, inference, shared_by
from assistant.report.things import loses_its_things
from assistant.run.types import Claim
from assistant.steps.prose import DANGLING, SHELL_NOUN, is_of_one_study
from assistant.steps.research import Research, Step

FEWEST = 3  # Sentences. Fewer speak for themselves.
SHORTEST = 7  # Words, of what is left when a sentence is cut back. Fewer say little, or lack a verb.
BRIEFER = 0.85  # Of a finding's length, at most, for its gist.
KNOWN = "We know that"  # After these words the model writes a clause, and not a headline.
THE_STUDY = regex.compile(r"(?i)\bthe (?:authors|researchers|study|paper)\b(?! of| by| “)")  # Away from its name.
FULL_STOP = regex.compile(r'[.。](?=["”]?$)')
_HERRING = (
    "- Most of the herring's spawning gravel was buried by silt from the 1968 dam.\n"
    "- One study found that eggs hatch half as often when they are laid on silt."
)
_RUST = (
    "- One study reports a 70% cut in the corrosion of test piles with a zinc wax.\n"
    "- Epoxy paint lasts about 15 years in sea water, but cracks in frost.\n"
    "- A pile can also be protected by sacrificial anodes, usually of aluminium, that corrode in its place."
)
_FREIGHT = (
    "- Barges burn 11 g of fuel for each tonne-kilometre, against 16 g for grain trains.\n"
    "- Low water halted barges for 40 days in 2018."
)
_IN_CHINESE = "- 1968年建成的水坝带来泥沙，掩埋了鲱鱼产卵的大部分砾石。\n- 一项研究发现，泥沙上的鱼卵孵化率只有一半。"
_CHINESE = in_language("zh")
TOPIC_SENTENCE = Task(
    "Write the first sentence of a paragraph on these findings. It says in general words what they have in common, in "
    "6 to 12 words, without figures or examples.",
    (
        (_HERRING, "Silt has harmed the herring's breeding."),
        (_RUST, "Steel piles can be protected in several ways."),
        (_IN_CHINESE + _CHINESE, "泥沙损害了鲱鱼的繁殖。"),
        (
            "- Grain fills 60% of all barges on the Orlen.\n- Coal has gone by barge since 1840.\n"
            "- One firm ships its gravel by barge.",
            "Barges carry many kinds of bulk goods.",
        ),
    ),
)
CONCLUSION = Task(
    "Answer the question from the findings, in one sentence of under 30 words that draws them together. Keep their "
    "hedges, leave out figures, and add nothing.",
    (
        (
            f"{_HERRING}\nQuestion: How did the dam harm the herring?",
            "The dam harmed the herring through silt, which buried their spawning gravel and reduced hatching.",
        ),
        (
            f"{_IN_CHINESE}\nQuestion: 水坝对鲱鱼有什么影响？{_CHINESE}",
            "水坝带来的泥沙掩埋了鲱鱼的产卵场，也使鱼卵更难孵化。",
        ),
        (
            f"{_RUST}\nQuestion: What do the findings show?",
            "Coatings such as zinc wax and epoxy paint protect steel piles, as do sacrificial anodes.",
        ),
        (
            f"{_FREIGHT}\nQuestion: Compare barges and trains",
            "Barges use less fuel than trains, but can be halted by low water.",
        ),
    ),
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
        (_IN_CHINESE + _CHINESE, "- 水坝的泥沙掩埋了鲱鱼的产卵场。\n- 泥沙上的鱼卵孵化率减半。"),
        (
            _FREIGHT,
            f"- {KNOWN} barges burn less fuel than grain trains.\n"
            f"- {KNOWN} low water halted barges for 40 days in 2018.",
        ),
    ),
)


def opened(research: Research, paragraph: list[Claim], said: Sequence[str]) -> Step[list[Claim]]:
    """The paragraph behind its topic sentence. That is the model's if it is a general point of the findings, and else
    the finding that comes nearest to it, if that is a general one."""
    if len(paragraph) < FEWEST:
        return paragraph
    prompt = _prompt(research, TOPIC_SENTENCE, paragraph)
    text = yield from research.model.sentence(prompt, research.budget.query, "sentence")
    shared = shared_by(research, text, paragraph) if text else []
    nearest = max(paragraph, key=lambda claim: coverage(text, claim.text))
    if shared and _is_its_own(research, text, [*said, nearest.text]):
        return [inference(text, shared), *paragraph]
    if is_of_one_study(nearest.quotes[:1]):
        return paragraph
    return [nearest, *(claim for claim in paragraph if claim is not nearest)]


def conclusion(
    research: Research, question: str, premises: Sequence[Claim], said: Sequence[str], shown_as: str = "sentence"
) -> Step[Claim | None]:
    """The model's answer from several premises, as far as it follows from them."""
    if len(premises) < 2:
        return None
    prompt = _prompt(research, CONCLUSION, premises, asked=f"\nQuestion: {as_text(question)}")
    whole = yield from research.model.sentence(prompt, research.budget.sentence, shown_as)
    pieces = JOINT.split(body := whole.rstrip(".。"))
    for length in range(len(pieces), 0, -2) if whole else ():
        text = "".join(pieces[:length]) + whole[len(body) :]
        cuts_a_list = pieces[length : length + 1] == [", and "] and "," in pieces[length - 1]
        is_new = _is_its_own(research, text, [*said, *(claim.text for claim in premises)])
        is_a_stub = length < len(pieces) and len(words(text)) < SHORTEST
        if is_new and not (cuts_a_list or is_a_stub) and (drawn := shared_by(research, text, premises)):
            return inference(text, drawn)
    return None


def digest(
    research: Research,
    premises: Sequence[Claim],
    most: int,
    fewest: int = 1,
    shown_as: str = "sentence",
    may_copy: bool = False,
) -> Step[Claim | None]:
    """A clause for each of the first premises that yield one, checked against that premise, and joined by code. Each
    is much shorter than its premise, unless that may be copied: then a general one opens where the model's fails."""
    reply, clauses = "", list[Claim]()
    opening = f"- {KNOWN}" if research.state.language == "en" else "-"
    for premise in premises:
        prompt = _prompt(research, GISTS, premises, reply + opening)
        gist = yield from research.model.fill(prompt, research.budget.query, shown_as, one_sentence=False)
        reply += f"{opening} {gist}\n"
        is_brief = may_copy or len(gist) <= BRIEFER * len(premise.text)
        is_apt = is_brief and len(words(gist)) > 2 and not loses_its_things(research.state, gist, premise.text)
        if not (is_apt and is_whole_sentence(gist) and follows(research, gist, premise)):
            is_plain = may_copy and not (premise.verbatim or is_of_one_study(premise.quotes[:1]))
            gist = premise.text if is_plain else ""
        if gist and _is_its_own(research, gist, [clause.text for clause in clauses]):
            clauses.append(inference(gist, [premise]))
        if len(clauses) == most:
            break
    return _in_one_sentence(research, clauses) if len(clauses) >= fewest else None


def _in_one_sentence(research: Research, claims: Sequence[Claim]) -> Claim:
    """A clause that must keep its capital goes first."""
    clauses = [FULL_STOP.sub("", _uncapitalised(research, claim.text)) for claim in claims]
    are_plain = research.state.language == "en" and len(clauses) == 2 and "," not in " ".join(clauses)
    joint, stop = ("；", "。") if research.state.language in ("zh", "ja") else (", and " if are_plain else "; ", ".")
    text = joint.join(sorted(clauses, key=lambda clause: not clause[0].isupper())) + stop
    return inference(text[0].upper() + text[1:], claims)


def _uncapitalised(research: Research, clause: str) -> str:
    """If the sources write its first word small within a sentence, and it begins no name, as in "New Scientist"."""
    first, _, rest = clause.partition(" ")
    first = first.removesuffix("'s")
    within = {word for quote in research.state.evidence() for word in quote.text.split()[1:]}
    is_small = first.lower() in within and first not in within and not rest[:1].isupper()
    is_common = first[1:] == first[1:].lower() and (first.lower() in FUNCTION_WORDS or is_small)
    return clause[0].lower() + clause[1:] if is_common else clause


def _prompt(research: Research, task: Task, premises: Sequence[Claim], reply: str = "", asked: str = "") -> Prompt:
    listed = "\n".join(f"- {as_text(claim.text)}" for claim in premises)
    language = in_language(research.state.language)
    # An example in Chinese would now and then be followed in an English report.
    examples = tuple(example for example in task.examples if language or not example[0].endswith(_CHINESE))
    return Prompt(task.system, examples, listed + asked + language, reply)


def _is_its_own(research: Research, text: str, said: Sequence[str]) -> bool:
    is_copy = any(min(coverage(text, each), coverage(each, text)) >= research.tuning.overlap.repeats for each in said)
    is_foreign = (language_of(text) == "zh") != (research.state.language == "zh")
    return not (is_copy or is_foreign or DANGLING.match(text) or SHELL_NOUN.match(text) or THE_STUDY.search(text))
