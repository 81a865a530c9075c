"""What JAX and TensorFlow have made of the wrappers, in every encoding."""

import unittest

import numpy as np

from tests.compiler.custom_ops.python.harness import HERE, CustomOpsTest

DESCRIPTIONS = [
    '1 0.25 1 a "b" {\\} | 7 | 0.5 0.5 | 1 0 | x y',
    "-1099511627776 3 0 \u00e9 | | 1 -2.5 | 1 |",
]


class ExportedTest(CustomOpsTest):
    def test_attributes_effects_and_gradients_survive(self) -> None:
        x = np.arange(6, dtype=np.float32).reshape(2, 3)
        models = sorted((HERE / "fixtures").iterdir())
        self.assertEqual(len(models), 6)
        for model in models:
            with self.subTest(model.name):
                printed, outputs = self.run_model(model, x)
                self.assertEqual(printed, DESCRIPTIONS)
                self.assertEqual(outputs, [2 * 55 + 12, (4 * x).tolist()])


if __name__ == "__main__":
    unittest.main()
