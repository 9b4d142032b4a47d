"""Set-up on computers other than this one, which small stand-in programs imitate. Nothing is installed."""

import importlib.util
import os
import shutil
import subprocess
import sys
from ctypes.macholib.dyld import dyld_find
from pathlib import Path

import pytest

from assistant import system
from assistant.export import pdf

ROOT = Path(__file__).parents[2]
MAC = {"uname": '[ "$1" = -s ] && echo Darwin || echo x86_64', "sysctl": "echo 1", "sw_vers": "echo 15.1"}


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def python(minor, machine="x86_64"):
    """It answers questions as that Python would, and says so when it is asked to install."""
    posing = f"import platform, sys; sys.version_info = (3, {minor}, 0); platform.machine = lambda: '{machine}'"
    return f"""case $1 in
        -V) echo Python 3.{minor}.0;;
        -c) exec {sys.executable} -S -c "{posing}; $2" "$3";;
        *) echo installing with 3.{minor} {machine};;
    esac"""


@pytest.mark.parametrize(
    ("programs", "said"),
    [
        ({"python3": python(14)}, "installing with 3.14"),
        ({"python3": python(15), "python3.12": python(12)}, "installing with 3.12"),
        ({"python3": python(15), "uv": 'echo "$PATH/fetched"', "fetched": python(13)}, "installing with 3.13"),
        ({"python3": python(15)}, "3.11 to 3.14 for x86_64, and python3 here is Python 3.15.0"),
        ({"python3": python(10), "uv": "exit 2"}, "python3 here is Python 3.10.0"),
        (MAC | {"python3": python(13), "python3.12": python(12, "arm64")}, "installing with 3.12 arm64"),
        (MAC | {"python3": python(13), "sysctl": "exit 1"}, "not built for Intel Macs"),
        (MAC | {"python3": python(13, "arm64"), "sw_vers": "echo 13.7"}, "macOS 14 or later"),
        ({"python3": python(13), "getconf": "exit 1"}, "glibc 2.28"),
        ({"python3": python(13), "uname": "echo armv7l"}, "armv7l processors"),
    ],
)
def test_set_up_takes_a_python_that_fits_or_names_the_cause(tmp_path, programs, said):
    linux = {"uname": '[ "$1" = -s ] && echo Linux || echo x86_64', "getconf": "echo glibc 2.36"}
    for name, script in (linux | programs).items():
        program(tmp_path / "bin" / name, script)
    for name in ("cut", "dirname"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    done = subprocess.run([tmp_path / "scripts/setup"], env={"PATH": tmp_path / "bin"}, capture_output=True, text=True)
    assert said in done.stderr
    assert (done.returncode == 0) == said.startswith("installing")


@pytest.fixture
def install(tmp_path):
    """The installer of a clone in another place."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    specification = importlib.util.spec_from_file_location("install", tmp_path / "scripts/install.py")
    specification.loader.exec_module(module := importlib.util.module_from_spec(specification))
    return module


def test_an_environment_of_another_python_is_begun_again(install):
    (install.VENV / "lib/python3.99").mkdir(parents=True)
    for name in ("pyvenv.cfg", "venv.done"):
        (install.VENV / name).touch()
    install.forget_other_python()
    assert [file.name for file in install.VENV.iterdir()] == ["pyvenv.cfg"]
    install.PACKAGES.mkdir(parents=True)
    install.forget_other_python()
    assert install.PACKAGES.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="CUDA's wheels are for Linux")
@pytest.mark.parametrize(
    ("offered", "flavour", "said"),
    [("cu124 nvidia cpu", "cu124", ""), ("cu124 cpu", "cpu", "libcudart.so.12"), ("cpu", "cpu", "no nvcc")],
)
def test_with_only_a_driver_the_card_is_used_or_the_cause_is_named(
    install, monkeypatch, tmp_path, capsys, offered, flavour, said
):
    """Like the real CUDA wheel, ours has a library that needs libcudart.so.12 and looks for it beside itself."""
    packages, installed = install.PACKAGES, []

    def library(path, *options):
        path.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run([compiler, "-shared", "-o", path, *options, "-xc", os.devnull], env=environment, check=True)

    def pip(first, *arguments, quiet=False):
        if (wanted := "nvidia" if first.startswith("nvidia") else arguments[-1].rpartition("/")[2]) not in offered:
            return False
        if wanted == "nvidia":
            library(packages / "nvidia/cuda_runtime/lib/libcudart.so.12", "-Wl,-soname,libcudart.so.12")
            return True
        code = "__version__ = '1'\nllama_backend_init = llama_print_system_info = llama_supports_gpu_offload = object\n"
        library(runtime := tmp_path / "libcudart.so.12", "-Wl,-soname,libcudart.so.12")
        library(cuda := packages / "llama_cpp/lib/libggml-cuda.so", "-Wl,--no-as-needed,-rpath,$ORIGIN", runtime)
        loading = f"import ctypes; ctypes.CDLL('{cuda}')" if wanted == "cu124" else ""
        (packages / "llama_cpp/__init__.py").write_text(code + loading)
        installed.append(wanted)
        return True

    compiler, environment = shutil.which("cc"), dict(os.environ)
    program(tmp_path / "bin/nvidia-smi", "echo GPU 0")
    program(Path(install.PYTHON), f'PYTHONPATH={packages} exec {sys.executable} -S "$@"')
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(install, "pip", pip)
    monkeypatch.setattr(install, "LLAMA_INDEX", "wheels")
    install.install_llama("llama-cpp-python==1")
    assert (installed[-1], install.llama_fault("llama-cpp-python==1")) == (flavour, "")
    printed = capsys.readouterr().out
    assert (said in printed, "card will not be used" in printed) == (True, flavour == "cpu")


def test_on_a_mac_weasyprint_is_shown_homebrews_libraries(monkeypatch, tmp_path):
    pdf.load_weasyprint()
    (library := tmp_path / "libpangoft2-1.0.dylib").touch()
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(system, "MAC_LIBRARIES", (str(tmp_path),))
    monkeypatch.setenv("DYLD_FALLBACK_LIBRARY_PATH", "")
    pdf.load_weasyprint()
    assert dyld_find(library.name) == str(library)  # What `find_library` calls on macOS.
