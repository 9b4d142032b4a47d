"""Writes a Hugging Face Space that hosts this very Leadline, and uploads it."""

import os
import shutil
import tempfile
from pathlib import Path

from packaging.requirements import Requirement

import assets
from assistant.errors import LeadlineError
from assistant.models.download import is_hub_name
from assistant.models.encoders import CHECKER, ENGLISH_CHECKER, RANKER
from assistant.models.presets import PRESETS, Preset
from assistant.settings import Settings

ROOT = assets.FOLDER.parent
PACKAGES = ("assets", "assistant", "storage", "ui")
SYSTEM_PACKAGES = "libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 libgomp1 fonts-noto-core fonts-noto-cjk"
# Compiling llama.cpp outlasts a Space's time for building, and PyTorch's usual build brings gigabytes of CUDA.
PIP_OPTIONS = [
    "--extra-index-url https://abetlen.github.io/llama-cpp-python/whl/cpu",
    "--extra-index-url https://download.pytorch.org/whl/cpu",
    "--prefer-binary",
]
# A Space adds Gradio's own MCP extra, which needs older releases of these than Leadline pins.
LEFT_TO_THE_SPACE = ("mcp", "mcp-types", "pydantic", "pydantic-core")
ON_A_SPACE = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix", "platform_machine": "x86_64"}
ON_A_SPACE |= {"python_version": "3.11", "python_full_version": "3.11.0"}
WEIGHTS = "config.json,model.safetensors,tokenizer.json,tokenizer_config.json"

README = """---
title: Leadline
emoji: 🌊
colorFrom: blue
colorTo: gray
sdk: gradio
sdk_version: {gradio}
python_version: "3.11"
app_file: app.py
license: mit
short_description: Cited research, with every sentence checked
startup_duration_timeout: 30m
preload_from_hub:
{preloads}
---

A research assistant that rates every source and checks every sentence against what it cites.
Each visitor has a private library and history. They are lost when the Space restarts, unless `LEADLINE_SNAPSHOT`
names a file on mounted storage.
"""
APP = """import os
import sys

os.environ.setdefault("LEADLINE_MODEL", {model!r})

from ui.cli import main

sys.argv[1:] = ["serve", "--hosted", "--port", os.environ.get("GRADIO_SERVER_PORT", "7860")]
main()
"""


def build(folder: Path, model: str) -> None:
    if model not in PRESETS:
        raise LeadlineError(f"A Space's model must be one of {', '.join(PRESETS)}.")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise LeadlineError(f"{folder} is not empty. Name a new folder.")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    preset, pins = PRESETS[model], _pins()
    preloads = [
        f"{preset.repo} {_files_of(preset)}",
        *(f"{name} {WEIGHTS}" for name in (RANKER, CHECKER, ENGLISH_CHECKER)),
    ]
    preloads.append(Settings.model_fields["embedder"].default)  # Whole, since it has folders of settings.
    pins["torch"] += "+cpu"
    files = {
        "README.md": README.format(
            gradio=pins["gradio"].partition("==")[2], preloads="\n".join(f"  - {entry}" for entry in preloads)
        ),
        "app.py": APP.format(model=model),
        "requirements.txt": "\n".join(
            [*PIP_OPTIONS, *(pins[name] for name in pins if name not in LEFT_TO_THE_SPACE), ""]
        ),
        "packages.txt": "\n".join([*SYSTEM_PACKAGES.split(), ""]),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


def publish(name: str, model: str, is_private: bool) -> str:
    """Gives the Space's address."""
    import httpx
    from huggingface_hub import HfApi, get_token
    from huggingface_hub.errors import HfHubHTTPError

    if not is_hub_name(name):
        raise LeadlineError(f"“{name}” is no name for a Space. Give OWNER/NAME.")
    if not get_token():
        raise LeadlineError("Publishing needs a Hugging Face token that may write. Set HF_TOKEN, or run: hf auth login")
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(scratch), model)
        hub, own = HfApi(os.environ.get("HF_ENDPOINT")), [f"{package}/*" for package in PACKAGES]
        try:
            address = hub.create_repo(name, repo_type="space", space_sdk="gradio", private=is_private, exist_ok=True)
            hub.upload_folder(repo_id=name, repo_type="space", folder_path=scratch, delete_patterns=own)
        except (HfHubHTTPError, httpx.HTTPError) as error:
            raise LeadlineError(
                f"The hub did not take the Space ({' '.join(str(error).split())}). "
                "Check the token's rights, and that your plan allows Gradio Spaces."
            ) from error
    return str(address)


def _files_of(preset: Preset) -> str:
    if preset.file or preset.shards == 1:
        return preset.file or WEIGHTS
    shards = [f"model-{n + 1:05}-of-{preset.shards:05}.safetensors" for n in range(preset.shards)]
    return WEIGHTS.replace(
        "model.safetensors", ",".join([*shards, "model.safetensors.index.json", "chat_template.jinja"])
    )


def _pins() -> dict[str, str]:
    """By name. A wheel carries them among its assets."""
    file = next(filter(Path.exists, [ROOT / "requirements" / "app.txt", assets.FOLDER / "requirements.txt"]))
    pins: dict[str, str] = {}
    for line in file.read_text().splitlines():
        requirement = Requirement(line)
        if not requirement.marker or requirement.marker.evaluate(ON_A_SPACE):
            pins[requirement.name] = f"{requirement.name}{requirement.specifier}"
    return pins
