"""Filling a home, asking it, and reading what it gives."""

import json
import time

import pypdfium2

from assistant.export.record import record_of
from assistant.models.loading import LoadedModel
from assistant.models.presets import original_of
from assistant.models.toolkit import Toolkit
from assistant.run.tuning import STANDARD
from assistant.run.types import Options
from assistant.service import jobs


class ToolkitWith(Toolkit):
    def __init__(self, real, model):
        super().__init__()
        self.embedder, self.ranker, self.entailer, self.model = real.embedder, real.ranker, real.entailer, model

    def language_model(self, name, progress=None):
        return LoadedModel(self.model, STANDARD, original=original_of("tiny"))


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


def wait_until(is_so):
    deadline = time.monotonic() + 120
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def cited(record):
    return [source["title"] for source in record["sources"] if source["cited"]]


def pdf_text(data):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]
