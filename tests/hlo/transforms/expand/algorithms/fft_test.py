"""Fourier transforms against NumPy's in double precision."""

import subprocess
import unittest
from functools import partial

import numpy as np
import numpy.typing as npt

from tests.hlo.transforms.expand.algorithms.programs import Program, assert_close, normal


def add_fft(
    program: Program, kind: str, batch: list[int], lengths: list[int], dtype: npt.DTypeLike
) -> None:
    complex_type = np.result_type(dtype, np.complex64)
    last = lengths[-1] // 2 + 1 if kind == "IRFFT" else lengths[-1]
    x = normal([*batch, *lengths[:-1], last], dtype if kind == "RFFT" else complex_type)
    reference = getattr(np.fft, f"{kind.lower()}n")
    expected = reference(x.astype(np.result_type(x, np.float64)), lengths, range(-len(lengths), 0))
    program.op(
        "fft",
        f"fft_type = #stablehlo<fft_type {kind}>,"
        f" fft_length = array<i64: {', '.join(map(str, lengths))}>",
        [x],
        [expected.astype(dtype if kind == "IRFFT" else complex_type)],
        partial(assert_close, expected=expected),
    )


class FftTest(unittest.TestCase):
    def check_every_kind(self, batch: list[int], lengths: list[int], dtype: npt.DTypeLike) -> None:
        program = Program()
        for kind in ["FFT", "IFFT", "RFFT", "IRFFT"]:
            add_fft(program, kind, batch, lengths, dtype)
        program.check()

    def test_shortest_lengths(self) -> None:
        self.check_every_kind([3], [1], np.float32)
        self.check_every_kind([], [2], np.float64)

    def test_several_stages(self) -> None:
        self.check_every_kind([3], [2 * 2 * 3 * 5 * 7], np.float32)

    def test_batch_that_ends_in_a_partial_vector(self) -> None:
        self.check_every_kind([19], [400], np.float32)
        self.check_every_kind([9], [2 * 11 * 13], np.float64)

    def test_lone_signal_in_two_steps(self) -> None:
        self.check_every_kind([], [1024], np.float32)

    def test_large_prime_factor(self) -> None:
        self.check_every_kind([], [2 * 131], np.float64)

    def test_several_dimensions(self) -> None:
        self.check_every_kind([2], [3, 4, 5], np.float32)
        self.check_every_kind([], [5, 6], np.float64)
        self.check_every_kind([2], [12, 18], np.float32)

    def test_empty_batch(self) -> None:
        self.check_every_kind([2, 0], [6], np.float32)

    def test_long_transform_is_two_short_ones(self) -> None:
        program = Program()
        add_fft(program, "FFT", [], [16**4], np.float32)
        command = ["graphcc-opt", "--hlo-expand-fft", "--mlir-elide-resource-strings-if-larger=1"]
        text = subprocess.check_output(command, input=program.text(), text=True)
        self.assertEqual(text.count("hlo.dft"), 2)


if __name__ == "__main__":
    unittest.main()
