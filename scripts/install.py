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

from assistant.system import RETRY_GPU, find_browser, has_nvidia_card, install_line, is_root, reveal_pango

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = str(VENV / "bin" / "python")
TORCH_CPU_INDEX = "https://download.pytorch.org/whl/cpu"
# Where llama-cpp-python's author publishes builds; "none" skips the attempt.
LLAMA_INDEX = os.environ.get("LEADLINE_WHEEL_INDEX", "https://abetlen.github.io/llama-cpp-python/whl")
# The prebuilt wheel needs these and leaves them out, and NVIDIA's driver alone does not bring them.
CUDA_FLAVOUR, CUDA_LIBRARIES = "cu124", ["nvidia-cuda-runtime-cu12==12.4.127", "nvidia-cublas-cu12==12.4.5.8"]
PACKAGES = VENV / "lib" / f"python3.{sys.version_info.minor}" / "site-packages"
PIP = [PYTHON, "-m", "pip", "install", "--no-deps", "--disable-pip-version-check"]


def main(extras: list[str]) -> None:
    if unknown := set(extras) - {"ocr", "train", "dev"}:
        sys.exit(f"There is no extra “{min(unknown)}”. There are ocr, train and dev.")
    VENV.mkdir(exist_ok=True)
    with (VENV / "setup.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Two first commands at once must not both install.
        forget_other_python()
        provide([part for part, is_there in system_parts(extras).items() if not is_there])
        once("venv", str(ROOT), make_venv)
        for name in ["app", *extras]:
            pins = read_pins(name)
            once(name, "\n".join(pins), partial(install_pins, pins))
        [llama] = [pin for pin in read_pins("app") if pin.startswith("llama-cpp-python==")]
        card = " nvidia" if shutil.which("nvidia-smi") else ""
        once("llama", f"{llama} {processor()}{card}", partial(install_llama, llama))
        project = f"{ROOT} {(ROOT / 'pyproject.toml').read_text()}"
        once("project", project, lambda: require(pip("--quiet", "--editable", str(ROOT)), "Leadline itself"))


def forget_other_python() -> None:
    """An environment that another Python made, such as one that the pins do not fit, is begun again."""
    if (VENV / "pyvenv.cfg").exists() and not PACKAGES.exists():
        for folder in ("bin", "lib"):
            shutil.rmtree(VENV / folder, ignore_errors=True)
        for stamp in VENV.glob("*.done"):
            stamp.unlink()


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

    reveal_pango()
    return {
        "pango": bool(ctypes.util.find_library("pangoft2-1.0")),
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
    if has_nvidia_card():
        if not (fault := install_llama_for_cuda(pin)):
            return
        print(f"The NVIDIA card will not be used: {fault}.\nOnce that is mended, run: {RETRY_GPU}", flush=True)
    elif not llama_fault(pin):
        return
    if install_prebuilt_llama(pin, "metal" if sys.platform == "darwin" else "cpu") and not llama_fault(pin):
        return
    compile_llama(pin, from_cache=True)
    if llama_fault(pin):  # pip's cache of built wheels does not know which flags or which processor built them.
        compile_llama(pin, from_cache=False)


def install_llama_for_cuda(pin: str) -> str:
    """Gives the cause if it could not."""
    if not llama_fault(pin, on_gpu=True):
        return ""
    fault = "no prebuilt llama-cpp-python for CUDA could be downloaded, and there is no nvcc to compile one"
    if install_prebuilt_llama(pin, CUDA_FLAVOUR):
        if llama_fault(pin, on_gpu=True) and pip(*CUDA_LIBRARIES):
            link_cuda_libraries()
        fault = llama_fault(pin, on_gpu=True)
    if fault and shutil.which("nvcc"):
        compile_llama(pin, from_cache=False, flags="-DGGML_CUDA=on")
        return llama_fault(pin, on_gpu=True)
    return fault


def link_cuda_libraries() -> None:
    """Beside llama.cpp's own libraries, where those look first."""
    for user in PACKAGES.glob("llama_cpp*/**/libggml-cuda*"):
        for library in PACKAGES.glob("nvidia/*/lib/libcu*.so.*"):
            (link := user.with_name(library.name)).unlink(missing_ok=True)
            link.symlink_to(library)


def install_prebuilt_llama(pin: str, flavour: str) -> bool:
    options = ["--force-reinstall", "--only-binary", ":all:", "--retries", "0", "--timeout", "15"]
    return LLAMA_INDEX != "none" and pip(pin, *options, "--index-url", f"{LLAMA_INDEX}/{flavour}", quiet=True)


def compile_llama(pin: str, from_cache: bool, flags: str = "") -> None:
    print("No prebuilt llama-cpp-python fits this computer, so it is compiled: 5 to 15 minutes, once.", flush=True)
    if not shutil.which("c++"):
        provide(["compiler"])
    flags = f"-DLLAVA_BUILD=OFF {flags} {os.environ.get('CMAKE_ARGS', '')}"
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


def llama_fault(pin: str, on_gpu: bool = False) -> str:
    """Empty if it works. Starting its back end is what meets an instruction that this processor lacks."""
    check = [
        "import llama_cpp as l",
        "l.llama_backend_init()",
        "l.llama_print_system_info()",
        f"if l.__version__ != {pin.partition('==')[2]!r}: exit('another version is installed')",
    ]
    if on_gpu:
        check.append("if not l.llama_supports_gpu_offload(): exit('CUDA finds no card; is the driver older than 525?')")
    trial = subprocess.run([PYTHON, "-c", "\n".join(check)], capture_output=True, text=True, check=False)
    return (trial.stderr.strip().splitlines() or ["llama.cpp crashed"])[-1] if trial.returncode else ""


def pip(*arguments: str, quiet: bool = False) -> bool:
    return not subprocess.run([*PIP, *arguments], capture_output=quiet, check=False).returncode


def require(succeeded: bool, what: str) -> None:
    if not succeeded:
        sys.exit(f"{what} could not be installed; the cause is above. Run the same command again to carry on.")


if __name__ == "__main__":
    main(sys.argv[1:])
