"""Small models, and a test case with a folder to compile them in."""

import tempfile
import unittest
from pathlib import Path

from tools.python import graphcc

AFFINE = """
func.func @main(%x: tensor<2x3xf32> loc("x"), %b: tensor<2x3xf32> loc("params['b']"))
    -> (tensor<2x3xf32> {jax.result_info = "difference"},
        tensor<2x3xf32> {jax.result_info = "product"}) {
  %0 = stablehlo.subtract %x, %b : tensor<2x3xf32>
  %1 = stablehlo.multiply %x, %b : tensor<2x3xf32>
  return %0, %1 : tensor<2x3xf32>, tensor<2x3xf32>
}
"""


def with_itself(op, tensor):
    """A model that gives op(x, x)."""
    return f"""
    func.func @main(%x: tensor<{tensor}> loc("x")) -> tensor<{tensor}> {{
      %0 = stablehlo.{op} %x, %x : tensor<{tensor}>
      return %0 : tensor<{tensor}>
    }}
    """


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="a folder ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def compile(self, text, output="model.so", **flags):
        return graphcc.compile(self.write("model.mlir", text), self.folder / output, **flags)

    def load(self, text, **flags):
        return graphcc.load(self.compile(text, **flags))
