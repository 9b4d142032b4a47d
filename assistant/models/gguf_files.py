"""What the names of GGUF files say: which parts belong together, and how finely the weights are quantised."""

import re
from collections.abc import Collection

SPLIT = re.compile(r"(.+)-\d{5}-of-(\d{5})\.gguf")
MODEL_FILE = re.compile(r"(?!.*mmproj|imatrix)(\w[\w.-]*/)?\w[\w.+-]*\.gguf")
BITS = re.compile(r"(?<![a-z\d])(?:[it]?q|b?fp?|mxfp)(\d+)(?![a-z\d])", re.I)
BITS_BY_PREFERENCE = (4, 5, 6, 8, 3, 16, 32, 2, 1)


def parts_of(name: str) -> list[str]:
    """All the files of a model that may be split. llama.cpp is given the first."""
    if split := SPLIT.fullmatch(name):
        return [f"{split[1]}-{n + 1:05}-of-{split[2]}.gguf" for n in range(int(split[2]))] or [name]
    return [name]


def bits_of(name: str) -> int:
    """Bits a weight. A name that does not say is taken as unquantised."""
    return next((int(bits) for bits in reversed(BITS.findall(name)) if int(bits) in BITS_BY_PREFERENCE), 16)


def best_of(names: Collection[str]) -> str | None:
    """The first part of the whole model that is nearest to Q4_K_M."""
    whole = {parts_of(name)[0] for name in names if MODEL_FILE.fullmatch(name) and set(parts_of(name)) <= set(names)}

    def distance(name: str) -> tuple[int, bool, bool, str]:
        return BITS_BY_PREFERENCE.index(bits_of(name)), "Q4_K_M" not in name.upper(), "IQ" in name.upper(), name

    return min(whole, key=distance, default=None)
