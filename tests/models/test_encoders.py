import pytest

from assistant.settings import load_settings


def test_calibrated_similarity_is_near_nothing_for_unrelated_texts(models):
    embedder = models.embedder(load_settings({}).embedder)
    texts = ["When does the ferry leave?", "What time is the boat's departure?", "Is copper a good conductor?"]
    first, alike, other = embedder.embed(texts, "query")
    assert embedder.calibrated(float(first @ other)) == pytest.approx(0, abs=0.2)
    assert embedder.calibrated(float(first @ alike)) > 0.5
