"""Every gradient rule, against finite differences, and at the points where there are none."""

import re
import subprocess
import unittest

import numpy as np

from tests.hlo.transforms.gradient import control_cases, elementwise_cases, tensor_cases
from tests.hlo.transforms.gradient.elementwise_cases import real
from tests.hlo.transforms.gradient.harness import case

CASES = elementwise_cases.CASES | tensor_cases.CASES | control_cases.CASES


class RulesTest(unittest.TestCase):
    def test_finite_differences(self):
        for name, each in CASES.items():
            with self.subTest(name):
                each.check()

    def test_every_rule_has_a_case(self):
        rules = subprocess.check_output("list_rules", text=True).split()
        text = "".join(each.function("main") for each in CASES.values())
        self.assertIn("stablehlo.add", rules)
        self.assertEqual(set(rules) - set(re.findall(r"\w+\.\w+", text)), set())

    def expect(self, each, shape, *expected):
        for backend in ("interpreter", "cpu"):
            np.testing.assert_array_equal(each.gradients([np.ones(shape)], backend)[1], expected)

    def test_ties_share(self):
        pair = real("$maximum", x=[1.0, 2.0, 0.0, 0.0], y=[1.0, 1.0, 1.0, 0.0])
        self.expect(pair, 4, [0.5, 1, 0, 0.5], [0.5, 0, 1, 0.5])
        self.expect(
            tensor_cases.one(
                "$reduce(%x init: %i) applies $maximum across dimensions = [0] : (f64[4], f64[])",
                [],
                "%i = $constant dense<0.0> : f64[]",
                x=[3.0, 1.0, 3.0, 2.0],
            ),
            (),
            [0.5, 0, 0.5, 0],
        )

    def test_pooling_chooses_the_first_of_equals(self):
        pool = tensor_cases.window("maximum", 3, 3, [1, 1], np.ones((7, 2)), window_strides=3)
        self.expect(pool, (3, 2), np.transpose([[1, 0, 1, 0, 0, 1, 0]] * 2))

    def test_relu_is_flat_at_zero(self):
        body = (
            "%z = $constant dense<0.0> : f64[3]\n%r = $maximum %z, %x : f64[3]\nreturn %r : f64[3]"
        )
        self.expect(case(body, x=[-1.0, 0.0, 1.0]), 3, [0, 0, 1])

    def test_powers_of_zero(self):
        power = real("$power", x=[0.0, 0.0, 0.0, 1.0], y=[0.0, 1.0, 2.0, 0.0])
        self.expect(power, 4, [0, 1, 0, 0], [0, 0, 0, 0])


if __name__ == "__main__":
    unittest.main()
