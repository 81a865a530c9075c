"""Where TensorFlow's gradient is not the chain rule."""

import unittest

import numpy as np

from tests.compiler.frontends.tensorflow.harness import TensorFlowTest, f32
from tests.compiler.frontends.tensorflow.nodes import constant, node, placeholder

SUM = constant("axis", "DT_INT32", [], "") + node("loss", "Sum", "terms", "axis")


class SavedGradientsTest(TensorFlowTest):
    def compare(self, signature: str, *names: str) -> str:
        """With what tf.GradientTape gave: for these inputs, or else for all."""
        with np.load(self.folder / f"gradients/{signature}.expected.npz") as recorded:
            expected = {name: recorded[name] for name in ["loss", *(names or list(recorded)[1:])]}
        messages = self.graphcc(
            f"run gradients --signature {signature} --grad {','.join(list(expected)[1:])} "
            f"--inputs gradients/{signature}.inputs.npz --outputs out.npz"
        )
        with np.load(self.folder / "out.npz") as outputs:
            for actual, (name, wanted) in zip(outputs.values(), expected.items(), strict=True):
                np.testing.assert_allclose(actual, wanted, 1e-5, 1e-6, err_msg=name, strict=True)
        return messages

    def test_ops_have_tensorflows_slopes_at_corners_and_far_out(self) -> None:
        self.compare("corners")

    def test_captures_from_callers_branches_loops_and_variables(self) -> None:
        self.assertNotIn("warning", self.compare("nested"))

    def test_complex_cotangents_are_conjugated(self) -> None:
        self.assertNotIn("warning", self.compare("complex"))

    def test_inputs_without_a_gradient(self) -> None:
        self.assertNotIn("warning", self.compare("partial"))

    def test_unsupported_gradient_matters_only_if_it_is_reached(self) -> None:
        self.assertIn("(AsString) is not supported", self.compare("unsupported", "y"))
        self.check_refused("gradients --signature unsupported --grad x", "error:", "IdentityN")


class GraphDefTest(TensorFlowTest):
    def gradient(self, graph: str, flags: str = "", **inputs: np.ndarray) -> list[float]:
        self.write("g.pbtxt", placeholder("x", 2) + graph + SUM)
        np.savez(self.folder / "in.npz", x=f32([2, 3]), **inputs)  # type: ignore[arg-type]
        self.graphcc(f"run g.pbtxt --grad x {flags} --inputs in.npz --outputs out.npz")
        with np.load(self.folder / "out.npz") as outputs:
            return [float(x) for x in list(outputs.values())[-1]]

    def test_stop_gradient(self) -> None:
        graph = node("still", "StopGradient", "x") + node("terms", "Mul", "x", "still")
        self.assertEqual(self.gradient(graph), [2, 3])

    def test_shape_from_an_input_is_evaluated_past_a_marker(self) -> None:
        graph = placeholder("size", 1) + node("still", "StopGradient", "size")
        graph += node("copies", "Cast", "still", DstT="type: DT_INT32")
        graph += node("terms", "Tile", "x", "copies")
        self.assertEqual(self.gradient(graph, size=f32([3])), [3, 3])

    def test_override_of_any_op(self) -> None:
        self.write(
            "twice.mlir",
            """func.func @main(%x: tensor<2xf32>, %dy: tensor<2xf32>) -> tensor<2xf32> {
                 %dx = stablehlo.add %dy, %dy : tensor<2xf32>
                 return %dx : tensor<2xf32>
               }""",
        )
        graph = node("terms", "Round", "x", _gradient_op_type='s: "Twice"')
        self.assertEqual(self.gradient(graph, "--gradient Twice=twice.mlir"), [2, 2])

    def test_missing_gradients_name_their_node(self) -> None:
        for terms in [
            node("terms", "PreventGradient", "x"),
            node("terms", "Round", "x", _gradient_op_type='s: "Twice"'),
            node("terms", "IdentityN", "x", "x", _gradient_op_type='s: "CustomGradient-7"'),
        ]:
            with self.subTest(terms):
                self.write("g.pbtxt", placeholder("x", 2) + terms + SUM)
                self.check_refused("g.pbtxt --grad x", "terms")
                self.check_shown("g.pbtxt")


if __name__ == "__main__":
    unittest.main()
