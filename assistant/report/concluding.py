"""What a report says of the whole: its lead, its conclusions and its summary, from the points of its sections."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from assistant.language.terms import holds_phrase
from assistant.language.text import join_sentences
from assistant.language.translation import Message
from assistant.report.gists import gists, in_short
from assistant.report.grounds import inference
from assistant.report.grouping import grouped
from assistant.report.importance import best_of, counterparts, measured_alike
from assistant.report.main_points import TRIES, MainPoints
from assistant.report.sections import aspect_of, known_of, takes_the_rest
from assistant.report.stems import LIMITED, ending_of, stem_of, without_echoes
from assistant.report.takeaways import takeaways
from assistant.report.things import things_in, things_of
from assistant.report.weighing import JOINED, together, unspent
from assistant.run import events as ev
from assistant.run.state import WrittenSection
from assistant.run.types import Claim
from assistant.search.ranking import best_first, in_turns
from assistant.steps.prose import is_a_study
from assistant.steps.research import Research, Step
from assistant.steps.understand import split
from assistant.trust.fidelity import measures_in
from assistant.trust.numbers import missing_figures

IN_CONCLUSION = 10  # Points, unless the question has many parts.
ON_A_THEME = 2
DIRECT = 2  # Findings that answer a question by themselves.
IN_SHORT = 3  # Sentences, in the lead or after it.


@dataclass(frozen=True)
class Paragraph:
    topic: int
    thing: str  # That is compared.
    findings: Sequence[Claim]
    points: Sequence[Claim]


class Concluder:
    def __init__(self, research: Research, paragraphs: Sequence[Paragraph]) -> None:
        self._research, self._state, self._paragraphs = research, research.state, paragraphs
        self._question = research.transcript.question(None)
        things = research.state.compared.things if research.state.compared else ()
        self._things = [thing for thing in things if self._within(None, thing)]
        # The fullest first, and last what fitted none.
        sizes = Counter(each.topic for each in paragraphs for _ in each.findings)
        self._topics = sorted(sizes, key=lambda topic: (takes_the_rest(self._state, topic), -sizes[topic]))

    def conclusions(self) -> Step[list[list[Claim]]]:
        """A paragraph for the question or each part of it, and one for the themes."""
        if len(self._things) > 1:
            return (yield from self._weighed())
        state, paragraphs, spent = self._state, list[list[Claim]](), list[Claim]()
        parts = (yield from split(self._research, self._question)) or [self._question]
        asked = [topic for topic in sorted(self._topics) if state.topics[topic] in parts]
        room = IN_CONCLUSION - ON_A_THEME * (len(self._topics) - len(asked))
        for topic in asked:
            direct = unspent(self._research, (yield from self._direct(state.topics[topic], topic)), spent)
            points = self._unsaid(topic, spent + direct)[: max(JOINED, room // len(asked)) - len(direct)]
            figures = yield from self._figure(self._findings(topic), direct + points)
            paragraphs.append(direct + self._by_meaning(points) + figures)
            points += direct
            spent += points
        themes = list[list[Claim]]()
        for topic in (topic for topic in sorted(self._topics) if topic not in asked):
            points = self._unsaid(topic, spent)[: ON_A_THEME if asked else JOINED]
            theme = state.themes.get(state.topics[topic])
            is_unnamed = theme and not any(holds_phrase(claim.text, theme) for claim in points[:1])
            themes.append(together(self._research, points, Message("In terms of {},", theme) if is_unnamed else ""))
            spent += points
        return [*paragraphs, *([list(chain(*themes))] if asked else themes)]

    def _weighed(self) -> Step[list[list[Claim]]]:
        """How sources rank compared things, what these share, how they stand in each respect, and then what else holds
        of each."""
        research, state = self._research, self._state
        sides = {thing: self._points(known_of(state, thing), thing=thing) for thing in self._things}
        drawn = yield from takeaways(research, self._question, in_turns(list(sides.values())), 2)
        alike = [claim for claim in drawn if len(things_in(state, claim.text, "")) > 1]
        ranking = [each for each in self._findings() if len(things_of(state, each)) > 1]
        short = yield from gists(research, ranking[:TRIES], DIRECT, may_copy=True)
        spent = [claim for claim in short if len(things_in(state, claim.text, "")) > 1]
        first = spent + unspent(research, alike, spent)
        for topic in (topic for topic in sorted(self._topics) if aspect_of(state, topic)):
            if len(points := [claim for thing in self._things for claim in self._unsaid(topic, spent, thing)[:1]]) > 1:
                first += together(self._research, points, Message("In terms of {},", aspect_of(state, topic)))
                spent += points
        paragraphs = [first]
        for thing, points in sides.items():
            fresh = unspent(research, points, spent)[: JOINED + 1]
            figures = yield from self._figure(self._findings(thing=thing), spent + fresh)
            paragraphs.append(self._by_meaning(fresh) + figures)
            spent += paragraphs[-1]
        return paragraphs

    def summary(self) -> Step[list[list[Claim]]]:
        """After the lead, the best figures that neither it nor the conclusions have."""
        yield from self.lead()
        state = self._state
        concluded = [claim for each in state.sections if each.part == "conclusions" for claim in claims_in(each)]
        if len(self._things) > 1:
            groups = [self._findings(thing=thing) for thing in self._things]
        else:
            groups = [self._findings(topic) for topic in self._topics]
        figures, spent = list[Claim](), [*filter(None, [state.answer]), *concluded]
        for findings in groups[: IN_SHORT + 1]:
            figures += (yield from self._figure(findings, spent + figures)) if len(figures) < IN_SHORT else []
        return [figures]

    def lead(self) -> Step[None]:
        """An answer to each part of the question. A comparison's must name each thing."""
        research, state, answers = self._research, self._state, list[Claim]()
        if state.answer or not (findings := self._findings()):
            return
        if len(self._things) > 1:
            answers = yield from self._on_each_thing()
        else:
            parts = (yield from split(research, self._question)) or [self._question]
            for part in parts:
                answers += yield from self._answer(part, len(parts) == 1, answers)
        text = join_sentences([claim.text for claim in without_echoes(research, [answers])[0]])
        yield ev.Answered(claim=inference(text, answers) if answers else findings[0])

    def _on_each_thing(self) -> Step[list[Claim]]:
        """The best point on each, or else figures of one kind. Asked to weigh them, the model ranks what no source
        has."""
        research, state, said = self._research, self._state, list[Claim]()
        sides = [self._findings(thing=thing) for thing in self._things]
        points = [self._points(known_of(state, thing), thing=thing)[:1] for thing in self._things]
        # Without respects, percentages may be of anything.
        is_general = any(stem_of(research, claim) for claim in chain(*points)) and not aspect_of(state, 0)
        if not is_general and (not all(points) or measured_alike(research, sides)):
            return (yield from in_short(research, counterparts(research, sides)))
        for side, own in zip(sides, points, strict=True):
            said += own or (yield from in_short(research, side[:1]))
        return said

    def _answer(self, question: str, is_whole: bool, earlier: Sequence[Claim]) -> Step[list[Claim]]:
        """To the user's question from all sections, or to a part of it from its own. A part that is a gap has none."""
        topics = self._state.topics
        topic = topics.index(question) if question in topics and not is_whole else None
        points = [claim for claim in self._points(question, topic) if stem_of(self._research, claim) != LIMITED]
        points = unspent(self._research, points, earlier)
        if topic is None:  # The conclusions go section by section.
            firsts = [claim for each in self._topics for claim in self._points(question, each)[:1]]
            points.sort(key=lambda claim: claim not in firsts)
        direct = unspent(self._research, (yield from self._direct(question, topic)), earlier)
        points = unspent(self._research, points, [*earlier, *direct])
        return direct + together(self._research, points[: (JOINED if is_whole else 2) - len(direct)])

    def _direct(self, question: str, topic: int | None) -> Step[list[Claim]]:
        """The findings that plainly answer it, in short. Their paragraphs' points may be on something else. A paper's
        answer is more general than its findings."""
        research, findings = self._research, self._findings(topic)
        if any(stem_of(research, claim) for each in self._within(topic, "") for claim in each.points):
            findings = [claim for claim in findings if not is_a_study(self._state, claim.sources[0])]
        fits = research.evidence.relevance(question, [claim.text for claim in findings]) if findings else []
        plain = [findings[n] for n in best_first(fits)[:TRIES] if fits[n] >= research.tuning.reports.answers_from]
        return (yield from gists(research, plain, DIRECT, may_copy=True))

    def _by_meaning(self, points: Sequence[Claim]) -> list[Claim]:
        """A sentence for those that are most alike."""
        endings = [ending_of(self._research, claim) for claim in points]
        groups = grouped(self._research.embedder.embed(endings), 2) if points else []
        return [claim for group in groups for claim in together(self._research, [points[n] for n in group])]

    def _figure(self, findings: Sequence[Claim], spent: Sequence[Claim]) -> Step[list[Claim]]:
        """The gist of the best finding with a figure that no sentence has given. A paper's figures mean little away
        from its experiment."""
        said = " ".join(claim.text for claim in spent)
        own = [each for each in findings if measures_in(each.text) and missing_figures(each.text, said)]
        own = [each for each in own if not is_a_study(self._state, each.sources[0])]
        short = yield from gists(self._research, own[:TRIES], 1, [claim.text for claim in spent])
        return [claim for claim in short if missing_figures(claim.text, said)]

    def _unsaid(self, topic: int, spent: Sequence[Claim], thing: str = "") -> list[Claim]:
        return unspent(self._research, self._points(self._state.topics[topic], topic, thing), spent)

    def _within(self, topic: int | None, thing: str) -> list[Paragraph]:
        return [each for each in self._paragraphs if topic in (None, each.topic) and thing in ("", each.thing)]

    def _findings(self, topic: int | None = None, thing: str = "") -> list[Claim]:
        """The best first."""
        return best_of(self._research, [claim for each in self._within(topic, thing) for claim in each.findings])

    def _points(self, question: str, topic: int | None = None, thing: str = "") -> list[Claim]:
        """Answers first, and those that answer it best. Away from its section, one on a compared thing names it."""
        points = [claim for each in self._within(topic, thing) for claim in each.points]
        is_plain = not thing or topic is not None
        named = [claim for claim in points if is_plain or thing in things_in(self._state, claim.text, "")]
        if not (named or is_plain):  # No thing is left out because its findings could not be shortened.
            named = [inference(each.text, [each]) for each in self._findings(thing=thing) if not each.verbatim][:1]
        best = sorted(best_of(self._research, named, question), key=lambda claim: not stem_of(self._research, claim))
        return unspent(self._research, best)


def concluder_for(research: Research, main: MainPoints) -> Step[Concluder]:
    state, paragraphs = research.state, list[Paragraph]()
    for section in (each for each in state.sections if each.part == "analysis"):
        for claims in section.paragraphs:
            findings = [claim for claim in claims if claim.verdict == "supported" and not state.is_a_statement(claim)]
            if findings and section.topic is not None:
                points, thing = (yield from main.of(section.topic, claims)), things_of(state, findings[0])
                paragraphs.append(Paragraph(section.topic, "".join(thing[:1]), findings, points))
    return Concluder(research, paragraphs)


def claims_in(section: WrittenSection) -> list[Claim]:
    return [claim for paragraph in section.paragraphs for claim in paragraph]
