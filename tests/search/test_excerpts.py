import random

from assistant.run.tuning import STANDARD
from assistant.run.types import Excerpt, Quote
from assistant.search.excerpts import HEADING_TOKENS, Allowance, trimmed


def test_trimming_keeps_to_its_allowance_the_order_and_each_best_sentence():
    chance = random.Random(5)

    def sentence():
        words = [f"w{chance.randrange(10**6)}" for _ in range(chance.randint(3, 30))]
        return Quote(source=1, text=" ".join(words), relevance=chance.uniform(-8, 8))

    for _ in range(150):
        whole = [
            Excerpt(quotes=tuple(sentence() for _ in range(chance.randint(1, 9))), relevance=-n)
            for n in range(chance.randint(1, 6))
        ]
        allowance = Allowance(chance.randint(50, 400), 6, lambda text: len(text.split()), chance.random() < 0.5)
        kept = trimmed(whole, allowance, STANDARD.retrieval.filled_within)
        assert kept[0].relevance == 0
        assert sum(HEADING_TOKENS + sum(allowance.count(q.text) for q in e.quotes) for e in kept) <= allowance.tokens
        for excerpt in kept:
            quotes = whole[-int(excerpt.relevance)].quotes
            assert list(excerpt.quotes) == [quote for quote in quotes if quote in excerpt.quotes]
            assert max(quotes, key=lambda quote: quote.relevance) in excerpt.quotes
