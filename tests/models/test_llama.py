import random
import threading
import time

import llama_cpp
import pytest
from homes import ask, stock
from model_files import CONTROL, MARKERS, random_model, write_gguf

from assistant.errors import LeadlineError, Stopped
from assistant.models import download, loading
from assistant.models.bounded import BoundedModel
from assistant.models.building import building
from assistant.models.cache import silent
from assistant.models.drafting import FAIR_TRIAL, DraftTimer
from assistant.models.interface import Meter, Prompt
from assistant.models.llama import LlamaModel
from assistant.models.toolkit import Toolkit
from assistant.report.cells import FILL
from assistant.service.workspace import Workspace
from benchmarks.loopback import Reply


@pytest.fixture(scope="module")
def qwen_file(tmp_path_factory):
    return write_gguf(tmp_path_factory.mktemp("qwen") / "random-qwen3.gguf", random_model())


@pytest.fixture
def tiny(models):
    return models.language_model("tiny").model


def test_text_never_becomes_a_special_token(tiny, qwen_file):
    hostile = " ".join(CONTROL + MARKERS)
    for model in (tiny, LlamaModel(qwen_file, "qwen", 1024)):
        harmless, attacked = (
            [
                token
                for token in model.format.encode(Prompt(text, ((text, text),), text, text))[0]
                if token in model.format.special
            ]
            for text in ("plain", hostile)
        )
        assert attacked == harmless != []


def test_a_qwen3_model_that_writes_noise_gets_through_a_whole_run(qwen_file, models, monkeypatch):
    monkeypatch.setenv("LEADLINE_MODEL", str(qwen_file))
    toolkit = Toolkit()
    toolkit.embedder, toolkit.ranker, toolkit.entailer = models.embedder, models.ranker, models.entailer
    stock(workspace := Workspace(models=toolkit), {"Arlo Dam": "The Arlo Dam was designed by Nessa Quill."})
    record = ask(workspace, "Who designed the Arlo Dam?")
    assert (record["status"], record["usage"]["model"]) == ("done", "random-qwen3.gguf")
    assert "Nessa Quill" in record["markdown"]


def test_no_prompt_overflows_the_context_in_any_script(qwen_file):
    model, chance = LlamaModel(qwen_file, "qwen", 512), random.Random(1)
    for _ in range(12):
        alphabet = chance.choice(["ab ", "龘靐齉", "🜲𓂀", "ضص ", "\ud800x"])
        request, reply = ("".join(chance.choices(alphabet, k=chance.randrange(1, 3000))) for _ in range(2))
        meter = Meter()
        BoundedModel(model, meter).unseen(FILL.prompt(request, reply), 30)
        assert 0 < meter.prompt_tokens + meter.generated_tokens <= 512


def test_stop_breaks_off_the_reading_of_a_prompt_and_leaves_the_model_sound(tiny, monkeypatch):
    short, meter, decode, statuses = Prompt("", (), "Count to five.", "1, 2"), Meter(), llama_cpp.llama_decode, []
    expected = [piece.text for piece in tiny.stream(short, 4, Meter())]

    def stop_and_decode(*arguments):
        meter.stop.set()
        while not tiny._interrupter._flag.value:
            time.sleep(0.01)
        statuses.append(decode(*arguments))
        return statuses[-1]

    with monkeypatch.context() as patch, pytest.raises(Stopped):
        patch.setattr(llama_cpp, "llama_decode", stop_and_decode)
        next(tiny.stream(Prompt("", (), "word " * 3000), 5, meter))
    assert statuses == [2]  # Aborted.
    assert [piece.text for piece in tiny.stream(short, 4, Meter())] == expected


@pytest.mark.parametrize(("cost_of_four", "pays"), [(1.7, True), (4, False)])
def test_guessing_ahead_ends_on_a_processor_where_it_costs_more_than_it_saves(cost_of_four, pays):
    pace = DraftTimer()
    for _ in range(FAIR_TRIAL):
        assert pace.guessing_pays()
        pace.spend(False, 1)
        pace.spend(True, cost_of_four)
        pace.guessed_right += 2
    for _ in range(FAIR_TRIAL):
        pace.spend(False, 3)  # The machine has grown busy.
    assert pace.guessing_pays() == pays


def test_the_cache_and_guessing_ahead_change_nothing_that_is_written(tiny, monkeypatch):
    prompt, first, second = Prompt("", (), "Repeat this: one two three four five six.", "one two"), Meter(), Meter()
    guessed = "".join(piece.text for piece in tiny.stream(prompt, 5, first))
    monkeypatch.setattr(tiny, "drafting", False)
    assert "".join(piece.text for piece in tiny.stream(prompt, 5, second)) == guessed
    assert "three four" in guessed
    assert second.prompt_tokens <= 2 < first.prompt_tokens


@pytest.mark.parametrize(
    ("free", "at_hand", "chosen"),
    [(8e9, "medium small", "medium"), (4e9, "medium small", "small"), (8e9, "small", "small")],
)
def test_a_preset_that_fits_stands_in_for_the_default_but_never_for_a_named_model(
    serve, monkeypatch, tmp_path, qwen_file, free, at_hand, chosen
):
    monkeypatch.setenv("HF_ENDPOINT", serve().address)
    monkeypatch.setenv("LEADLINE_CACHE", str(tmp_path))
    monkeypatch.setattr(loading, "available_memory", lambda: free)
    for name in at_hand.split():
        loading._converted(loading.PRESETS[name]).symlink_to(qwen_file)
    loaded = loading.load_model(None, silent)
    assert loaded.model.name == chosen
    assert f"“{chosen}” model stands in" in loaded.warning
    for name, cause in {"default": "refused", "missing.gguf": "There is no model"}.items():
        with pytest.raises(LeadlineError, match=cause):
            loading.load_model(name, silent)


def test_a_download_carries_on_where_it_broke_off(serve, monkeypatch, tmp_path):
    web, fractions = serve(), []
    replies = [Reply(b"first ", headers={"Content-Length": "12"}), Reply(b"second", 206)]
    web.routes["/a/b/resolve/main/m.gguf"] = lambda _: replies.pop(0)
    monkeypatch.setenv("HF_ENDPOINT", web.address)
    monkeypatch.setenv("LEADLINE_CACHE", str(tmp_path))
    assert (
        download.download_file("a/b", "m.gguf", lambda _, done: fractions.append(done)).read_bytes() == b"first second"
    )
    assert fractions == [0.5, 1.0]


def test_an_interrupted_conversion_leaves_no_half_file(tmp_path):
    with pytest.raises(Stopped), building(tmp_path / "m.gguf") as scratch:
        scratch.write_text("half")
        raise Stopped
    assert [path.name for path in tmp_path.rglob("*") if path.suffix != ".lock"] == []


def test_an_encoder_hears_stop(models):
    stop = threading.Event()
    stop.set()
    with pytest.raises(Stopped):
        models.ranker().relevance("query", ["text"], stop)


def test_a_task_goes_on_where_it_left_off_after_another_has_had_its_turn(tiny):
    request = "Repeat this: " + "one two three four five six. " * 5
    first, other = (Prompt(f"You {task} words. " * 40, (), request, "one two") for task in ("repeat", "count"))
    written = "".join(piece.text for piece in tiny.stream(first, 4, Meter()))
    tiny.weigh(other, [" three", " four"], Meter())
    meter = Meter()
    assert "".join(piece.text for piece in tiny.stream(first, 4, meter)) == written
    assert meter.prompt_tokens <= 2
