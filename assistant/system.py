"""The system packages that Leadline needs, and the line that installs each. It imports only the standard library,
because `scripts/setup` uses it before anything is installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

COMMANDS = {
    "apt-get": "apt-get install -y",
    "dnf": "dnf install -y",
    "pacman": "pacman -S --noconfirm",
    "brew": "brew install",
}
# For each part, its packages under the managers above, in their order.
PACKAGES = {
    "pango": ("libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0", "pango", "pango", "pango"),
    "cjk-font": ("fonts-noto-cjk", "google-noto-sans-cjk-fonts", "noto-fonts-cjk", "font-noto-sans-cjk"),
    "fonts": ("fonts-noto-core", "google-noto-fonts-all", "noto-fonts", "font-noto-sans"),
    "emoji-font": ("fonts-noto-color-emoji", "google-noto-emoji-fonts", "noto-fonts-emoji", "font-noto-emoji"),
    "chromium": ("chromium", "chromium", "chromium", "google-chrome"),
    "compiler": ("build-essential", "gcc-c++ make", "base-devel", "llvm"),
    "venv": ("python3-venv", "python3", "python", "python"),
}
ON_WINDOWS = {"pango": "pacman -S mingw-w64-x86_64-pango (in an MSYS2 shell, from msys2.org)"}
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# Homebrew on Apple Silicon, MacPorts, and Homebrew's older place. macOS looks only in the last by itself.
MAC_LIBRARIES = ("/opt/homebrew/lib", "/opt/local/lib", "/usr/local/lib")
RETRY_GPU = "rm .venv/llama.done; scripts/setup"


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def install_line(*parts: str) -> str:
    if sys.platform == "win32":
        return "; ".join(ON_WINDOWS.get(part, "install the Noto fonts from notofonts.github.io") for part in parts)
    usual = "brew" if sys.platform == "darwin" else "apt-get"
    manager = next((name for name in COMMANDS if shutil.which(name)), usual)
    packages = " ".join(PACKAGES[part][list(COMMANDS).index(manager)] for part in parts)
    return f"{'' if is_root() or manager == 'brew' else 'sudo '}{COMMANDS[manager]} {packages}"


def has_nvidia_card() -> bool:
    return bool(shutil.which("nvidia-smi")) and not subprocess.run(["nvidia-smi", "-L"], capture_output=True).returncode


def reveal_pango() -> None:
    """On macOS, lets `ctypes.util.find_library`, on which WeasyPrint falls back, see a package manager's Pango."""
    if sys.platform == "darwin":
        found = [folder for folder in MAC_LIBRARIES if Path(folder, "libpangoft2-1.0.dylib").exists()]
        # Setting the variable hides the usual places, so they are named too.
        known = os.environ.get("DYLD_FALLBACK_LIBRARY_PATH") or "/usr/local/lib:/usr/lib"
        os.environ["DYLD_FALLBACK_LIBRARY_PATH"] = ":".join(dict.fromkeys([*found[:1], *known.split(":")]))


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def user_path(typed: str | Path) -> Path:
    """With ~ expanded. Path's own method raises where no user has that name, as in ~$report.docx."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111
