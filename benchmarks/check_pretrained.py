"""Checks pretrained models against ONNX Runtime, and what it costs to compile ResNet-50."""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import commands
from benchmarks.commands import BenchmarkError
from benchmarks.form import TOLERANCE, read_arrays
from benchmarks.onnx_form import exported, onnx_form

_MODELS = ["resnet50", "vit", "minilm_128", "gpt2_prefill", "gpt2_decode", "whisper_encoder"]
_COMPILE_SECONDS = 15
_MB = 1e6


def _check_compile_cost(graphcc: Path, name: str, scratch: Path) -> tuple[bool, str]:
    folder = exported(name)
    allowed_bytes = 3 * (folder / "model.onnx.data").stat().st_size + 300 * _MB
    used = commands.run_measured(graphcc, "compile", folder / "model.onnx", "-o", scratch / "m.o")
    return used["wall_seconds"] < _COMPILE_SECONDS and used["peak_bytes"] < allowed_bytes, (
        f"compiles in {used['wall_seconds']:.1f} s ({used['cpu_seconds']:.1f} s of CPU; "
        f"limit {_COMPILE_SECONDS} s) and {used['peak_bytes'] / _MB:.0f} MB "
        f"(limit {allowed_bytes / _MB:.0f} MB)"
    )


def _check_results(graphcc: Path, name: str, scratch: Path) -> tuple[bool, str]:
    form = onnx_form(exported(name))
    inputs, outputs = form.folder / "inputs.npz", scratch / "outputs.npz"
    run = subprocess.run([graphcc, "run", form.model, "--inputs", inputs, "--outputs", outputs])
    if run.returncode != 0:
        raise BenchmarkError(f"graphcc run exited with status {run.returncode}")
    error = form.relative_error(list(read_arrays(outputs).values()))
    return error <= TOLERANCE, f"relative error {error:.1e} (limit {TOLERANCE:.0e})"


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks/pretrained.py", description=__doc__)
    parser.add_argument("models", nargs="*", help=f"any of {', '.join(_MODELS)}; by default all")
    commands.add_graphcc_flag(parser)
    flags = parser.parse_args()
    if unknown := set(flags.models) - set(_MODELS):
        parser.error(f"no model is named {min(unknown)}: there are {', '.join(_MODELS)}")
    graphcc = flags.graphcc or commands.build_graphcc()

    names = flags.models or _MODELS
    # Memory is measured first, while this process is too small to count.
    checks = [(_check_compile_cost, "resnet50")] if "resnet50" in names else []
    checks += [(_check_results, name) for name in names]
    print("Relative error: the worst output's largest difference over its largest absolute value.")
    failures = 0
    for check, name in checks:
        try:
            with tempfile.TemporaryDirectory() as scratch:
                passed, finding = check(graphcc, name, Path(scratch))
        except BenchmarkError as error:
            passed, finding = False, str(error)
        print(f"{'ok' if passed else 'FAILED':6} {name:16} {finding}", flush=True)
        failures += not passed
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
