"""The targets that results_test.py does not run need no more from a library than they promise."""

import os
import unittest
from pathlib import Path

from tests.targets import platforms
from tests.targets.models import all_models

TARGETS = {
    "arm64-apple-macos": platforms.MACOS,
    "thumbv7m-none-eabi": platforms.CORTEX_M,
    "thumbv8m.base-none-eabi": platforms.CORTEX_M,
    "thumbv8m.main-none-eabihf": platforms.CORTEX_M,
    "thumbv8.1m.main-none-eabi": platforms.CORTEX_M,
    "thumbv8.1m.main-none-eabihf": platforms.CORTEX_M,
}


class SymbolsTest(unittest.TestCase):
    def test_undefined_symbols(self):
        source = Path(os.environ["TEST_TMPDIR"]) / "model.mlir"
        file = source.with_suffix(".o")
        for model in all_models():
            source.write_text(model.text)
            for triple, expected in TARGETS.items():
                with self.subTest(model=model.name, target=triple):
                    platforms.run("graphcc", "compile", source, "-o", file, "--target", triple)
                    self.assertEqual(platforms.unexpected_symbols(file, expected), [])


if __name__ == "__main__":
    unittest.main()
