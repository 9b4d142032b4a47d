"""The small models that embed, rank and check, run as 8-bit ONNX."""

import json
import shutil
import threading
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from assistant.errors import halt_if
from assistant.language.identification import language_of
from assistant.models import download
from assistant.models.building import building, convert_apart
from assistant.models.cache import Progress, cache_folder, physical_cores, silent
from assistant.models.names import require_encoder

RANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
CHECKER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
ENGLISH_CHECKER = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"

BATCH_TOKENS = 512  # Small batches stay in the processor's cache, and let Stop be heard between them.
Pair = tuple[str, str]
UNRELATED = (
    "Who mended the harbour wall?",
    "The soup needs more salt.",
    "How is interest on a loan compounded?",
    "Glaciers carve deep valleys over centuries.",
    "Which key signature has three flats?",
    "The compiler reports an unused variable.",
    "Why do some children get hay fever?",
    "Our team lost the final on penalties.",
)


def encoder_folder(name: str) -> Path:
    return cache_folder("encoders") / "--".join(part.strip(":\\/") for part in Path(name).parts)


def fetch_encoder(name: str, kind: str, progress: Progress) -> Path:
    """Downloads and converts it, unless that has been done."""
    if (folder := encoder_folder(name)).exists():
        return folder
    require_encoder(name)
    is_local = Path(name).is_dir()
    with building(folder, name, progress) as scratch:
        if scratch:
            weights = Path(name) if is_local else download.download_weights(name, progress)
            convert_apart("assistant.models.to_onnx", weights, scratch, kind, name, progress)
    if not is_local:
        shutil.rmtree(download.download_folder(name), ignore_errors=True)
    return folder


class Encoder:
    kind: str

    def __init__(self, name: str, progress: Progress = silent) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self.name = name
        folder = fetch_encoder(name, self.kind, progress)
        self.facts = json.loads((folder / "facts.json").read_text())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.facts["limit"])
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a page is text.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = physical_cores()
        options.log_severity_level = 3
        # Threads that spin after a call would take the cores from the language model.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])

    def _run(self, inputs: Sequence[str] | Sequence[Pair], stop: threading.Event | None) -> np.ndarray:
        encodings = self._tokenizer.encode_batch(list(inputs))
        outputs: dict[int, np.ndarray] = {}
        for rows in length_sorted_batches([len(encoding) for encoding in encodings]):
            if stop:
                halt_if(stop)
            batch = [encodings[row] for row in rows]
            for encoding in batch:
                encoding.pad(len(batch[-1]), pad_id=self.facts["padding"])
            arrays = {
                "input_ids": [encoding.ids for encoding in batch],
                "attention_mask": [encoding.attention_mask for encoding in batch],
                "token_type_ids": [encoding.type_ids for encoding in batch],
            }
            feed = {wanted.name: np.array(arrays[wanted.name], np.int64) for wanted in self._session.get_inputs()}
            outputs.update(zip(rows, self._session.run(None, feed)[0], strict=True))
        return np.stack([outputs[row] for row in range(len(encodings))])


def length_sorted_batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Row numbers, shortest first, in batches that waste little on padding."""
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[row] > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch


class Embedder(Encoder):
    kind = "embedder"

    def embed(self, texts: Sequence[str], role: str = "document", stop: threading.Event | None = None) -> np.ndarray:
        """One unit vector for each text; `role` is "document" or "query"."""
        prefix = self.facts["prompts"].get(role) or ""
        vectors = self._run([prefix + text for text in texts], stop)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def calibrated(self, cosine: float) -> float:
        """0 for unrelated texts and 1 for the same text. Raw cosines lie in a range of each embedder's own."""
        return (cosine - self._unrelated) / (1 - self._unrelated)

    @cached_property
    def _unrelated(self) -> float:
        vectors = self.embed(UNRELATED, "query")
        return float((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean())


class Ranker(Encoder):
    kind = "classifier"

    def relevance(self, query: str, texts: Sequence[str], stop: threading.Event | None = None) -> list[float]:
        """Log-odds that each text answers the query."""
        return self._run([(query, text) for text in texts], stop)[:, 0].tolist() if texts else []


class EntailmentModel(Encoder):
    kind = "classifier"

    def judge(self, pair: Pair, stop: threading.Event | None) -> np.ndarray:
        [logits] = self._run([pair], stop)
        weights = np.exp(logits - logits.max())
        return (weights / weights.sum())[
            [self.facts["labels"].index(label) for label in ("entailment", "contradiction")]
        ]


class Entailer:
    """A large model that was trained on English, and a multilingual one."""

    def __init__(self, progress: Progress = silent) -> None:
        self._english, self._multilingual = (EntailmentModel(name, progress) for name in (ENGLISH_CHECKER, CHECKER))

    def judge(self, evidence: str, claim: str, stop: threading.Event | None = None) -> tuple[float, float]:
        """The probabilities that the evidence entails the claim, and that it contradicts it."""
        languages = {language_of(evidence), language_of(claim)}
        # The large model reads some Chinese, and sees who did what where the other does not.
        share = 1 if languages == {"en"} else 0.5 if "zh" in languages else 0
        weights = {self._english: share, self._multilingual: 1 - share}
        judged = [model.judge((evidence, claim), stop) ** weight for model, weight in weights.items() if weight]
        support, contradiction = np.prod(judged, axis=0).tolist()
        return support, contradiction
