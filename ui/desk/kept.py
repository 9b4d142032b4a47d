"""Keeps what is typed and not yet sent. It stays in the browser's tab: see assets/kept.js."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

import gradio as gr

IN_THE_BROWSER: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private", "trigger_mode": "multiple"}


def hidden(kind: Any = gr.Textbox) -> Any:
    """A value that the page holds. Unlike a gr.State, scripts can read it, and it outlasts the server."""
    return kind(visible="hidden", interactive=True, container=False)


class Kept:
    """The fields of one form. It has a draft for each value of `scope`, such as a run's id.
    While the checkbox `private` is on, the draft is held in memory alone."""

    def __init__(self, name: str, fields: Sequence[Any], scope: Any = None, private: Any = None) -> None:
        self._name = name
        self._fields = [field for field in fields if getattr(field, "type", None) != "password"]
        self._context = {key: part for key, part in {"scope": scope, "isPrivate": private}.items() if part is not None}
        for position, field in enumerate(self._fields):
            if field.visible == "hidden" or getattr(field, "multiselect", False):  # The page may set these itself.
                self._call(field.change, "save", [field], position=position)
            elif isinstance(field, gr.Textbox | gr.Number):  # Their `input` misses pasting, deleting and input methods.
                field.elem_id = field.elem_id or f"{name}-{position}"
                self._call(field.change, "saveIfTyped", [field], position=position, id=field.elem_id)
            else:
                self._call(field.input, "save", [field], position=position)
        if private is not None:
            self._call(private.input, "store")

    def restore_on(self, trigger: Any) -> Any:
        return self._call(trigger, "restore", self._fields, self._fields)

    def fill_on(self, trigger: Any, defaults: Sequence[Any] = ()) -> Any:
        """As `restore_on`, but a field without a draft gets the value of its default component, or is emptied."""
        return self._call(trigger, "fill", defaults, self._fields)

    def forget_on(self, trigger: Any) -> Any:
        return self._call(trigger, "forget")

    def _call(self, trigger: Any, function: str, inputs: Sequence[Any] = (), outputs: Any = None, **facts: Any) -> Any:
        names = "".join(f"{key}, " for key in self._context)
        form = json.dumps({"name": self._name, "count": len(self._fields)} | facts)
        script = f"({names}...values) => leadline.kept.{function}({{ {names}...{form} }}, values)"
        listen = partial(gr.on, trigger) if isinstance(trigger, list) else trigger
        return listen(None, [*self._context.values(), *inputs], outputs, js=script, **IN_THE_BROWSER)
