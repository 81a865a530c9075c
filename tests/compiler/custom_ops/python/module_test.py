"""The generated module itself, with a stand-in for JAX that records the call."""

import builtins
import inspect
import keyword
import sys
import unittest
from types import SimpleNamespace
from typing import Any
from unittest import mock

import numpy as np

from tests.compiler.custom_ops.python.harness import CustomOpsTest

SHAPES = """op {
  name: "Shapes"
  type_variable { name: "T" }
  input { name: "x" type: "T" shape: "[a, rest..., in]" }
  input { name: "y" type: "ui8" shape: "[a]" }
  output { name: "p" type: "T" shape: "[rest..., -a^2 + 3 * in, floordiv(in, lambda), mod(in, a)]" }
  output { name: "q" type: "complex<f32>" shape: "[extra..., max(a, 07), min(a, in)]" }
  attribute { name: "lambda" type: "int" default: "2" }
  attribute { name: "extra" type: "list(int)" default: "[]" }
  attribute { name: "limit" type: "float" default: "-inf" }
}"""


def stand_in_for_jax() -> Any:
    def ffi_call(target: str, results: list[Any], **options: Any) -> Any:
        return lambda *inputs, **attributes: [(*result, attributes) for result in results]

    return SimpleNamespace(
        numpy=np,
        lax=SimpleNamespace(add=lambda x, y: x + y),
        core=SimpleNamespace(Tracer=int),
        ffi=SimpleNamespace(ffi_call=ffi_call),
        ShapeDtypeStruct=lambda shape, element: (shape, element.name),
    )


class ModuleTest(CustomOpsTest):
    def load(self, ops: str) -> dict[str, Any]:
        (self.folder / "ops.pbtxt").write_text("version: 1\n" + ops)
        self.call("graphcc", "gen-ops", "--ops=ops.pbtxt", "--python=ops.py")
        module: dict[str, Any] = {"__name__": "ops"}
        exec(compile((self.folder / "ops.py").read_text("ascii"), "ops.py", "exec"), module)
        return module

    def check_shapes(self, shapes: Any) -> None:
        x, y = np.zeros((3, 4, 2, 5), np.float16), np.zeros(3, np.uint8)
        with mock.patch.dict(sys.modules, jax=stand_in_for_jax()):
            p, q = shapes(x, y, extra=[9])
            with self.assertRaisesRegex(TypeError, "Shapes needs uint8 for 'y', but has float16"):
                shapes(x, x)
            with self.assertRaisesRegex(ValueError, r"needs \[a\] for 'y', but has \[2\]"):
                shapes(x, y[:2])
            with self.assertRaisesRegex(TypeError, "needs int for 'lambda', but has 1.5"):
                shapes(x, y, lambda_=1.5)
        self.assertEqual(p[:2], ([4, 2, 6, 2, 2], "float16"))
        self.assertEqual(q[:2], ([9, 7, 3], "complex64"))
        expected = "{'lambda': np.int64(2), 'extra': array([9]), 'limit': np.float64(-inf)}"
        self.assertEqual(repr(p[2]), expected)
        with self.assertRaisesRegex(RuntimeError, "jax.jit or tf.function"):
            shapes(x, y)

    def test_shapes_types_and_attributes(self) -> None:
        self.check_shapes(self.load(SHAPES)["Shapes"])

    def test_no_op_hides_a_name_that_the_module_uses(self) -> None:
        names = {name for name in [*dir(builtins), *keyword.kwlist] if name[0] != "_"}
        ops = [f'op {{ name: "{name}" side_effects: true }}' for name in [*names, "if_"]]
        module = self.load("\n".join([SHAPES, *ops]))
        self.check_shapes(module["Shapes"])
        self.assertEqual(module["if__"].__doc__.strip(), "if")
        used = {
            name for f in module.values() if inspect.isfunction(f) for name in f.__code__.co_names
        }
        self.assertEqual(used & names & module.keys(), set())

    def test_text_stays_text(self) -> None:
        text = r"""\"\"\"\nraise SystemExit # {0} \303\251 \\"""
        attribute = f'attribute {{ name: "s" type: "string" default: "{text}" doc: "{text}" }}'
        function = self.load(f'op {{ name: "F" side_effects: true doc: "{text}" {attribute} }}')[
            "F"
        ]
        expected = '"""\nraise SystemExit # {0} \u00e9 \\'
        self.assertEqual(function.__kwdefaults__, {"s": expected})
        self.assertTrue(inspect.cleandoc(function.__doc__).startswith(expected))


if __name__ == "__main__":
    unittest.main()
