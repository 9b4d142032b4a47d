"""What works on this computer, and the line that mends what does not."""

import importlib.util
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from assistant.admin.sample import EXAMPLES
from assistant.errors import LeadlineError
from assistant.export.pdf import to_pdf
from assistant.models.cache import cache_folder, physical_cores
from assistant.models.download import is_hub_name
from assistant.models.encoders import CHECKER, ENGLISH_CHECKER, RANKER, encoder_folder
from assistant.models.loading import cached_gguf
from assistant.models.presets import PRESETS
from assistant.run.state import RunState
from assistant.search.web import Web, providers
from assistant.service import jobs
from assistant.service.session import Session
from assistant.service.workspace import Workspace
from assistant.system import RETRY_GPU, has_nvidia_card, user_path

NOT_YET = "not here yet; it is downloaded on first use"


@dataclass(frozen=True)
class Result:
    subject: str
    state: Literal["ok", "note", "fault"]
    detail: str


def examine(workspace: Workspace, try_the_web: bool) -> Iterator[Result]:
    """Nothing is downloaded, and nothing is sent unless `try_the_web`."""
    settings = workspace.settings
    yield Result("Home", "ok", f"{workspace.home} (models in {cache_folder()})")
    yield _back_end()
    yield _server(workspace) if settings.server_url else _language_model(settings.model or "default")
    for role, name in {
        "Embedder": settings.embedder,
        "Ranker": RANKER,
        "Checker": CHECKER,
        "English checker": ENGLISH_CHECKER,
    }.items():
        yield (
            Result(role, "ok", name) if encoder_folder(name).exists() else Result(role, "note", f"{name} is {NOT_YET}")
        )
    yield from _pdf()
    has_ocr = importlib.util.find_spec("rapidocr")
    yield Result("OCR", "ok", "on") if has_ocr else Result("OCR", "note", "off. To read scans, run: scripts/setup ocr")
    names = ", ".join(provider.name for provider in providers(settings))
    # The user's own instance may be asked freely; a company's service only when they say so.
    if try_the_web or (settings.searxng_url and not settings.services):
        failures = Web(settings, None, threading.Event()).probe()
        yield from [Result("Web search", "fault", text) for text in failures] or [Result("Web search", "ok", names)]
    else:
        yield Result(
            "Web search", "note", f"{names}, not contacted. To try it, run: leadline doctor --web" if names else "off"
        )


def self_test(workspace: Workspace, run: Callable[[Session], RunState]) -> Iterator[Result]:
    for example in (example for example in EXAMPLES if example.expected):
        state = run(jobs.ask(workspace, example.question, example.options.model_copy(update={"private": True})))
        if state.status in ("failed", "stopped"):
            yield Result(example.question, "fault", state.error or state.status)
            return
        answer = state.answer
        outcome = f"{answer.text if answer else 'no evidence'} ({state.usage.model}, {state.usage.seconds:.0f} s)"
        if answer and answer.holds and example.expected in answer.text:
            yield Result(example.question, "ok", outcome)
        else:
            yield Result(example.question, "fault", f"{outcome}; expected {example.expected}. Try a larger model.")


def _back_end() -> Result:
    try:
        import llama_cpp
    except (ImportError, OSError, RuntimeError) as error:
        return Result("llama.cpp", "fault", f"{error}. Run: pip install --force-reinstall llama-cpp-python")
    if llama_cpp.llama_supports_gpu_offload():
        return Result("llama.cpp", "ok", f"{llama_cpp.__version__}, on a GPU")
    detail = f"{llama_cpp.__version__}, on {physical_cores()} cores"
    if has_nvidia_card():
        return Result("llama.cpp", "note", f"{detail}, and not on the NVIDIA card. To try it again, run: {RETRY_GPU}")
    return Result("llama.cpp", "ok", detail)


def _language_model(name: str) -> Result:
    if path := cached_gguf(name):
        return Result("Model", "ok", f"{name} ({path})")
    if name in PRESETS or (is_hub_name(name) and not name.endswith(".gguf")):
        return Result("Model", "note", f"{name} is {NOT_YET}")
    if user_path(name).is_dir():
        return Result("Model", "note", f"{name} is converted on first use")
    return Result("Model", "fault", f"there is no {name}. Set LEADLINE_MODEL to a GGUF file or to {', '.join(PRESETS)}")


def _server(workspace: Workspace) -> Result:
    try:
        loaded = workspace.language_model()
    except LeadlineError as error:
        return Result("Model", "fault", str(error))
    model = loaded.model
    lacks = "" if model.capabilities.probabilities else "; it gives no probabilities, so there is no dynamic retrieval"
    detail = f"{model.name} on a server, {model.capabilities.context:,} tokens of context{lacks}"
    return Result("Model", "note", f"{detail}. {loaded.warning}") if loaded.warning else Result("Model", "ok", detail)


def _pdf() -> Iterator[Result]:
    try:
        _, missing_fonts = to_pdf("<p>Report 报告 かな 한글 Отчёт تقرير")
    except LeadlineError as error:
        yield Result("PDF", "fault", str(error))
    else:
        yield Result("PDF", "ok", "Pango and WeasyPrint work")
        found = Result("Fonts", "ok", "Latin, Chinese, Japanese, Korean, Cyrillic and Arabic")
        yield from [Result("Fonts", "fault", warning) for warning in missing_fonts] or [found]
