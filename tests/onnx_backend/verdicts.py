"""Runs one case, and judges the result."""

import subprocess
import tempfile
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import numpy as np

from tests.onnx_backend import left_out
from tests.onnx_backend.cases import Array, Case

_TIMEOUT_SECONDS = 300


class Outcome(Enum):
    PASSED = "passed"
    REFUSED = "refused"
    WRONG = "wrong"
    CRASHED = "crashed"
    LEFT_OUT = "left out"
    NOT_NUMERIC = "refused for strings, sequences or optionals at the boundary"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: str = ""


def _as_type_of(actual: Array, expected: Array) -> Array:
    """graphcc writes the types that NumPy lacks as raw bytes, and 4-bit integers as bytes."""
    if actual.dtype.kind == "V" and actual.itemsize == expected.itemsize:
        return actual.view(expected.dtype)
    return actual.astype(expected.dtype) if expected.dtype.name.endswith("int4") else actual


def _difference(case: Case, actual: Array, expected: Array) -> str | None:
    actual = _as_type_of(actual, expected)
    if (actual.dtype, actual.shape) != (expected.dtype, expected.shape):
        return f"is {actual.dtype}{actual.shape}, not {expected.dtype}{expected.shape}"
    if "float" in expected.dtype.name or "complex" in expected.dtype.name:
        # As ONNX's own runner does, allow bfloat16 two units in its last place.
        rtol = max(case.rtol, 2**-6) if expected.dtype.name == "bfloat16" else case.rtol
        wide = np.complex128 if expected.dtype.kind == "c" else np.float64
        agrees = np.isclose(actual.astype(wide), expected.astype(wide), rtol, case.atol, True)
    else:
        agrees = actual == expected
    if np.all(agrees):
        return None
    at = tuple(np.argwhere(~agrees)[0].tolist())
    count = f"{np.count_nonzero(~agrees)} of {expected.size}"
    return f"differs in {count} elements: {actual[at]}, not {expected[at]}, at {list(at)}"


def _compare(case: Case, file: Path) -> Verdict:
    with np.load(file) as archive:
        outputs = list(archive.values())
    if len(outputs) != len(case.outputs):
        return Verdict(Outcome.WRONG, f"gave {len(outputs)} outputs, not {len(case.outputs)}")
    for index, (actual, expected) in enumerate(zip(outputs, case.outputs, strict=True)):
        if difference := _difference(case, actual, expected):
            return Verdict(Outcome.WRONG, f"output {index} {difference}")
    return Verdict(Outcome.PASSED)


def write(case: Case, folder: Path) -> None:
    (folder / "model.onnx").write_bytes(case.model)
    np.savez(folder / "inputs.npz", *case.inputs)


def judge(case: Case, graphcc: Path, backend: str) -> Verdict:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write(case, folder)
        command = [str(graphcc), "run", "model.onnx", "--backend", backend, "--outputs", "out.npz"]
        try:
            result = subprocess.run(
                command + (["--inputs", "inputs.npz"] if case.inputs else []),
                cwd=folder,
                capture_output=True,
                text=True,
                timeout=_TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return Verdict(Outcome.CRASHED, f"did not end in {_TIMEOUT_SECONDS} s")
        message = result.stderr.partition("\n")[0].removeprefix("model.onnx: error: ")
        is_refusal = result.returncode == 1 and "error: " in result.stderr
        if result.returncode != 0 and not is_refusal:
            return Verdict(Outcome.CRASHED, f"exit status {result.returncode}: {message}")
        if reason := left_out.reason(case.name):
            return Verdict(Outcome.LEFT_OUT, reason)
        if is_refusal:
            return Verdict(Outcome.REFUSED if case.is_numeric else Outcome.NOT_NUMERIC, message)
        return _compare(case, folder / "out.npz")
