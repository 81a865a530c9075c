"""Fourier transforms on the GPU against NumPy's in double precision."""

import unittest

import numpy as np

from tests.hlo.transforms.expand.algorithms.fft_test import add_fft
from tests.hlo.transforms.expand.algorithms.programs import Program


class FftTest(unittest.TestCase):
    def check(self, kinds: list[str], batch: list[int], lengths: list[int], dtype: str) -> None:
        program = Program()
        for kind in kinds:
            add_fft(program, kind, batch, lengths, np.dtype(dtype))
        program.check(["cuda"])

    def test_shortest_length(self) -> None:
        self.check(["FFT", "RFFT", "IRFFT"], [301], [2], "f4")

    def test_mixed_radices(self) -> None:
        self.check(["IFFT", "RFFT", "IRFFT"], [9], [2 * 3 * 7 * 17], "f4")

    def test_longest_signal_in_shared_memory(self) -> None:
        self.check(["RFFT"], [8], [8192], "f8")

    def test_lone_signal_in_two_steps(self) -> None:
        self.check(["FFT"], [], [1024], "f4")

    def test_columns_that_end_inside_a_block(self) -> None:
        self.check(["RFFT", "IRFFT"], [3], [20, 18], "f4")


if __name__ == "__main__":
    unittest.main()
