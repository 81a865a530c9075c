"""How a program for each target is linked and run, and what its objects may refer to."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

PROGRAMS = Path(__file__).absolute().parent / "programs"

# These follow docs/targets.md.
MEMORY = "memcpy|memmove|memset"
INSTANCES = "malloc|free"
PTHREADS = "pthread_create|pthread_join|sched_yield|getpid"
LINUX = f"{MEMORY}|{INSTANCES}|{PTHREADS}|sched_[gs]etaffinity|sched_getcpu|syscall"
MACOS = f"_({MEMORY}|bzero|{INSTANCES}|{PTHREADS}|sysconf|__ulock_wait|__ulock_wake)"
WINDOWS = (
    f"{MEMORY}|{INSTANCES}|___chkstk_ms|__chkstk|_fltused|CreateThread|WaitForSingleObject|"
    "CloseHandle|SwitchToThread|GetCurrentProcess|GetProcessAffinityMask|AcquireSRWLockExclusive|"
    "ReleaseSRWLockExclusive|SleepConditionVariableSRW|WakeAllConditionVariable"
)
WEBASSEMBLY = f"{MEMORY}|__stack_pointer|__memory_base|__table_base|__indirect_function_table"
CORTEX_M = f"{MEMORY}|__aeabi_(?!mem|unwind).*|__clzsi2"
POSIX_FILES = "open|lseek|mmap|munmap|close"
WINDOWS_FILES = (
    "MultiByteToWideChar|CreateFileW|GetFileSizeEx|CreateFileMappingW|MapViewOfFile|UnmapViewOfFile"
)

WARNINGS = ["-std=c99", "-O1", "-Wall", "-Wextra", "-Werror", "-pedantic"]
FREESTANDING = ["-ffreestanding", "-nostdlib", str(PROGRAMS / "bare.c")]


@dataclass
class Platform:
    flags: list[str]  # For graphcc.
    symbols: str
    compiler: list[str]
    runner: list[str]
    libraries: tuple[str, ...] = ()


def run(*command, **options) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, (command, result.returncode, result.stdout + result.stderr)
    return result.stdout


def windows(triple: str, *flags: str, libraries: tuple[str, ...] = ()) -> Platform:
    compiler = ["x86_64-w64-mingw32-gcc", str(PROGRAMS / "hosted.c")]
    runner = ["sh", str(PROGRAMS / "wine.sh")]
    return Platform(["--target", triple, *flags], WINDOWS, compiler, runner, libraries)


def aarch64(*flags: str) -> Platform:
    compiler = ["aarch64-linux-gnu-gcc", "-static", "-pthread", str(PROGRAMS / "hosted.c")]
    return Platform(["--target", "aarch64-linux-gnu", *flags], LINUX, compiler, ["qemu-aarch64"])


def webassembly() -> Platform:
    link = "-Wl,--no-entry,--export=RunModels,--import-undefined,-z,stack-size=1048576"
    compiler = ["cc", "--no-default-config", "--target=wasm32", link, *FREESTANDING]
    runner = ["node", str(PROGRAMS / "run.mjs")]
    return Platform(["--target", "wasm32"], WEBASSEMBLY, compiler, runner)


def cortex_m(triple: str, cpu: str) -> Platform:
    abi = "hard" if triple.endswith("hf") else "soft"
    compiler = ["arm-none-eabi-gcc", f"-mcpu={cpu}", f"-mfloat-abi={abi}", *FREESTANDING]
    compiler += ["-Wl,--fatal-warnings,-z,noexecstack,-Ttext=0x100000"]
    # qemu-arm 7.2 cannot start a program on its Cortex-M cores, but this one runs their code too.
    runner = ["qemu-arm", "-cpu", "max"]
    return Platform(["--target", triple, "--cpu", cpu], CORTEX_M, compiler, runner, ("-lgcc",))


def with_instances(bare: Platform) -> Platform:
    return Platform(
        [*bare.flags, "--runtime", "full"],
        f"{bare.symbols}|{INSTANCES}",
        [*bare.compiler, "-DWITH_ALLOCATOR"],
        bare.runner,
        bare.libraries,
    )


def undefined_symbols(path: Path) -> list[str]:
    words = run("llvm-nm", "--undefined-only", "--just-symbol-name", path).split()
    return [word for word in words if not word.endswith(":")]  # Those name an archive's members.


def unexpected_symbols(path: Path, expected: str) -> list[str]:
    return [name for name in undefined_symbols(path) if not re.fullmatch(expected, name)]


def run_driver(platform: Platform, files: list[Path], inputs: bytes, others=()) -> bytes:
    """Links the models in `files`, which share a folder, and gives what the driver writes."""
    folder = files[0].parent
    includes = "".join(f'#include "{file.stem}.h"\n' for file in files)
    tables = ", ".join(f"{file.stem}_model()" for file in files)
    (folder / "models.h").write_text(f"{includes}#define MODELS {tables}\n")
    (folder / "input.bin").write_bytes(inputs)
    sources = [PROGRAMS / "driver.c", *files, *others, *platform.libraries]
    run(*platform.compiler, *WARNINGS, f"-I{folder}", *sources, "-o", folder / "main.exe")
    run(*platform.runner, "main.exe", cwd=folder, env=os.environ | {"LD_LIBRARY_PATH": ""})
    return (folder / "output.bin").read_bytes()


def read_results(stream, like: list[np.ndarray]) -> tuple[list[np.ndarray], int]:
    """One model's part of what the driver wrote: its outputs and the stack that it used."""
    outputs = [np.frombuffer(stream.read(x.nbytes), x.dtype).reshape(x.shape) for x in like]
    return outputs, int.from_bytes(stream.read(4), "little")
