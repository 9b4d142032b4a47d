"""The work of `scripts/setup`. It runs before anything is installed, so it has only the standard library."""

import ctypes.util
import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from assistant.system import find_browser, install_line, is_root

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = str(VENV / "bin" / "python")
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
# Where llama-cpp-python's author publishes builds; "none" skips the attempt.
LLAMA_INDEX = os.environ.get("LEADLINE_WHEEL_INDEX", "https://abetlen.github.io/llama-cpp-python/whl")
PIP = [PYTHON, "-m", "pip", "install", "--no-deps", "--disable-pip-version-check"]


def main(extras: list[str]) -> None:
    if unknown := set(extras) - {"ocr", "train", "dev"}:
        sys.exit(f"There is no extra “{min(unknown)}”. There are ocr, train and dev.")
    VENV.mkdir(exist_ok=True)
    with (VENV / "setup.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Two first commands at once must not both install.
        provide([part for part, is_there in system_parts(extras).items() if not is_there])
        once("venv", str(ROOT), make_venv)
        for name in ["app", *extras]:
            pins = read_pins(name)
            once(name, "\n".join(pins), partial(install_pins, pins))
        [llama] = [pin for pin in read_pins("app") if pin.startswith("llama-cpp-python==")]
        once("llama", f"{llama} {processor()}", partial(install_llama, llama))
        project = f"{ROOT} {(ROOT / 'pyproject.toml').read_text()}"
        once("project", project, lambda: require(pip("--quiet", "--editable", str(ROOT)), "Leadline itself"))


def read_pins(name: str) -> list[str]:
    return (ROOT / "requirements" / f"{name}.txt").read_text().splitlines()


def processor() -> str:
    """Its vector instructions. A llama.cpp that was compiled for others crashes, as after a move to another machine."""
    cpuinfo = Path("/proc/cpuinfo")
    found = re.findall(r"\b(?:avx|amx|sve|i8mm)\w*", cpuinfo.read_text()) if cpuinfo.exists() else []
    return " ".join(sorted(set(found)))


def once(step: str, inputs: str, work: Callable[[], None]) -> None:
    """Does the work unless it was finished with the same inputs."""
    stamp, digest = VENV / f"{step}.done", hashlib.sha256(inputs.encode()).hexdigest()
    if not (stamp.exists() and stamp.read_text() == digest):
        work()
        stamp.write_text(digest)


def system_parts(extras: list[str]) -> dict[str, bool]:
    on_mac = sys.platform == "darwin"  # Which has fonts for every script.

    def has_font(language: str) -> bool:
        return on_mac or bool(shutil.which("fc-list") and subprocess.check_output(["fc-list", f":lang={language}"]))

    brewed = any(Path(prefix, "lib/libpangoft2-1.0.dylib").exists() for prefix in ("/opt/homebrew", "/usr/local"))
    return {
        "pango": brewed or bool(ctypes.util.find_library("pangoft2-1.0")),
        "cjk-font": has_font("zh-cn"),
        "fonts": has_font("ar"),
        "chromium": "dev" not in extras or bool(find_browser()),
    }


def provide(parts: list[str]) -> None:
    """Installs system packages as root, and otherwise prints the line that does."""
    if not parts:
        return
    line = install_line(*parts)
    if is_root():
        command = f"apt-get update -qq; {line}" if line.startswith("apt-get") else line
        if not subprocess.call(command, shell=True, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"}):
            return
    print(f"Missing on this system: {', '.join(parts)}. To install, run:\n    {line}")


def make_venv() -> None:
    print("Setting up Leadline in .venv. This happens once, and takes some minutes.", flush=True)
    command = [os.path.realpath(sys.executable), "-m", "venv", str(VENV)]
    if subprocess.call(command, stdout=subprocess.DEVNULL):
        provide(["venv"])
        require(not subprocess.call(command), "The virtual environment")


def install_pins(pins: list[str]) -> None:
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as listed:
        listed.write("\n".join(pin for pin in pins if not pin.startswith(("torch==", "llama-cpp-python=="))))
        listed.flush()
        require(pip("--requirement", listed.name), "The Python packages")
    for pin in pins:
        if pin.startswith("torch=="):
            install_torch(pin)


def install_torch(pin: str) -> None:
    """Always the CPU build: PyTorch only converts models here, and the usual Linux build needs gigabytes of CUDA."""
    if sys.platform != "linux":
        require(pip(pin), "PyTorch")
    else:
        require(pip(f"{pin}+cpu", quiet=True) or pip(f"{pin}+cpu", "--index-url", TORCH_CPU_INDEX), "PyTorch")


def install_llama(pin: str) -> None:
    if llama_works(pin):
        return
    has_card = bool(shutil.which("nvidia-smi")) and not subprocess.call(["nvidia-smi", "-L"], stdout=subprocess.DEVNULL)
    flavour = "metal" if sys.platform == "darwin" else "cu124" if has_card else "cpu"
    prebuilt = [
        "--only-binary",
        ":all:",
        "--retries",
        "0",
        "--timeout",
        "15",
        "--index-url",
        f"{LLAMA_INDEX}/{flavour}",
    ]
    if LLAMA_INDEX != "none" and pip(pin, "--force-reinstall", *prebuilt, quiet=True) and llama_works(pin):
        return
    print("No prebuilt llama-cpp-python fits this computer, so it is compiled: 5 to 15 minutes, once.", flush=True)
    if not shutil.which("c++"):
        provide(["compiler"])
    cuda = has_card and bool(shutil.which("nvcc"))
    flags = f"-DLLAVA_BUILD=OFF {'-DGGML_CUDA=on' * cuda} {os.environ.get('CMAKE_ARGS', '')}"
    # pip's cache of built wheels does not know which flags or which processor built them.
    compile_llama(pin, flags, from_cache=not cuda)
    if not llama_works(pin):
        compile_llama(pin, flags, from_cache=False)


def compile_llama(pin: str, flags: str, from_cache: bool) -> None:
    command = [*PIP, "--force-reinstall", "--verbose", *([] if from_cache else ["--no-cache-dir"]), pin]
    environment, log = os.environ | {"CMAKE_ARGS": flags}, []
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as build:
        for line in build.stdout or []:
            log.append(line)
            if step := re.search(r"\[ *(\d+/\d+|\d+%)\]", line):
                print(f"\rCompiling llama.cpp: {step[1]}", end="", flush=True)
    print("\n" + "".join(log[-25:]) * bool(build.returncode))
    require(not build.returncode, "llama-cpp-python")


def llama_works(pin: str) -> bool:
    """Starting its back end is what meets an instruction that this processor lacks."""
    check = "import llama_cpp as l, sys; l.llama_backend_init(); l.llama_print_system_info()"
    check += "; sys.exit(l.__version__ != sys.argv[1])"
    return not subprocess.run(
        [PYTHON, "-c", check, pin.partition("==")[2]], capture_output=True, check=False
    ).returncode


def pip(*arguments: str, quiet: bool = False) -> bool:
    return not subprocess.run([*PIP, *arguments], capture_output=quiet, check=False).returncode


def require(succeeded: bool, what: str) -> None:
    if not succeeded:
        sys.exit(f"{what} could not be installed; the cause is above. Run the same command again to carry on.")


if __name__ == "__main__":
    main(sys.argv[1:])
