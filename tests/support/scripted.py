"""A language model that says what a test tells it to: for faults that no real model makes on demand."""

import re
import threading

from assistant.errors import halt_if
from assistant.language.terms import coverage, repeats
from assistant.language.text import sentences
from assistant.memory.rewriting import REWRITE
from assistant.models.interface import Capabilities, Piece
from assistant.report import (
    answers,
    belonging,
    cells,
    comparison,
    drift,
    gists,
    guesses,
    importance,
    planning,
    scope,
    stems,
    takeaways,
)
from assistant.run.tuning import STANDARD
from assistant.steps import comparing, conclude, expand, follow_up, judging, premises, sift, understand, write_examples
from assistant.steps.dynamic_retrieval import REVISE
from assistant.steps.next_questions import ASK
from assistant.steps.solve_examples import SOLVE
from assistant.steps.transcript import is_transcript

CHARACTERS_A_TOKEN = 3


class ScriptedModel:
    """Searches for `queries` in turn, after the question itself. It writes the lines that `says` has for a query,
    or else copies the nearest sentence. `parts`
    maps each part of the question to its form. `table` has the values that it knows for each column, and `sums`
    its takeaways of findings that hold some words. `asks` has the next question for a sentence that holds
    some words. No section of a report keeps a sentence if it, or the section, has words that are `beside`, and
    one with words that are `minor` does not matter. `themes` are those that it sees in the sources.
    Its answers begin with `stem`, and `shows` has their ending for a source that holds some words. `edits` has its
    second draft of a passage that does, and `expects` its guesses on such a matter."""

    name = "scripted"
    capabilities = Capabilities(context=STANDARD.budget.context, probabilities=True)

    def __init__(
        self, queries=(), says=None, answer="", plan=(), restated="", table=None, steps=(), unsure=(),
        form=None, parts=None, sides=(), reason="", assumed="", answered=None, named="", compares=(), sums=None,
        asks=None, shows=None, beside=("frescoes",), setting=" none", minor=(), themes="", expects=None,
        stem="", edits=None,
    ):  # fmt: skip
        self.queries, self.says, self.answer = list(queries), says or {}, answer
        self.plan, self.restated, self.table = plan, restated, table or {}
        self.compares, self.sums, self.asks = compares, sums or {}, asks or {}
        self.shows, self.setting, self.minor, self.themes = shows or {}, setting, minor, themes
        self.steps, self.unsure, self.beside, self.expects = steps, unsure, beside, expects or {}
        self.form, self.parts, self.sides = form or ("puzzle" if steps else "value"), parts or {}, sides
        self.reason, self.assumed, self.answered, self.named = reason, assumed, answered, named
        self.stem, self.edits, self.prompts, self._written = stem, edits or {}, [], {}
        self.may_write = threading.Event()
        self.may_write.set()

    def count(self, text):
        return len(text if isinstance(text, str) else text.request + text.reply) // CHARACTERS_A_TOKEN

    def stream(self, prompt, limit, meter):
        self.prompts.append(prompt)
        self._wait(meter)
        reply = self._reply(prompt)[: limit * CHARACTERS_A_TOKEN]
        meter.generated_tokens += 1
        doubted = [match.span() for word in self.unsure for match in re.finditer(word, reply)]
        for n, character in enumerate(reply):
            yield Piece(character, 0.1 if any(start <= n < end for start, end in doubted) else 0.9)

    def _wait(self, meter):
        while not self.may_write.wait(0.02):
            halt_if(meter.stop)

    def weigh(self, prompt, options, meter):
        if prompt.system == importance.MATTERS.system:  # A brief writes nothing until it is too late to hurry it.
            self._wait(meter)
        wanted = self._choice(prompt, [option.strip() for option in options])
        assert wanted in [option.strip() for option in options], (wanted, options)
        return [float(option.strip() == wanted) for option in options]

    def _choice(self, prompt, options):
        asked = prompt.request.rpartition("Question: ")[2].partition("\n")[0]
        if prompt.system == understand.FORM.system:
            return self.parts.get(asked, self.form)
        if prompt.system == understand.SPLIT.system:
            return str(len(self.parts) or 1)
        if prompt.system == judging.ANSWERS.system:
            return "yes" if self._is_answered(prompt.request) else "no"
        if prompt.system == expand.GUESS.system:
            return options[0]
        if prompt.system == write_examples.REPORTING:
            return options[0]
        if prompt.system == importance.MATTERS.system:
            return "No" if any(words in prompt.request.partition("\n")[0] for words in self.minor) else "Yes"
        if prompt.system == belonging.SORT.system:
            return self._section(prompt.request, options)
        if prompt.system == sift.HELPS.system:
            return "no"
        if prompt.system == understand.YES_OR_NO.system:
            return "no"
        if prompt.system in (premises.CLASH.system, comparing.CLASH.system, cells.BELONGS.system):
            return "yes"
        if prompt.system == conclude.DECIDE.system:
            return self.answer
        if prompt.system == write_examples.SYSTEM:
            line = self._next_line(prompt)
            if "Done" in options:
                return "[" if line else "Done"
            return max(options, key=lambda n: coverage(line or asked, " ".join(_passage(prompt, n))))
        return options[0 if is_transcript(prompt) and self._next_query(prompt) else 1]

    def _section(self, request, headings):
        """That which has most of its words."""
        said = request.rpartition("Sentence: ")[2].partition("\n")[0]
        questions = dict(zip(headings, re.findall(r"(?m)^- .*?: (.*)", request), strict=True))
        apt = [each for each in headings[:-1] if not any(words in said + questions[each] for words in self.beside)]
        return max(apt, key=lambda each: coverage(said, questions[each]), default=headings[-1])

    def _cell(self, prompt):
        text, _, column = prompt.request.rpartition("Question: ")
        values = next((known for name, known in self.table.items() if column.startswith(name)), [])
        return values if isinstance(values, str) else next((value for value in values if value in text), "")

    def _is_answered(self, findings):
        """Unless the test says: not while there are searches to make and the answer has not turned up."""
        if self.answered is None:
            return not self.queries or callable(self.answer) or self.answer.strip() in findings
        return self.answered(findings) if callable(self.answered) else self.answered

    def _next_query(self, prompt):
        asked = re.split("Question: |问题：", prompt.request)[-1]
        unasked = (q for q in self.queries if f"<search>{q}<" not in prompt.reply and not repeats(q, [asked]))
        return next(unasked, "")

    def _next_line(self, prompt):
        """The script's next line for this prompt's question; nothing once it has run out, or without a script."""
        lines = self.says.get(prompt.request.rpartition("Question: ")[2].partition("\n")[0], [])
        lines = [lines] if isinstance(lines, str) else lines
        return next(iter(lines[self._written.get(prompt.request, 0) :]), "")

    def _write(self, prompt):
        if not prompt.reply.count("\n"):
            self._written[prompt.request] = 0
        line, asked = self._next_line(prompt), prompt.request.rpartition("Question: ")[2]
        self._written[prompt.request] += 1
        title, text = _passage(prompt, prompt.reply.rpartition("[")[2][:-1])
        return line or max(sentences(text), key=lambda sentence: coverage(asked, f"{title} {sentence}"))

    def _reply(self, prompt):
        reply = prompt.reply
        if prompt.system == write_examples.SYSTEM:
            return self._write(prompt)
        if prompt.system in (understand.SPLIT.system, understand.SIDES.system):
            return "".join(f"- {line}\n" for line in [*self.parts, *self.sides][reply.count("- ") :][:1])
        if prompt.system == conclude.DECIDE.system and not reply.endswith("Answer:"):
            reason = self.reason(reply) if callable(self.reason) else self.reason
            return f" {reason}"[len(reply.removeprefix("Reason:")) :]
        if prompt.system in (conclude.DECIDE.system, conclude.LEAD.system) or reply.endswith("<answer>"):
            return self.answer(f"{prompt.request}\n{reply}") if callable(self.answer) else self.answer
        if prompt.system in (expand.PRODUCT.system, expand.GUESS.system, scope.SUBJECT.system):
            return self.named
        if prompt.system == premises.ASSUMPTION.system:
            return self.assumed
        if prompt.system == planning.THEMES.system:
            return self.themes
        if prompt.system == belonging.HEADINGS.system:
            return prompt.request.splitlines()[reply.count("\n")].split()[-1].rstrip("?")
        if prompt.system == planning.PLAN.system:
            asked = self.plan[reply.count("\n") % len(self.plan)]
            return asked.format(reply.rpartition(". ")[2].rstrip(":"))
        if prompt.system == SOLVE.system:
            line = [*self.steps, "Answer:"][min(reply.count("\n") - reply.count("Known:"), len(self.steps))]
            return (line(reply) if callable(line) else line)[len(reply.rpartition("\n")[2]) :] + "\n"
        if prompt.system == REWRITE.system:
            return {"Idea:": " Find the name first.", "heck:": " Mind the name."}.get(reply[-5:], " Search.")
        if prompt.system == REVISE.system:
            return prompt.request.rpartition(": ")[2]
        if prompt.system == follow_up.RESTATE.system:
            return self.restated
        if prompt.system == ASK.system:
            return next((question for words, question in self.asks.items() if words in prompt.request), "")
        if prompt.system == comparison.COMPARE.system:
            return [self.compares[0], self.setting, *self.compares[1:]][reply.count("\n")]
        if prompt.system == cells.AS_A_QUESTION.system:
            return prompt.request.removeprefix("Column:")
        if prompt.system == cells.FILL.system:
            return self._cell(prompt) or cells.NOT_STATED
        if prompt.system == write_examples.REPORTING:
            return f" {sentences(_passage(prompt, reply.rpartition('[')[2][:-1])[1])[-1].removesuffix('.')} too."
        if prompt.system == stems.STEM.system:
            return self.stem and f"{self.stem} …"
        if prompt.system == answers.ANSWER.system:
            return next((f" {said}" for words, said in self.shows.items() if words in prompt.request), " whales.")
        if prompt.system == drift.EDIT.system:
            return next((said for words, said in self.edits.items() if words in prompt.request), "")
        if prompt.system == gists.GISTS.system:
            return prompt.request.splitlines()[reply.count("\n")][1:].replace(" too.", ".")
        if prompt.system == guesses.GUESSES.system:
            lines = next((said for words, said in self.expects.items() if words in prompt.request), [])
            line = next(iter(lines[reply.count("\n") :]), "Whales are to blame.")
            return f"- {line}".removeprefix(reply.rpartition("\n")[2]).removeprefix("-")
        if prompt.system == takeaways.TAKEAWAYS.system:
            lines = next((said for words, said in self.sums.items() if words in prompt.request), [])
            return next(iter(lines[reply.count("\n") :]), "Whales are to blame.")
        if "</search>" not in (opening := f"</search>{reply}".rpartition("<search>")[2]):
            return self._next_query(prompt).removeprefix(opening)
        return " more."


def _passage(prompt, number):
    return re.search(rf"^\[{number}\] (?:(.*?): )?(.*)", prompt.request, re.M).groups("")
