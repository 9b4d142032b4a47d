"""A quick answer: gather evidence for each part of the question, then conclude. Start reading here."""

from assistant.answer.assembly import assemble_answer
from assistant.language.figures import figures_in
from assistant.run import events as ev
from assistant.steps.gather import gather
from assistant.steps.research import Research, Step
from assistant.steps.solve import solve


def quick_research(research: Research) -> Step[None]:
    state = research.state
    reached = max((round_.part for round_ in state.rounds), default=0)  # By a run that is carried on.
    for part in range(reached, len(state.parts)) if state.route != "reasoning" else ():
        yield from gather(research, part)
    yield from conclude_run(research)


def conclude_run(research: Research) -> Step[None]:
    state = research.state
    if state.route == "knowledge":
        yield from assemble_answer(research)
    elif state.route == "reasoning" or state.kept_findings() or _states_figures(state.question):
        yield from solve(research)
        yield ev.Section(part="analysis")
        yield from (ev.Wrote(claim=finding.claim) for finding in state.findings if not finding.withdrawn)


def _states_figures(question: str) -> bool:
    """A sum for which no source has anything may be one that needs none."""
    return sum(not (quantity.is_year or quantity.incidental) for quantity in figures_in(question)[0]) > 1
