"""What the tabs share: the engine, the interface language, and the ways to make and wire a component."""

import html
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.context import LocalContext

from assistant.errors import LeadlineError
from assistant.export.html import templates
from assistant.language.translation import translator
from assistant.service.application import Application
from assistant.service.runs import Runs
from assistant.service.user import User
from assistant.service.workspace import Workspace
from ui.language import page_language
from ui.uploads import own_upload

WORDED = ("label", "placeholder", "info")
QUIETLY: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private", "concurrency_limit": None}


class Desk:
    """One page serves every visitor, so whatever is the user's is reached through the request at hand."""

    def __init__(self, application: Application) -> None:
        self.application = application
        self.wordings: dict[Any, dict[str, Any]] = {}  # Each component's English, for `relabel`.

    @property
    def user(self) -> User:
        request = LocalContext.request.get(None)
        return self.application.user(request.request.state.visitor if self.application.is_hosted else None)

    @property
    def workspace(self) -> Workspace:
        return self.user.workspace

    @property
    def runs(self) -> Runs:
        return self.user.runs

    @property
    def language(self) -> str:
        return page_language(LocalContext.request.get(None).request.headers, self.workspace.settings)

    def translate(self, text: str, *values: object) -> str:
        return translator(self.language)(text, *values)

    def file_chooser(self, label: str, takes_many: bool = False) -> gr.HTML:
        """Ours, since Gradio's own fetches whatever address the page gives as a file's. An upload is its click."""
        chooser = panel("drop" if takes_many else "chooser")
        self.wordings[chooser] = {"value": lambda: self.render("desk.html", "chooser", label, takes_many)}
        return chooser

    def uploaded(self, event: gr.EventData) -> list[Path]:
        return [own_upload(self.workspace, name) for name in event.value]

    def render(self, template: str, macro: str, *values: Any) -> str:
        known = {"_": translator(self.language), "is_hosted": self.application.is_hosted}
        module = templates().get_template(template).make_module(known)
        return str(getattr(module, macro)(*values))

    def make(self, kind: Any, *arguments: Any, **options: Any) -> Any:
        """A component whose words follow the interface language."""
        component = kind(*arguments, **options)
        worded = {name: options[name] for name in (*WORDED, "choices") if name in options}
        self.wordings[component] = worded | ({"value": arguments[0]} if kind is gr.Button else {})
        return component

    def relabel(self) -> dict[Any, Any]:
        translate = translator(self.language)

        def in_language(wording: Any) -> Any:
            if callable(wording):
                return wording()
            if isinstance(wording, str):
                return translate(wording)
            return [(translate(label), value) for label, value in wording]

        return {
            component: gr.update(**{name: in_language(wording) for name, wording in wordings.items()})
            for component, wordings in self.wordings.items()
        }

    def on(
        self, trigger: Any, handler: Callable[..., Any], inputs: Any = None, outputs: Any = None, **options: Any
    ) -> Any:
        """Wires a handler whose LeadlineError becomes a message in the page."""

        @wraps(handler)
        def guarded(*arguments: Any) -> Any:
            try:
                return handler(*arguments)
            except LeadlineError as error:
                message = html.escape(self.translate(str(error)))  # Gradio shows it as HTML.
                raise gr.Error(message, print_exception=False) from error

        listen = partial(gr.on, trigger) if isinstance(trigger, list) else trigger
        return listen(guarded, inputs, outputs, **(QUIETLY | options))

    def tell(self, *texts: str) -> None:
        gr.Info(html.escape(" ".join(map(self.translate, texts))), duration=4)


def panel(name: str) -> gr.HTML:
    """Our own markup. A click on an element with `data-action` arrives as the panel's click event."""
    return gr.HTML(elem_classes=["panel", name], js_on_load="leadline.wire(element, trigger)", apply_default_css=False)
