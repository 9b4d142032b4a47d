"""The catalogues against the words that the product shows."""

import copy
import string

import polib
import pytest
from babel.messages.extract import extract_from_dir

import assets
from assistant.language.translation import Message, translator
from assistant.run import events as ev
from assistant.service.application import Application
from ui.desk.context import Desk
from ui.desk.page import build_page

METHODS = [("**.py", "python"), ("templates/*.html", "jinja2.ext:babel_extract")]
KEYWORDS = dict.fromkeys(["_", "translate", "Message", "tell", "file_chooser"], (1,))
CATALOGUES = {file.stem: polib.pofile(str(file)) for file in (assets.FOLDER / "translations").glob("*.po")}


def ids_in_the_source():
    folders = [assets.FOLDER.parent / name for name in ("assistant", "ui", "assets")]
    return {text for folder in folders for _, _, text, *_ in extract_from_dir(folder, METHODS, keywords=KEYWORDS)}


def labels_of_the_page(application):
    build_page(desk := Desk(application))
    for wording in (wording for wordings in desk.wordings.values() for wording in wordings.values()):
        if not callable(wording):
            for label in [wording] if isinstance(wording, str) else [label for label, _ in wording]:
                yield getattr(label, "id", label)


def test_chinese_lacks_no_message_and_no_catalogue_has_a_stale_one(open_home, monkeypatch):
    used = ids_in_the_source()
    for is_hosted in (False, True):
        monkeypatch.setenv(
            "LEADLINE_ENGINE", "none" if is_hosted else ""
        )  # A setting that is fixed shows another hint.
        monkeypatch.setenv("LEADLINE_MODEL", "")
        used.update(labels_of_the_page(Application(open_home(), is_hosted)))
    worded = {text for text in used if any(map(str.isalpha, text))}
    assert worded - {entry.msgid for entry in CATALOGUES["zh"].translated_entries()} == set()
    assert {entry.msgid for catalogue in CATALOGUES.values() for entry in catalogue} - used == set()


@pytest.mark.parametrize("language", CATALOGUES)
def test_a_translation_shows_every_argument(language):
    for entry in CATALOGUES[language]:
        arguments = [f"<{n}>" for n, field in enumerate(string.Formatter().parse(entry.msgid)) if field[1] is not None]
        assert all(argument in entry.msgstr.format(*arguments) for argument in arguments), entry.msgid


def test_a_stored_message_is_translated_and_the_users_words_in_it_are_not():
    text = Message("{} and {}", "Retracted {0}", Message("Set aside: {}", "Search"))
    event = ev.Warned(text=text)
    assert event.model_dump(mode="json")["text"] == "Retracted {0} and Set aside: Search"
    stored = copy.deepcopy(ev.from_journal(ev.to_journal(event)))
    assert (stored, translator("zh")(stored.text)) == (event, "Retracted {0}和已搁置：Search")
