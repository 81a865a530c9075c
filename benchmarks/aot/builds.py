"""Builds program.cc on a model, with TensorFlow and with graphcc."""

from __future__ import annotations

import importlib.metadata
import re
import shlex
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from benchmarks import cache
from benchmarks.commands import BenchmarkError, run_measured
from build_tools.configure.environments import COMPILER

TENSORFLOW_VERSION = importlib.metadata.version("tensorflow-cpu")

_HERE = Path(__file__).parent
_TENSORFLOW = Path(sysconfig.get_path("purelib")) / "tensorflow"
_CACHE = cache.FOLDER / f"aot-{TENSORFLOW_VERSION}"
_SOURCES = cache.digest(*((_HERE / name).read_text() for name in ("models.py", "program.cc")))
_CLANG = COMPILER.program("clang++")

# The part of TensorFlow's runtime that these models call.
_RUNTIME_SOURCES = [
    "tensorflow/compiler/tf2xla/xla_compiled_cpu_function.cc",
    "xla/cpu_function_runtime.cc",
    "xla/executable_run_options.cc",
    "xla/service/custom_call_status.cc",
    "xla/tsl/concurrency/async_value.cc",
    "xla/tsl/concurrency/async_value_ref.cc",
    "xla/service/cpu/runtime_single_threaded_matmul_f32.cc",
    "xla/service/cpu/runtime_single_threaded_conv2d.cc",
    "xla/backends/cpu/runtime/convolution_thunk_f32.cc",
]

# Its convolution also calls Abseil and a logger, which come only in this shared library.
_FRAMEWORK = [
    "-Wl,--as-needed",
    f"-Wl,-rpath,{_TENSORFLOW}",
    str(_TENSORFLOW / "libtensorflow_framework.so.2"),
]


@dataclass(frozen=True)
class Build:
    program: Path
    compile_seconds: float  # Of aot_compile_cpu alone.


def host_cpu() -> str:
    command: list[str | Path] = [_CLANG, "-march=native", "-###", "-c", _HERE / "program.cc"]
    plan = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return str(re.findall(r'"-target-cpu" "(.*?)"', plan)[0])


def with_graphcc(graphcc: Path, model: str, cpu: str, folder: Path) -> Build:
    seconds = _compile(graphcc, model, cpu, folder)
    _link(cpu, folder, libraries=[])
    return Build(folder / "program", seconds)


def with_tensorflow(model: str, cpu: str) -> Build:
    def build(folder: Path) -> float:
        seconds = _compile(Path(sys.executable).with_name("saved_model_cli"), model, cpu, folder)
        _link(cpu, folder, libraries=[tensorflow_runtime(cpu)[0], *_FRAMEWORK])
        return seconds

    folder = _CACHE / f"{model}-{cpu}-{_SOURCES}"
    return Build(folder / "program", cache.remembered(folder, build))


def tensorflow_runtime(cpu: str) -> tuple[Path, float]:
    """The library, and the CPU seconds that it took to compile."""

    def build(folder: Path) -> float:
        print(f"Building TensorFlow's runtime for {cpu or 'the default CPU'}", file=sys.stderr)
        flags = [*_cpp_flags(cpu), f"-I{_TENSORFLOW / 'include'}", "-c"]
        objects = [folder / f"{Path(source).stem}.o" for source in _RUNTIME_SOURCES]
        seconds = sum(
            run_measured(_CLANG, *flags, _TENSORFLOW / "xla_aot_runtime_src" / source, "-o", out)[
                "cpu_seconds"
            ]
            for source, out in zip(_RUNTIME_SOURCES, objects, strict=True)
        )
        run_measured(COMPILER.program("llvm-ar"), "rc", folder / "runtime.a", *objects)
        return seconds

    folder = _CACHE / f"runtime-{cpu}"
    return folder / "runtime.a", cache.remembered(folder, build)


def _saved_model(name: str) -> Path:
    def save(folder: Path) -> None:
        command: list[str | Path] = [sys.executable, "-m", "benchmarks.aot.models", name, folder]
        saving = subprocess.run(command, capture_output=True, text=True)
        if saving.returncode != 0:
            raise BenchmarkError(f"TensorFlow cannot save {name}:\n{saving.stderr}")

    return cache.made_once(_CACHE / f"{name}-{_SOURCES}", save)


def _compile(compiler: Path, model: str, cpu: str, folder: Path) -> float:
    return run_measured(
        compiler,
        "aot_compile_cpu",
        f"--dir={_saved_model(model)}",
        "--tag_set=serve",
        f"--output_prefix={folder / 'model'}",
        "--cpp_class=bench::Model",
        f"--target_cpu={cpu}",
    )["cpu_seconds"]


def _cpp_flags(cpu: str) -> list[str]:
    march = [f"-march={cpu}"] if cpu else []
    return ["-std=c++17", "-O3", "-DNDEBUG", "-ffunction-sections", "-fdata-sections", *march]


def _link(cpu: str, folder: Path, libraries: list[str | Path]) -> None:
    fragment = (folder / "model_makefile.inc").read_text()
    (includes,) = re.findall(r"^INC = (.*)$", fragment, re.MULTILINE)
    flags = [*_cpp_flags(cpu), *shlex.split(includes), f"-I{folder}", "-Wl,--gc-sections", "-s"]
    inputs = [_HERE / "program.cc", folder / "model.o", *libraries]
    run_measured(_CLANG, *flags, "-fuse-ld=lld", *inputs, "-pthread", "-o", folder / "program")
