"""Leadline's research engine. Only the names in `__all__` are public; everything else may change."""

import importlib
import os
import warnings
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from assistant.api import Leadline, Run
    from assistant.errors import LeadlineError
    from assistant.schema import Passage, Record

# Read by the libraries when they are imported, so set before any of them is.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["FASTAPI_OTEL_AUTO_CONFIGURE"] = "false"
os.environ.setdefault("LANCEDB_LOG", "error")
# Importing the hub's tools reaches urllib3's optional SOCKS module, which nothing here uses.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

__all__ = ["Leadline", "LeadlineError", "Passage", "Record", "Run"]


def __getattr__(name: str) -> Any:
    """The engine is imported when it is first named, so that importing one small module stays quick."""
    if name not in __all__:
        raise AttributeError(f"module 'assistant' has no attribute {name!r}")
    return getattr(importlib.import_module("assistant.api"), name)
