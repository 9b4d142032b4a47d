"""Replays what a real model replied. `scripts/test --record -k NAME` asks it afresh."""

import base64
import hashlib
import json
import re
import threading
from contextlib import closing
from pathlib import Path

import numpy as np

from assistant.errors import halt_if
from assistant.models.encoders import Encoder
from assistant.models.interface import Capabilities, Piece
from assistant.run.tuning import STANDARD

RECORDINGS = Path(__file__).parents[1] / "recordings"
VARYING = re.compile(r"\d{4}-\d\d-\d\d|\S*/")  # Today's date, and temporary folders.
RECORDING = {}  # The replies of this session, by file: tests may share one.


class ReplayedModel:
    """A reply is found by what it answered: the request, the reply so far, and the limit or the options."""

    name = "replayed"
    capabilities = Capabilities(context=STANDARD.budget.context, probabilities=True)

    def __init__(self, file, real=None):
        self._file, self._real = file, real
        self._replies = RECORDING.setdefault(file, {}) if real else json.loads(file.read_text(encoding="utf-8"))
        self.prompts, self.may_write = [], threading.Event()
        self.may_write.set()

    def count(self, text):
        """The same with the real model's tokenizer at hand and without it."""
        return len((text if isinstance(text, str) else text.request + text.reply).encode()) // 4

    def stream(self, prompt, limit, meter):
        self.prompts.append(prompt)
        self._wait(meter)
        key = _key(prompt, limit)
        if key in self._replies or not self._real:
            yield from (Piece(*piece) for piece in self._recorded(key, prompt))
            return
        self._replies[key] = pieces = []
        with closing(self._real.stream(prompt, limit, meter)) as written:
            for text, probability in written:
                pieces.append((text, round(probability, 3)))
                yield Piece(*pieces[-1])

    def weigh(self, prompt, options, meter):
        self._wait(meter)
        key = _key(prompt, list(options))
        if self._real and key not in self._replies:
            self._replies[key] = [round(weight, 3) for weight in self._real.weigh(prompt, options, meter)]
        return self._recorded(key, prompt)

    def save(self):
        if self._real:
            lines = (f'"{key}": {json.dumps(reply, ensure_ascii=False)}' for key, reply in self._replies.items())
            self._file.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

    def _wait(self, meter):
        while not self.may_write.wait(0.02):
            halt_if(meter.stop)

    def _recorded(self, key, prompt):
        assert key in self._replies, (
            f"No reply is recorded for this; run with --record.\n{prompt.request}\n{prompt.reply}"
        )
        return self._replies[key]


def _key(prompt, bounds):
    return _digest([VARYING.sub("", prompt.request), prompt.reply, bounds])


def _digest(asked):
    return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:12]


class ReplayedEncoders:
    """Encoders round differently on each kind of processor. In a long run some near tie then falls the other way,
    and the model is asked what was never recorded. So their outputs are kept too; a new input goes to the encoder."""

    def __init__(self, file, is_recording):
        self._file, self._is_recording, self._real = file, is_recording, Encoder._run
        self._outputs = RECORDING.setdefault(file, {}) if is_recording else json.loads(file.read_text())

    def run(self, encoder, inputs, stop):
        keys = [_digest([encoder.name, each]) for each in inputs]
        if new := {key: each for key, each in zip(keys, inputs, strict=True) if key not in self._outputs}:
            for key, output in zip(new, self._real(encoder, list(new.values()), stop), strict=True):
                self._outputs[key] = base64.b64encode(output.astype("<f2").tobytes()).decode()
        return np.array([np.frombuffer(base64.b64decode(self._outputs[key]), "<f2") for key in keys], np.float32)

    def save(self):
        if self._is_recording:
            self._file.write_text(json.dumps(self._outputs, indent=0) + "\n")
