import pytest

from assistant.language.identification import language_of
from assistant.language.questions import names_in
from assistant.language.terms import terms
from assistant.language.text import sentences


def test_units_neither_join_sentences_nor_pass_for_names():
    assert sentences("It is 410 m. Next comes Dr. Voss.") == ["It is 410 m.", "Next comes Dr. Voss."]
    assert sentences("It is 50 km/h. Cameras check it.") == ["It is 50 km/h.", "Cameras check it."]
    assert sentences("They fed. Dunlin left.") == ["They fed.", "Dunlin left."]
    assert names_in("It fell by 4 mmHg in Arlo.") == ["Arlo"]


def test_inflections_share_a_term_and_other_words_do_not():
    assert terms("study") == terms("studies") == terms("studied")
    assert terms("news") != terms("new")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Wer hat die Brücke gebaut?", "de"),
        ("Quelle est la hauteur de la tour ?", "fr"),
        ("¿Quién construyó el puente?", "es"),
        ("Where was Friedrich von der Leyen born?", "en"),
        ("Nessa Quill", "en"),
        ("1,200", "en"),
        ("Brey Dam 有多长？", "zh"),
        ("この橋を設計したのは誰ですか", "ja"),
    ],
)
def test_a_texts_language(text, language):
    assert language_of(text) == language
