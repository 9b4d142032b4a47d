"""What a section is for: a question, a respect in which things are compared, one of those things, or the rest. The
user may edit the plan, so this is told from its wording."""

from dataclasses import dataclass

from assistant.language.terms import coverage
from assistant.language.translation import Message, translator
from assistant.run.state import RunState
from assistant.steps.research import Research


@dataclass(frozen=True)
class Matter:
    """A question, or a compared thing in its setting, perhaps in one respect."""

    subject: str
    thing: str = ""
    aspect: str = ""


def the_rest(state: RunState) -> str:
    return translator(state.language)(Message("What else do the sources report?"))


def limitations(state: RunState) -> str:
    """Left to word it, the model asks after one method's."""
    return translator(state.language)(Message("What limitations do the sources report?"))


def takes_the_rest(state: RunState, topic: int) -> bool:
    """Of all that matters, or of what is on its thing."""
    is_the_question = state.topics[topic] == state.question and bool(state.themes)
    return is_the_question or state.topics[topic] == the_rest(state) or bool(thing_of(state, topic))


def question_for(state: RunState, topic: int) -> str:
    """One that can be understood without the other sections."""
    if thing := thing_of(state, topic):
        return known_of(state, thing)
    if state.topics[topic] == limitations(state):
        return f"{state.question} {limitations(state)}"
    return state.question if state.topics[topic] == the_rest(state) else state.topics[topic]


def questions_for(state: RunState, topic: int) -> list[str]:
    """What is searched for a section: in a respect, a question about each thing, and for a thing also the respects
    that have no section."""
    if state.compared and (thing := thing_of(state, topic)):
        headed, subject = (
            [aspect_of(state, n) for n in range(len(state.topics))],
            in_setting(state, thing, state.compared.setting),
        )
        return [known_of(state, thing), *(about(state, subject, a) for a in state.compared.aspects if a not in headed)]
    if not (state.compared and (aspect := aspect_of(state, topic))):
        return [question_for(state, topic)]
    return [about(state, in_setting(state, thing, state.compared.setting), aspect) for thing in state.compared.things]


def matters_of(state: RunState, topic: int) -> list[Matter]:
    """In a respect, one for each thing."""
    if state.compared and ((aspect := aspect_of(state, topic)) or thing_of(state, topic)):
        things = state.compared.things if aspect else [thing_of(state, topic)]
        return [Matter(in_setting(state, thing, state.compared.setting), thing, aspect) for thing in things]
    return [] if state.topics[topic] in (the_rest(state), limitations(state)) else [Matter(state.topics[topic])]


def known_of(state: RunState, thing: str) -> str:
    return what_is_known(state, in_setting(state, thing, state.compared.setting if state.compared else ""))


def was_asked(research: Research, aspect: str) -> bool:
    """Whether the user named this respect, and not the model."""
    return coverage(aspect, research.state.question) > research.tuning.overlap.related


def aspect_of(state: RunState, topic: int | None) -> str:
    """Empty for a sub-question that the user wrote."""
    aspects = state.compared.aspects if state.compared else ()
    return next((aspect for aspect in aspects if respect_heading(state, aspect) == state.question_of(topic)), "")


def thing_of(state: RunState, topic: int | None) -> str:
    """The one that has this section to itself. A stored plan may word it as its search is worded."""
    if not state.compared or topic is None:
        return ""
    headings = (own_heading, what_is_known, known_of)
    headed = {heading(state, thing): thing for thing in state.compared.things for heading in headings}
    return headed.get(state.question_of(topic), "")


def own_heading(state: RunState, thing: str) -> str:
    return translator(state.language)(Message("What else is known of {}?", thing))


def what_is_known(state: RunState, subject: str) -> str:
    return translator(state.language)(Message("What is known of {}?", subject))


def in_setting(state: RunState, thing: str, setting: str) -> str:
    return f"{thing}（{setting}）" if setting and state.language == "zh" else f"{thing} {setting}".strip()


def respect_heading(state: RunState, aspect: str) -> str:
    *others, last = state.compared.things if state.compared else ("",)
    listed = Message("{} and {}", ("、" if state.language == "zh" else ", ").join(others), last)
    return translator(state.language)(Message("How do {} compare in {}?", listed, aspect))


def about(state: RunState, thing: str, aspect: str) -> str:
    return translator(state.language)(Message("{1} of {0}", thing, aspect))


def what_is(state: RunState, thing: str) -> str:
    return translator(state.language)(Message("What is meant by {}?", thing))
