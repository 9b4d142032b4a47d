"""From retrieval scores and the model's doubt to the adapters' weights and the decision to search."""

import math

from pydantic import BaseModel


class Gate(BaseModel, frozen=True):
    """What has been learnt, as changes to the fixed rule. With all of them 0, it is that rule.

    Every input is from 0 to 1.
    """

    share: float = 0
    confidence: float = 0
    doubt: float = 0
    collections: dict[str, float] = {}
    search_confidence: float = 0
    search_doubt: float = 0
    search_bias: float = 0

    def weight(self, collection: str, share: float, confidence: float, doubt: float) -> float:
        """`share` is the collection's of all relevance retrieved, and `confidence` that of its best sentence."""
        learnt = self.share + self.confidence * confidence + self.doubt * doubt + self.collections.get(collection, 0)
        return max(0, share * (1 + learnt))

    def urge_to_search(self, confidence: float, doubt: float) -> float:
        """What is added to the doubt before it is held against the fixed threshold."""
        return self.search_bias + self.search_doubt * doubt + self.search_confidence * (1 - confidence)

    def as_vector(self) -> list[float]:
        return [*self.model_dump(exclude={"collections"}).values(), *self.collections.values()]

    def with_vector(self, vector: list[float]) -> "Gate":
        names = [name for name in Gate.model_fields if name != "collections"]
        collections = dict(zip(self.collections, vector[len(names) :], strict=True))
        return Gate(**dict(zip(names, vector, strict=False)), collections=collections)

    def scaled(self, strength: float) -> "Gate":
        return self.with_vector([strength * value for value in self.as_vector()])


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))
