"""LLVM calls libm or compiler-rt for what a target cannot do. No element-wise op may need that."""

import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

from tests.backends.common.elementwise.programs import Program

TARGETS = [
    ("x86_64-linux-gnu", "x86-64"),
    ("x86_64-linux-gnu", "x86-64-v3"),
    ("x86_64-linux-gnu", "x86-64-v4"),
    ("aarch64-linux-gnu", "generic"),
    ("wasm32", "generic"),
]
UNARY = (
    "exponential exponential_minus_one logistic tanh log log_plus_one rsqrt cbrt sine tan"
    " chlo.erf chlo.erfc floor ceil round_nearest_even round_nearest_afz"
)
BINARY = "add multiply divide remainder power maximum minimum"
# Chosen so that each pair of neighbours is a conversion that some target lacks.
CONVERSIONS = "f64 f16 f32 f16 f64 bf16 i64 f16 ui64 bf16 ui32 f32 bf16 f8E5M2 f64 ui64 f32"


def every_op(size: int) -> Program:
    program = Program()
    for dtype in ("float32", "float64"):
        x, y = (program.input(np.zeros(size, dtype)) for _ in range(2))
        for name in UNARY.split():
            program.output(program.op(name, x))
        for name in [*BINARY.split(), "atan2"]:
            program.output(program.op(name, x, y))
    for dtype in ("float16", "int64"):
        x, y = (program.input(np.zeros(size, dtype)) for _ in range(2))
        for name in BINARY.split():
            program.output(program.op(name, x, y))
    x = program.input(np.zeros(size, "int64"))
    program.output(program.op("count_leading_zeros", program.op("popcnt", x)))
    for element in CONVERSIONS.split():
        x = program.op("convert", x, element=element)
        x = program.op("multiply", x, x)  # Keeps the conversions from being merged.
    program.output(x)
    return program


def undefined_symbols(program: Program, triple: str, cpu: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.mlir").write_text(program.text())
        flags = ["-o", "model.o", "--target", triple, "--cpu", cpu]
        subprocess.run(["graphcc", "compile", "model.mlir", *flags], cwd=folder, check=True)
        listing = subprocess.check_output(["llvm-nm", "-uj", "model.o"], cwd=folder, text=True)
    return listing.split()


class NoLibraryCallsTest(unittest.TestCase):
    def test_math_needs_no_more_symbols_than_a_negation(self) -> None:
        plain = Program()
        plain.output(plain.op("negate", plain.input(np.zeros(1, "float32"))))
        for triple, cpu in TARGETS:
            allowed = undefined_symbols(plain, triple, cpu)
            for size in (1, 16):
                with self.subTest(cpu=cpu, size=size):
                    symbols = undefined_symbols(every_op(size), triple, cpu)
                    extra = [s for s in symbols if s not in allowed and not s.startswith("mem")]
                    self.assertEqual(extra, [])


if __name__ == "__main__":
    unittest.main()
