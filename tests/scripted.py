"""A language model that says what a test tells it to, and what the tests share to drive it."""

import json
import re
import threading

from assistant import jobs, prompts
from assistant.errors import halt_if
from assistant.memory.rewriting import REWRITE
from assistant.models.interface import Capabilities, Piece
from assistant.models.loading import LoadedModel
from assistant.models.presets import Budget, original_of
from assistant.models.toolkit import Toolkit
from assistant.reasoning.prompts import SOLVE
from assistant.record import record_of
from assistant.report import prompts as report
from assistant.values import Options


class ScriptedModel:
    """Searches for `queries` in turn. A finding is the best quotation, unless `says` has one for that query."""

    name = "scripted"
    capabilities = Capabilities(context=4096, probabilities=True)

    def __init__(self, queries=(), says=None, answer="", plan=(), restated="", table=(), steps=(), unsure=()):
        self.queries, self.says, self.answer = list(queries), says or {}, answer
        self.plan, self.restated, self.table = plan, restated, table
        self.steps, self.unsure = steps, unsure
        self.prompts = []
        self.may_write = threading.Event()
        self.may_write.set()

    def count(self, text):
        return len(text if isinstance(text, str) else text.request + text.reply) // 3

    def stream(self, prompt, limit, meter):
        self.prompts.append(prompt)
        while not self.may_write.wait(0.02):
            halt_if(meter.stop)
        reply = self._reply(prompt)
        meter.generated_tokens += 1
        doubted = [match.span() for word in self.unsure for match in re.finditer(word, reply)]
        for n, character in enumerate(reply):
            yield Piece(character, 0.1 if any(start <= n < end for start, end in doubted) else 0.9)

    def weigh(self, prompt, options, meter):
        return [1, 0] if self._next_query(prompt) else [0, 1]

    def _next_query(self, prompt):
        return next((query for query in self.queries if f"<search>{query}<" not in prompt.reply), "")

    def _reply(self, prompt):
        reply = prompt.reply
        if prompt.system == report.PLAN.system:
            return self.plan[reply.count("\n") % len(self.plan)]
        if prompt.system == SOLVE.system:
            line = [*self.steps, "Answer:"][min(reply.count("\n") - reply.count("Known:"), len(self.steps))]
            return (line(reply) if callable(line) else line)[len(reply.rpartition("\n")[2]) :] + "\n"
        if prompt.system == REWRITE.system:
            return {"Idea:": " Find the name first.", "heck:": " Mind the name."}.get(reply[-5:], " Search.")
        if prompt.system == prompts.RESTATE.system:
            return self.restated
        if prompt.system == report.TABULATE.system:
            return self.table["Points" in reply]
        if prompt.system == prompts.EXTRACT.system:
            return next((value for value in self.table[2:] if value in prompt.request), prompts.NOT_STATED)
        if prompt.system == report.WRITE.system:
            return "Notably, " + reply.rpartition("Note: ")[2]
        if prompt.system == report.FIND_GAP.system:
            return ""
        if prompt.system in (report.SUPPOSE.system, report.CONCLUDE.system):
            return "Whales are to blame."
        if reply.endswith("<search>"):
            return self._next_query(prompt)
        if reply.endswith("<answer>"):
            return self.answer(reply) if callable(self.answer) else self.answer
        if reply.endswith("</information>\n<think>"):
            query = reply.rpartition("<search>")[2].partition("<")[0]
            return self.says.pop(query, None) or reply.splitlines()[-3].partition(": ")[2]
        return " more."


class ScriptedToolkit(Toolkit):
    def __init__(self, real, model):
        super().__init__()
        self.embedder, self.ranker, self.entailer, self.model = real.embedder, real.ranker, real.entailer, model

    def language_model(self, name, progress=None):
        return LoadedModel(self.model, Budget(), original=original_of("tiny"))


def stock(workspace, documents, collection="documents"):
    """Adds {title: text} to the library."""
    file = workspace.home.with_name(f"{collection}.jsonl")
    file.write_text("".join(json.dumps({"title": title, "text": text}) + "\n" for title, text in documents.items()))
    assert workspace.add([str(file)], collection).problems == []
    workspace.index()


def ask(workspace, question, **options):
    record = record_of(jobs.ask(workspace, question, Options(**options)).work())
    assert record["status"] != "failed", record["warnings"]
    return record
