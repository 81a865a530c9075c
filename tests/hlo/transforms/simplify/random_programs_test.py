"""Simplifying a random program leaves its results unchanged, and nothing more to simplify."""

import subprocess
import unittest

import numpy as np

from tests.hlo.transforms.expand.algorithms.programs import Array, run
from tests.hlo.transforms.simplify.random_programs import Program


def simplify(text: str) -> str:
    command = ["graphcc-opt", "--hlo-simplify"]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def interpret(text: str) -> list[Array]:
    return run(text, [], "interpreter")


class RandomProgramsTest(unittest.TestCase):
    def test_results_are_unchanged(self) -> None:
        for seed in range(10):
            with self.subTest(seed=seed):
                original = Program(seed).text(chains=100)
                simplified = simplify(original)
                self.assertLess(simplified.count("stablehlo."), original.count("stablehlo."))
                self.assertTrue(simplify(simplified) == simplified, "not a fixed point")
                for got, expected in zip(interpret(simplified), interpret(original), strict=True):
                    np.testing.assert_array_equal(got, expected, strict=True)


if __name__ == "__main__":
    unittest.main()
